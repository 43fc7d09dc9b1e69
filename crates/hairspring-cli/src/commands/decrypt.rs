use std::path::PathBuf;

use clap::{Args, ValueHint};
use hairspring::file::{Damage, Error};

use crate::arguments::{Destination, Threads};
use crate::failure::{Failure, Result, warn};
use crate::output::{Content, Output};
use crate::progress::Progress;
use crate::secret::SecretOptions;

/// Decrypt a file
///
/// If the file has a passphrase and no option gives it, it is asked for. No byte is written before
/// it has been verified, but only exit status 0 shows that the file was whole.
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring decrypt -k my.key -o notes.txt notes.hs
  hairspring decrypt photos.tar.hs | tar -x
  hairspring decrypt -k my.key --salvage -o rescued.img damaged.hs")]
pub struct Decrypt {
    #[command(flatten)]
    secret: SecretOptions,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    destination: Destination,
    /// Write the chunks that verify and zeros for those that do not; exit 1 if there was damage
    #[arg(long)]
    salvage: bool,
    /// The encrypted file [default: standard input]
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
}

impl Decrypt {
    pub fn run(self) -> Result {
        let sources = self.secret.open(self.input.as_deref())?;
        let mut output = Output::open(&self.destination, Content::Plaintext, &sources.files())?;
        let progress = Progress::new(&sources.data, Some(&output));
        let decryptor = sources.unlock(progress.clone())?;
        let (name, threads) = (&sources.data.name, self.threads.count());

        let mut losses = Losses::default();
        let written = if self.salvage {
            decryptor.salvage(&mut output, threads, |damage| {
                let line = losses.add(&damage);
                progress.suspend(|| warn(format_args!("{name}: {line}")));
            })
        } else {
            decryptor.copy_to(&mut output, threads)
        };
        let written = written.map_err(|error| sources.failure(error))?;
        output.commit()?;
        match losses.summary(written) {
            Some(summary) => Err(Failure::Failed(format!("{name}: {summary}"))),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Losses {
    any: bool,
    zeroed: u64,
    /// The end of the latest gap, or of the data in a file that ends early.
    doubtful_end: Option<u64>,
}

impl Losses {
    /// Counts the damage and describes it.
    fn add(&mut self, Damage { error, zeroed, .. }: &Damage) -> String {
        self.any = true;
        self.zeroed += zeroed.end - zeroed.start;
        if !matches!(error, Error::TrailingData { .. }) {
            self.doubtful_end = Some(zeroed.end);
        }
        if zeroed.is_empty() {
            return error.to_string();
        }
        format!(
            "{error}; output bytes {} to {} are zeros",
            zeroed.start,
            zeroed.end - 1
        )
    }

    fn summary(&self, written: u64) -> Option<String> {
        let (zeroed, verified) = (self.zeroed, written - self.zeroed);
        let end = match self.doubtful_end {
            Some(end) if end == written => "; the original's length is not known",
            _ => "",
        };
        self.any
            .then(|| format!("salvaged {verified} bytes, and wrote zeros for {zeroed}{end}"))
    }
}
