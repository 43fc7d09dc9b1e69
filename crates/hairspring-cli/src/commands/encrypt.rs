use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use hairspring::file::{Encryptor, Scheme};

use crate::arguments::{Destination, Threads};
use crate::failure::Result;
use crate::output::{Content, Output};
use crate::progress::Progress;
use crate::secret::SecretOptions;

/// Encrypt a file with a key or a passphrase
///
/// What is sealed is whatever the input delivers. If a program that feeds it through a pipe dies,
/// the result is a valid file with only part of the data, so check that program's exit status.
#[derive(Args)]
#[command(mut_group("secret", |group| group.required(true)))]
#[command(after_help = "\
Examples:
  hairspring encrypt -k my.key -o notes.hs notes.txt
  tar -c photos | hairspring encrypt -p -o photos.tar.hs")]
pub struct Encrypt {
    #[command(flatten)]
    secret: SecretOptions,
    /// The cipher, which the file records
    #[arg(short, long, default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(Scheme::all().map(Scheme::name))
        .try_map(|name| name.parse::<Scheme>()))]
    scheme: Scheme,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    destination: Destination,
    /// The file to encrypt [default: standard input]
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    input: Option<PathBuf>,
}

impl Encrypt {
    pub fn run(self) -> Result {
        let sources = self.secret.open(self.input.as_deref())?;
        let output = Output::open(&self.destination, Content::Ciphertext, &sources.files())?;
        let input = Progress::new(&sources.data, Some(&output));
        let encryptor = Encryptor::new(output, &sources.secret_for_new_file()?, self.scheme);
        encryptor
            .and_then(|encryptor| encryptor.finish_from(input, self.threads.count()))
            .map_err(|error| sources.failure(error))?
            .commit()
    }
}
