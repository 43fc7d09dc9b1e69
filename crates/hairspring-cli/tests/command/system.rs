//! Makes chosen system calls of the command fail, as a bad disk or an odd file system would.

use std::collections::BTreeMap;
use std::process::{Child, Command};
use std::thread;

use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::sandbox::Run;

#[derive(Clone, Copy)]
pub struct Fault {
    call: i64,
    /// Which calls fail: an argument's number, a comparison and a value. `None` for all.
    when: Option<(u8, Test, u64)>,
    errno: i32,
}

#[derive(Clone, Copy)]
enum Test {
    HasBits,
    AtLeast,
}

/// A file system without `O_TMPFILE`, such as NFS or FAT. Other Unix systems take the same path.
pub const NO_UNNAMED_FILES: Fault = Fault::opening_with(libc::O_TMPFILE, libc::EOPNOTSUPP);
pub const NO_NEW_FILES: Fault = Fault::opening_with(libc::O_CREAT, libc::EACCES);
/// Headers and messages are shorter, and still get through.
pub const DISK_FULL: Fault = Fault::from_argument(libc::SYS_write, 2, 4096, libc::ENOSPC);
pub const UNREADABLE: Fault = Fault::from_argument(libc::SYS_read, 2, 200_000, libc::EIO);
pub const SYNC_FAILS: Fault = Fault {
    call: libc::SYS_fsync,
    when: None,
    errno: libc::EIO,
};
/// Only for high descriptors, since the test itself must be able to close its pipes.
pub const CLOSE_FAILS: Fault = Fault::from_argument(libc::SYS_close, 0, 900, libc::EDQUOT);
/// Starts a script in which files get high descriptors. It leaves 3 free for the loader.
pub const HIGH_DESCRIPTORS: &str = "for fd in {4..899}; do eval \"exec $fd</dev/null\"; done;";

/// Both ways of staging an output file.
pub const FILE_SYSTEMS: [&[Fault]; 2] = [&[], &[NO_UNNAMED_FILES]];

impl Fault {
    const fn opening_with(flag: i32, errno: i32) -> Self {
        Self {
            call: libc::SYS_openat,
            when: Some((2, Test::HasBits, flag as u64)),
            errno,
        }
    }

    const fn from_argument(call: i64, argument: u8, least: u64, errno: i32) -> Self {
        Self {
            call,
            when: Some((argument, Test::AtLeast, least)),
            errno,
        }
    }

    fn apply_to_this_thread(self) {
        let rules = self.when.map(|(argument, test, value)| {
            let comparison = match test {
                Test::HasBits => SeccompCmpOp::MaskedEq(value),
                Test::AtLeast => SeccompCmpOp::Ge,
            };
            let condition =
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value);
            SeccompRule::new(vec![condition.unwrap()]).unwrap()
        });
        let filter = SeccompFilter::new(
            BTreeMap::from([(self.call, Vec::from_iter(rules))]),
            SeccompAction::Allow,
            SeccompAction::Errno(self.errno as u32),
            std::env::consts::ARCH.try_into().unwrap(),
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
    }
}

/// A filter binds one thread and its children, so `start` gets a thread of its own.
pub fn under<T: Send>(faults: &[Fault], start: impl FnOnce() -> T + Send) -> T {
    let filtered = || {
        faults.iter().for_each(|fault| fault.apply_to_this_thread());
        start()
    };
    thread::scope(|scope| scope.spawn(filtered).join().unwrap())
}

pub fn spawn_with(faults: &[Fault], command: &mut Command) -> Child {
    under(faults, || command.spawn().unwrap())
}

pub fn run_with(faults: &[Fault], mut command: Command) -> Run {
    Run(spawn_with(faults, &mut command).wait_with_output().unwrap())
}
