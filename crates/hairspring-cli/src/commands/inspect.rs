use std::path::PathBuf;

use clap::{Args, ValueHint};
use hairspring::file::{CHUNK_LEN, HEADER_LEN, Header};
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::print;

/// Show what a file's header says, without a key
///
/// Nothing shown is authenticated: `verify` does that.
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring inspect notes.hs
  hairspring inspect --json notes.hs")]
pub struct Inspect {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The encrypted file, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
}

struct Facts {
    header: Header,
    /// Not known for a pipe or a device.
    file_len: Option<u64>,
    /// Not known either if no whole file has that length.
    plaintext_len: Option<u64>,
}

impl Inspect {
    pub fn run(self) -> Result {
        let input = Input::data(Some(&self.file))?;
        let header = Header::read(&input).map_err(|error| Failure::of_file(&input.name, error))?;
        let file_len = input.remaining().map(|rest| rest + HEADER_LEN as u64);
        let plaintext_len = file_len.and_then(|len| header.plaintext_len(len));
        let facts = Facts {
            header,
            file_len,
            plaintext_len,
        };
        print(
            if self.json {
                facts.json()
            } else {
                facts.text()
            },
            &[&input],
        )?;
        match (file_len, plaintext_len) {
            (Some(len), None) => Err(Failure::Failed(format!(
                "{}: the file ends early or has been extended: no whole file is {len} bytes long",
                input.name
            ))),
            _ => Ok(()),
        }
    }
}

impl Facts {
    fn chunks(&self) -> Option<u64> {
        self.plaintext_len
            .map(|len| len.div_ceil(CHUNK_LEN as u64).max(1))
    }

    fn json(&self) -> String {
        let argon2 = self.header.argon2_cost().map(|cost| {
            json!({ "memory_kib": cost.memory_kib, "passes": cost.passes, "lanes": cost.lanes })
        });
        let object = json!({
            "version": self.header.version(),
            "scheme": self.header.scheme().name(),
            "secret": if self.header.needs_passphrase() { "passphrase" } else { "key" },
            "argon2": argon2,
            "file_bytes": self.file_len,
            "plaintext_bytes": self.plaintext_len,
            "chunks": self.chunks(),
        });
        format!("{object:#}\n")
    }

    fn text(&self) -> String {
        let secret = match self.header.argon2_cost() {
            Some(cost) => format!("passphrase (Argon2id with {cost})"),
            None => "key file".into(),
        };
        let known =
            |count: Option<u64>, unit| count.map_or("unknown".into(), |n| format!("{n}{unit}"));
        format!(
            "format:     version {}\nscheme:     {}\nsecret:     {secret}\n\
             file:       {}\nplaintext:  {}\nchunks:     {}\n",
            self.header.version(),
            self.header.scheme(),
            known(self.file_len, " bytes"),
            known(self.plaintext_len, " bytes"),
            known(self.chunks(), ""),
        )
    }
}
