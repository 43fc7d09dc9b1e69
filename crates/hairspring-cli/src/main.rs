//! The `hairspring` command.
#![forbid(unsafe_code)]

mod arguments;
mod cleanup;
mod commands;
mod disk_writer;
mod escape;
mod failure;
mod input;
mod os;
mod output;
mod progress;
mod secret;
mod staged;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use hairspring::Backend;

use crate::commands::Command;
use crate::failure::{Context, Result};

/// Encrypt files with ciphers built on lattice problems
///
/// Whoever can encrypt can also decrypt: there are no public keys. The algorithms are not
/// standardised, and this code has not been audited.
#[derive(Parser)]
#[command(
    name = "hairspring",
    bin_name = "hairspring",
    version,
    max_term_width = 100
)]
#[command(after_help = "\
Examples:
  hairspring keygen -o my.key
  hairspring encrypt -k my.key -o notes.hs notes.txt
  hairspring decrypt -k my.key -o notes.txt notes.hs
  tar -c photos | hairspring encrypt -p -o photos.tar.hs

Exit status:
  0 done, 1 failed, 2 wrong usage

Environment:
  HAIRSPRING_BACKEND=portable|ssse3|avx2|avx512|neon forces a back end")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    os::prepare_process();
    let cli = Cli::try_parse().unwrap_or_else(|error| escaped(error).exit());
    match select_backend().and_then(|()| cli.command.run()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

/// The same error, quoting only what is safe to show.
fn escaped(error: clap::Error) -> clap::Error {
    if !error.use_stderr() {
        return error;
    }
    Cli::try_parse_from(env::args_os().map(escape::escaped))
        .err()
        .unwrap_or_else(|| clap::Error::new(error.kind()))
}

fn select_backend() -> Result {
    const VARIABLE: &str = "HAIRSPRING_BACKEND";
    match env::var_os(VARIABLE) {
        Some(name) if !name.is_empty() => name
            .to_string_lossy()
            .parse()
            .and_then(Backend::select)
            .context(VARIABLE),
        _ => Ok(()),
    }
}
