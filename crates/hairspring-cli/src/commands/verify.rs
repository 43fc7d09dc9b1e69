use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::arguments::Threads;
use crate::failure::{Failure, Result, allow_closed_output};
use crate::output::{Content, Output};
use crate::progress::Progress;
use crate::secret::SecretOptions;

/// Check a file without writing it, and list every damaged chunk
#[derive(Args)]
#[command(after_help = "Examples:\n  hairspring verify -k my.key backup.tar.hs")]
pub struct Verify {
    #[command(flatten)]
    secret: SecretOptions,
    #[command(flatten)]
    threads: Threads,
    /// The encrypted file [default: standard input]
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
}

impl Verify {
    pub fn run(self) -> Result {
        let sources = self.secret.open(self.input.as_deref())?;
        let name = &sources.data.name;
        let mut output = Output::standard(Content::Report, &sources.files())?;
        let progress = Progress::new(&sources.data, None);
        let decryptor = sources.unlock(progress.clone())?;

        // The check goes on if the list cannot be written, so that the exit status is still right.
        let mut listed = Ok(());
        let mut list = |line: String| {
            if listed.is_ok() {
                listed =
                    progress.suspend(|| output.write_all(format!("{name}: {line}\n").as_bytes()));
            }
        };
        let (mut first, mut count) = (None, 0_u64);
        let len = decryptor
            .salvage(io::sink(), self.threads.count(), |damage| {
                list(damage.error.to_string());
                first.get_or_insert(damage.error);
                count += 1;
            })
            .map_err(|error| sources.failure(error))?;
        match (first, count) {
            (None, _) => list(format!("OK, {len} bytes verified")),
            (Some(error), 1) => return Err(Failure::Failed(format!("{name}: 1 fault: {error}"))),
            (Some(error), _) => {
                return Err(Failure::Failed(format!(
                    "{name}: {count} faults; the first: {error}"
                )));
            }
        }
        allow_closed_output(listed.map_err(Failure::from).and_then(|()| output.commit()))
    }
}
