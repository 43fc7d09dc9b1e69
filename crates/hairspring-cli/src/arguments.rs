//! Options and values that several subcommands take.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use clap::{Args, ValueHint};
use hairspring::Algorithm;

use crate::failure::{Failure, Result};

const MAX_DEFAULT_THREADS: NonZeroUsize = NonZeroUsize::new(8).unwrap();

#[derive(Args)]
pub struct Threads {
    /// Threads to use, at most 64 [default: one a core, up to 8]
    #[arg(short = 'j', long, value_name = "THREADS")]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    pub fn count(&self) -> NonZeroUsize {
        self.threads.unwrap_or_else(|| {
            thread::available_parallelism()
                .map_or(NonZeroUsize::MIN, |n| n.min(MAX_DEFAULT_THREADS))
        })
    }
}

#[derive(Args)]
pub struct Destination {
    /// Write to this file, which appears only once it is whole [default: standard output]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Replace OUT if it exists
    #[arg(long)]
    pub force: bool,
}

/// The path, unless it is absent or `-`, which both mean a standard stream.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// The algorithm, if it is of the kind that the subcommand needs.
pub fn require(algorithm: Algorithm, suits: bool, kind: &str) -> Result<&'static str> {
    if suits {
        return Ok(algorithm.name());
    }
    let failure = Failure::Usage(format!("{algorithm} is not {kind}"));
    Err(failure.hint("`hairspring algorithms` lists what each algorithm can do"))
}

/// Exactly `len` bytes in hexadecimal. `subject` starts the message.
pub fn hex_of_len(text: &str, len: usize, subject: &str) -> Result<Vec<u8>> {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(Failure::Usage(format!("{subject} is not hexadecimal")));
    }
    hex::decode(digits)
        .ok()
        .filter(|bytes| bytes.len() == len)
        .ok_or_else(|| {
            Failure::Usage(format!(
                "{subject} must be {len} bytes ({} hex digits), not {} digits",
                2 * len,
                digits.len()
            ))
        })
}
