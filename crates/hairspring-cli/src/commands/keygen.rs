use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use hairspring::file::Key;
use zeroize::Zeroizing;

use crate::arguments::{Destination, named};
use crate::failure::{Context, Failure, Result};
use crate::output::{Content, Output};

/// Make a new key
///
/// Keep a copy somewhere else: without the key, nobody can recover a file.
#[derive(Args)]
#[command(after_help = "Examples:\n  hairspring keygen -o my.key")]
pub struct Keygen {
    /// Write to this new file, readable by its owner only [default: standard output]
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

impl Keygen {
    pub fn run(self) -> Result {
        if named(self.output.as_deref()).is_none() && standard_output_holds_key() {
            let message = "standard output already holds a key, and a key file can have only one";
            return Err(Failure::Failed(message.into()));
        }
        let destination = Destination {
            output: self.output,
            force: false,
        };
        let mut output = Output::open(&destination, Content::Key, &[])?;
        let key = Key::generate().context("cannot make a key")?;
        let line = Zeroizing::new([key.to_line().as_str(), "\n"].concat());
        output.write_all(line.as_bytes())?;
        output.commit()
    }
}

/// Catches `keygen >> KEYFILE`, where the system lets us read standard output back.
fn standard_output_holds_key() -> bool {
    let path = "/dev/stdout";
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
        && File::open(path).is_ok_and(|file| Key::read(file).is_ok())
}
