//! Signals on Unix. They are blocked and waited for, so no code runs in a handler.

use std::process::{self, ExitCode};
use std::{fs, thread};

use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{SigSet, Signal, raise};

/// The signals that end a process, and that users and supervisors send.
const TERMINATING: [Signal; 8] = [
    Signal::SIGHUP,
    Signal::SIGINT,
    Signal::SIGQUIT,
    Signal::SIGTERM,
    Signal::SIGALRM,
    Signal::SIGUSR1,
    Signal::SIGUSR2,
    Signal::SIGXCPU,
];
const WATCHER_STACK_LEN: usize = 128 * 1024;
/// What a shell shows for a process that SIGPIPE ended.
const CLOSED_OUTPUT_STATUS: u8 = 128 + Signal::SIGPIPE as u8;

pub fn prepare_process() {
    // A core file would hold the key.
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    // A limit on file size is then an error to report, like a full disk.
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// Has `undo` run before a signal ends the process. No other thread may exist yet.
pub fn on_termination(undo: fn()) {
    let ignored = ignored_signals();
    let watched: SigSet = TERMINATING
        .into_iter()
        .filter(|&signal| ignored >> (signal as u32 - 1) & 1 == 0)
        .collect();
    let _ = watched.thread_block();
    let watcher = thread::Builder::new()
        .stack_size(WATCHER_STACK_LEN)
        .spawn(move || {
            let signal = watched.wait().expect("the set holds only valid signals");
            undo();
            // Dying of the signal, not exiting, is what makes a calling shell stop too.
            let _ = watched.thread_unblock().and_then(|()| raise(signal));
            process::exit(128 + signal as i32);
        });
    if watcher.is_err() {
        let _ = watched.thread_unblock();
    }
}

/// A bit for each signal that `nohup` or the like had us ignore. Linux would queue those once
/// they are blocked; other systems drop them, and have no such file.
fn ignored_signals() -> u128 {
    let status = fs::read("/proc/self/status").unwrap_or_default();
    String::from_utf8_lossy(&status)
        .lines()
        .find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok())
        .unwrap_or(0)
}

/// No message, but not success either: not all the data arrived.
pub fn exit_for_closed_output() -> ExitCode {
    ExitCode::from(CLOSED_OUTPUT_STATUS)
}
