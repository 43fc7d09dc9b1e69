//! Commands that are interrupted, killed or raced in the middle of their work.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use hairspring::file::CHUNK_LEN;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::sandbox::{Run, Sandbox, pattern};
use crate::system::{FILE_SYSTEMS, Fault, spawn_with};

/// More than a pipe holds, so that the command is at work once this has been written.
const LEN: usize = 8 * CHUNK_LEN;

/// Starts the command and feeds it `input`, but keeps its standard input open.
fn stalled(faults: &[Fault], mut command: Command, input: &[u8]) -> Child {
    let mut child = spawn_with(faults, command.stdin(Stdio::piped()));
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    child
}

pub fn send(signal: Signal, child: &Child) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn end_with(signal: Signal, mut child: Child) {
    let _still_open = child.stdin.take();
    send(signal, &child);
    assert_eq!(child.wait().unwrap().signal(), Some(signal as i32));
}

#[test]
fn a_signal_leaves_no_partial_or_temporary_file() {
    let sandbox = Sandbox::with_sealed(LEN);
    sandbox.write("old", "old content");
    for faults in FILE_SYSTEMS {
        // Not SIGINT or SIGHUP, which a test run in the background may be ignoring. The terminal's
        // tests press Ctrl-C.
        for signal in [Signal::SIGTERM, Signal::SIGUSR1] {
            for (line, input) in [
                ("encrypt -k key -o new", "plain"),
                ("decrypt -k key -o old --force", "sealed"),
            ] {
                let child = stalled(faults, sandbox.command(line), &sandbox.read(input));
                assert_eq!(
                    sandbox.listing().contains(".hairspring-"),
                    !faults.is_empty()
                );
                assert_eq!(sandbox.read("old"), b"old content");
                end_with(signal, child);
                assert_eq!(sandbox.listing(), "key old plain sealed");
                assert_eq!(sandbox.read("old"), b"old content");
            }
        }
    }
}

#[test]
fn kill_9_leaves_nothing_under_the_outputs_name() {
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::with_sealed(LEN);
        let command = sandbox.command("decrypt -k key -o new");
        end_with(
            Signal::SIGKILL,
            stalled(faults, command, &sandbox.read("sealed")),
        );
        let listing = sandbox.listing();
        let leftover = listing.strip_suffix("key plain sealed").unwrap().trim();
        assert_eq!(leftover.is_empty(), faults.is_empty());
        assert!(leftover.is_empty() || sandbox.mode(leftover) == 0o600);
    }
}

#[test]
fn a_signal_that_nohup_ignores_stays_ignored() {
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::new();
        let mut command = sandbox.program("nohup");
        command.args("hairspring encrypt -k key -o sealed".split(' '));
        let mut child = stalled(faults, command, &pattern(LEN));
        send(Signal::SIGHUP, &child);
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&pattern(LEN))
            .unwrap();
        Run(child.wait_with_output().unwrap()).succeeds();
        sandbox
            .run("decrypt -k key sealed")
            .prints(&pattern(LEN).repeat(2));
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_not_replaced() {
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::new();
        let child = stalled(
            faults,
            sandbox.command("encrypt -k key -o new"),
            &pattern(LEN),
        );
        sandbox.write("new", "someone else's");
        Run(child.wait_with_output().unwrap()).fails("File exists");
        assert_eq!(sandbox.read("new"), b"someone else's");
        assert_eq!(sandbox.listing(), "key new plain");
    }
}
