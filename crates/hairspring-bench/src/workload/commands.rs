//! Workloads that run `hairspring` or `age`, from start to exit.
//!
//! Input comes from the page cache and output is discarded, so that no disk is measured.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use hairspring::Algorithm;
use serde_json::Value;
use tempfile::TempDir;

use super::{Workload, timed};
use crate::task::{DEFAULT_SCHEME, MIB, Operation, Task};

/// Runs the command, and returns what it printed unless that was sent elsewhere.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program} failed ({}): {}",
        output.status,
        complaint.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Builds the command as `cargo install` would, and says where it is.
fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([
        "build",
        "--release",
        "--package=hairspring-cli",
        "--message-format=json-render-diagnostics",
    ]);
    let messages = run(cargo
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit()))?;
    let executable = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        message["executable"]
            .as_str()
            .filter(|_| message["target"]["name"] == "hairspring")
            .map(PathBuf::from)
    };
    messages
        .lines()
        .find_map(executable)
        .context("Cargo built no hairspring command")
}

/// The programs, and a temporary directory for their keys and files.
pub struct Commands {
    hairspring: PathBuf,
    directory: TempDir,
    /// The version of `age`, and the recipient that matches its key.
    age: Option<(String, String)>,
}

impl Commands {
    pub fn new(program: Option<PathBuf>) -> Result<Self> {
        let hairspring = program.map_or_else(build, Ok)?;
        let directory = tempfile::tempdir()?;
        run(Command::new(&hairspring)
            .args(["keygen", "-o"])
            .arg(directory.path().join("key")))?;
        Ok(Self {
            hairspring,
            directory,
            age: None,
        })
    }

    pub fn age_version(&self) -> Option<String> {
        self.age.as_ref().map(|(version, _)| version.clone())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// The file of this name, which `write` fills if it is not there yet.
    fn file(&self, name: &str, write: impl FnOnce(&File) -> Result<()>) -> Result<PathBuf> {
        let path = self.path(name);
        if !path.exists() {
            let file = File::create(&path)?;
            write(&file)?;
            // Otherwise the system would write it out in the middle of a measurement.
            file.sync_all()?;
        }
        Ok(path)
    }

    fn age(&mut self, operation: Operation) -> Result<Command> {
        let key = self.path("age-key");
        if self.age.is_none() {
            let version = run(Command::new("age").arg("--version"))?;
            run(Command::new("age-keygen").arg("-o").arg(&key))?;
            self.age = Some((
                version,
                run(Command::new("age-keygen").arg("-y").arg(&key))?,
            ));
        }
        let (_, recipient) = self.age.as_ref().expect("it was just made");
        let mut command = Command::new("age");
        match operation {
            Operation::DecryptFile => command.args(["-d", "-i"]).arg(key),
            _ => command.args(["-r", recipient]),
        };
        Ok(command)
    }

    fn ours(&self, task: &Task, operation: Operation, backend: &str) -> Result<Command> {
        let mut command = Command::new(&self.hairspring);
        let (name, threads) = (&task.subject, task.threads.to_string());
        match operation {
            Operation::Stream => {
                command.args(["stream", "-a", name, "-n", &task.bytes.to_string()]);
                match name.parse::<Algorithm>()?.nonce_len() {
                    0 => &mut command,
                    len => command.args(["--nonce", &"5a".repeat(len)]),
                }
            }
            Operation::DecryptFile => command.args(["decrypt", "-j", &threads]),
            _ if name == DEFAULT_SCHEME => command.args(["encrypt", "-j", &threads]),
            _ => command.args(["encrypt", "-j", &threads, "-s", name]),
        };
        command
            .arg("-k")
            .arg(self.path("key"))
            .env("HAIRSPRING_BACKEND", backend);
        Ok(command)
    }

    fn command(
        &mut self,
        task: &Task,
        operation: Operation,
        input: Option<&Path>,
    ) -> Result<Command> {
        let mut command = match &task.backend {
            Some(backend) => self.ours(task, operation, backend)?,
            None => self.age(operation)?,
        };
        command.args(input);
        Ok(command)
    }

    /// The file that the task reads.
    fn input(&mut self, task: &Task) -> Result<Option<PathBuf>> {
        if task.operation == Operation::Stream {
            return Ok(None);
        }
        let plain = self.file(&format!("plain-{}", task.bytes), |mut file| {
            let piece: Vec<u8> = (0..=250).cycle().take(MIB).collect();
            Ok((0..task.bytes / MIB).try_for_each(|_| file.write_all(&piece))?)
        })?;
        if task.operation == Operation::EncryptFile {
            return Ok(Some(plain));
        }
        let mut encrypt = self.command(task, Operation::EncryptFile, Some(&plain))?;
        let write = |file: &File| run(encrypt.stdout(file.try_clone()?)).map(drop);
        self.file(&format!("{}-{}", task.subject, task.bytes), write)
            .map(Some)
    }

    pub fn prepare(&mut self, task: &Task) -> Result<Workload> {
        let input = self.input(task)?;
        let mut command = self.command(task, task.operation, input.as_deref())?;
        Ok(timed(move |_| run(command.stdout(Stdio::null())).map(drop)))
    }
}
