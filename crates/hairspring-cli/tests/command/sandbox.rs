//! A scratch folder with a key and a small file, and ways to run the command in it.

use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hairspring::file::{CHUNK_LEN, HEADER_LEN};
pub use hairspring_reference::vectors::pattern;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_hairspring");
pub const KEY: &str = "HAIRSPRING-KEY-1PJ2PL5TQEF4AUZCJJQTU9Q3D8S3XZ7XZMV0MLWTP7UD5CUX2AT3SJQQWZ7";
pub const TEXT: &[u8] = b"the only copy\n";

/// Starts with `key`, and with `plain` holding `TEXT`.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("key", format!("{KEY}\n"));
        sandbox.write("plain", TEXT);
        sandbox
    }

    /// With `plain` holding `len` bytes of the pattern, and `sealed` its encryption.
    pub fn with_sealed(len: usize) -> Self {
        let sandbox = Self::new();
        sandbox.write("plain", pattern(len));
        sandbox.run("encrypt -k key -o sealed plain").succeeds();
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    /// Every name in the folder, hidden ones too, sorted and joined with spaces.
    pub fn listing(&self) -> String {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names.join(OsStr::new(" ")).to_string_lossy().into()
    }

    /// `hairspring` with the words of `line`, no input, and its outputs piped.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split_whitespace());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// Runs a script that has `hairspring` on its path.
    pub fn shell(&self, script: &str) -> Run {
        Run::of(&mut self.script(script))
    }

    pub fn script(&self, script: &str) -> Command {
        let mut command = self.program("bash");
        command.args(["-o", "pipefail", "-c", script]);
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", search_path())
            .env("LC_ALL", "C");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }
}

pub fn search_path() -> String {
    let folder = Path::new(BINARY).parent().unwrap();
    format!("{}:{}", folder.display(), env::var("PATH").unwrap())
}

/// A finished command.
pub struct Run(pub Output);

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self(command.output().unwrap())
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.0.stderr).into()
    }

    /// Requires status 0 and silence on standard error.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(
            (self.0.status.code(), self.stderr().as_str()),
            (Some(0), "")
        );
        self
    }

    #[track_caller]
    pub fn prints(self, expected: &[u8]) {
        assert!(
            self.succeeds().0.stdout == expected,
            "the output is not as expected"
        );
    }

    #[track_caller]
    pub fn fails(self, message: &str) -> Self {
        self.exits(1, message)
    }

    #[track_caller]
    pub fn fails_as_usage(self, message: &str) -> Self {
        self.exits(2, message)
    }

    #[track_caller]
    fn exits(self, status: i32, message: &str) -> Self {
        let stderr = self.stderr();
        assert_eq!(self.0.status.code(), Some(status), "{stderr}");
        assert!(
            stderr.contains(message),
            "expected {message:?} in {stderr:?}"
        );
        let mut pieces = (16..KEY.len() - 8).map(|at| &KEY[at..at + 8]);
        assert!(
            !pieces.any(|piece| stderr.to_uppercase().contains(piece)),
            "the key leaked"
        );
        self
    }
}

/// Where chunk `index` starts in an encrypted file.
pub fn chunk_at(index: usize) -> usize {
    HEADER_LEN + index * (CHUNK_LEN + 16)
}

/// UTF-16 with a byte-order mark, as Windows writes it.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        thread::sleep(Duration::from_millis(5));
    }
}
