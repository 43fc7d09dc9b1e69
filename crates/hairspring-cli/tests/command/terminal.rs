//! Prompts, refusals and the progress bar, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use hairspring::file::CHUNK_LEN;
use nix::sys::signal::Signal;
use nix::sys::termios::{LocalFlags, tcgetattr};
use pty_process::{Size, blocking};

use crate::sandbox::{Sandbox, TEXT, search_path, wait_until};
use crate::signals::send;
use crate::system::{FILE_SYSTEMS, under};

/// A script that runs with a terminal of its own.
struct Terminal {
    child: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
    watcher: JoinHandle<()>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, script: &str) -> Self {
        let (mut pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(24, 100)).unwrap();
        // A test run in the background would otherwise pass on its ignoring of Ctrl-C.
        let child = blocking::Command::new("env")
            .args(["--default-signal", "bash", "-o", "pipefail", "-c", script])
            .current_dir(sandbox.path(""))
            .envs([("PATH", search_path()), ("TERM", "xterm".into())])
            .spawn(pts)
            .unwrap();
        let keyboard = pty.as_fd().try_clone_to_owned().unwrap().into();
        let screen = Arc::new(Mutex::new(Vec::new()));
        let shared = screen.clone();
        let watcher = thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = pty.read(&mut buffer) {
                shared.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Self {
            child,
            keyboard,
            screen,
            watcher,
        }
    }

    fn answer(mut self, prompt: &str, keys: &str) -> Self {
        wait_until(|| String::from_utf8_lossy(&self.screen.lock().unwrap()).contains(prompt));
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// The exit status and the screen. The terminal must have its echo back.
    fn finish(mut self) -> (ExitStatus, String) {
        let status = self.child.wait().unwrap();
        self.watcher.join().unwrap();
        assert!(
            tcgetattr(&self.keyboard)
                .unwrap()
                .local_flags
                .contains(LocalFlags::ECHO)
        );
        (
            status,
            String::from_utf8_lossy(&self.screen.lock().unwrap()).into(),
        )
    }

    #[track_caller]
    fn exits(self, code: i32, message: &str) -> String {
        let (status, screen) = self.finish();
        assert!(
            status.code() == Some(code) && screen.contains(message),
            "{status}: {screen:?}"
        );
        screen
    }
}

#[test]
fn a_passphrase_is_asked_for_on_the_terminal_while_standard_input_carries_the_data() {
    let sandbox = Sandbox::new();
    let screen = Terminal::start(&sandbox, "cat plain | hairspring encrypt -p >sealed")
        .answer("New passphrase: ", "open caf\u{e9} \u{e9}\x7f\r")
        .answer("again: ", "open cafe\u{301} \r")
        .exits(0, "");
    assert!(!screen.contains("open"));

    Terminal::start(&sandbox, "cat sealed | hairspring decrypt -o back")
        .answer("Passphrase: ", "open cafe\u{301} \r")
        .exits(0, "");
    assert_eq!(sandbox.read("back"), TEXT);
    sandbox.write("words", "open caf\u{e9} \n");
    sandbox
        .run("decrypt --passphrase-file words sealed")
        .prints(TEXT);

    Terminal::start(&sandbox, "hairspring verify sealed")
        .answer("Passphrase: ", "shut\r")
        .exits(1, "wrong passphrase");
    sandbox
        .shell("setsid -w hairspring decrypt sealed")
        .fails("--passphrase-file");
}

#[test]
fn an_empty_overlong_or_unconfirmed_passphrase_is_refused() {
    let sandbox = Sandbox::new();
    let start = || Terminal::start(&sandbox, "hairspring encrypt -p -o sealed plain");
    start().answer("New", "\r").exits(1, "empty");
    start().answer("New", "\x04").exits(1, "empty");
    start()
        .answer("New", &("x".repeat(1001) + "\r"))
        .exits(1, "longer than");
    start()
        .answer("New", "one\r")
        .answer("again", "two\r")
        .exits(1, "do not match");
    sandbox
        .shell("setsid -w hairspring encrypt -p -o sealed plain")
        .fails("--passphrase-file");
    assert_eq!(sandbox.listing(), "key plain");
}

#[test]
fn ctrl_c_or_a_signal_restores_the_terminal_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let prompting = "exec hairspring encrypt -p -o sealed plain";
    let working = "exec hairspring encrypt -k key -o sealed < <(while sleep 0.1; do echo; done)";
    for faults in FILE_SYSTEMS {
        for (script, cue) in [(prompting, "New"), (working, "so far")] {
            let terminal = under(faults, || Terminal::start(&sandbox, script));
            let (status, _) = terminal.answer(cue, "\x03").finish();
            assert_eq!(status.signal(), Some(Signal::SIGINT as i32));
            assert_eq!(sandbox.listing(), "key plain");
        }
        for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT] {
            let terminal = under(faults, || Terminal::start(&sandbox, prompting)).answer("New", "");
            send(signal, &terminal.child);
            assert_eq!(terminal.finish().0.signal(), Some(signal as i32));
            assert_eq!(sandbox.listing(), "key plain");
        }
    }
}

#[test]
fn binary_output_is_kept_from_the_terminal() {
    let sandbox = Sandbox::new();
    for line in [
        "encrypt -k key plain",
        "encrypt -p --force -o - plain",
        "encrypt -k key -o /dev/tty plain >/dev/null",
        "stream -a spring-crt-64 -k key -n 9",
    ] {
        Terminal::start(&sandbox, &format!("hairspring {line}")).exits(1, "to a terminal");
    }
    Terminal::start(&sandbox, "hairspring decrypt -k key").exits(2, "the input is a terminal");
    let script = "hairspring encrypt -k key plain | hairspring decrypt -k key";
    assert_eq!(
        Terminal::start(&sandbox, script).exits(0, ""),
        "the only copy\r\n"
    );
}

#[test]
fn the_progress_bar_is_for_long_work_on_a_terminal_only() {
    let sandbox = Sandbox::with_sealed(24 * CHUNK_LEN);
    let slow = "hairspring decrypt -k key -j 1 sealed | { head -c 1; sleep 1.3; cat; } >/dev/null";
    let terminal = Terminal::start(&sandbox, slow);
    sandbox.shell(slow).prints(b"");
    let screen = terminal.exits(0, " of 6.00 MiB, ");
    assert!(
        screen.contains("iB/s, ") && screen.contains("s left"),
        "{screen:?}"
    );
    assert!(screen.ends_with("\x1b[2K"), "the bar is erased: {screen:?}");

    sandbox.write("plain", TEXT);
    assert_eq!(
        Terminal::start(&sandbox, "hairspring encrypt -k key -o quick plain").exits(0, ""),
        ""
    );
}
