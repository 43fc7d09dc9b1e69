//! Getting the key or the passphrase, and saying what the user probably meant if that fails.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use hairspring::file::{self, Decryptor, Header, Key, Passphrase, SecretFault};

use crate::arguments::named;
use crate::escape::find_key;
use crate::failure::{Context, Failure, Result};
use crate::input::Input;
use crate::os;

#[derive(Args)]
#[group(id = "secret", multiple = false)]
pub struct SecretOptions {
    /// Use the key in this file
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath)]
    key: Option<PathBuf>,
    /// Ask for a passphrase on the terminal
    #[arg(short, long)]
    passphrase: bool,
    /// Use the first line of this file as the passphrase
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    passphrase_file: Option<PathBuf>,
}

/// The data, and the file with its secret: both open, and neither read yet.
pub struct Sources {
    pub data: Input,
    secret: Source,
}

enum Source {
    KeyFile(Input),
    PassphraseFile(Input),
    Terminal,
}

pub enum Secret {
    Key(Key),
    Passphrase(Passphrase),
}

impl<'a> From<&'a Secret> for file::Secret<'a> {
    fn from(secret: &'a Secret) -> Self {
        match secret {
            Secret::Key(key) => key.into(),
            Secret::Passphrase(passphrase) => passphrase.into(),
        }
    }
}

impl SecretOptions {
    pub fn open(&self, data: Option<&Path>) -> Result<Sources> {
        let path = self.key.as_deref().or(self.passphrase_file.as_deref());
        if path.is_some() && named(path).is_none() && named(data).is_none() {
            let message = "standard input cannot carry both the secret and the data";
            return Err(Failure::Usage(message.into()));
        }
        let secret = match (&self.key, path) {
            (Some(path), _) => Source::KeyFile(open_key_file(path)?),
            (None, Some(_)) => Source::PassphraseFile(Input::open(path, "passphrase file")?),
            (None, None) => Source::Terminal,
        };
        let sources = Sources {
            data: Input::data(data)?,
            secret,
        };
        if let [data, secret] = sources.files()[..]
            && secret.is(&data.id)
        {
            let (name, role) = (&data.name, secret.role);
            return Err(Failure::Failed(format!(
                "{name} is both the input and the {role}"
            )));
        }
        Ok(sources)
    }
}

impl Sources {
    /// What the output must not be.
    pub fn files(&self) -> Vec<&Input> {
        match &self.secret {
            Source::KeyFile(file) | Source::PassphraseFile(file) => vec![&self.data, file],
            Source::Terminal => vec![&self.data],
        }
    }

    pub fn secret_for_new_file(&self) -> Result<Secret> {
        if let Some(secret) = self.read_secret_file()? {
            return Ok(secret);
        }
        let passphrase = ask("New passphrase: ")?;
        if passphrase != ask("The same passphrase again: ")? {
            return Err(Failure::Failed("the two passphrases do not match".into()));
        }
        Ok(Secret::Passphrase(passphrase))
    }

    /// Reads the data's header and unlocks the file. `rest` must read the data too.
    pub fn unlock<R: Read>(&self, rest: R) -> Result<Decryptor<R>> {
        let secret = self.read_secret_file()?;
        if self.data.is_terminal() {
            let message = "name the encrypted file, or pipe it in: the input is a terminal";
            return Err(Failure::Usage(message.into()));
        }
        let header = Header::read(&self.data).map_err(|error| self.failure(error))?;
        let secret = match secret {
            Some(secret) => secret,
            None if header.needs_passphrase() => Secret::Passphrase(ask("Passphrase: ")?),
            None => return Err(self.failure(file::Error::NeedsKey)),
        };
        Decryptor::with_header(header, rest, &secret).map_err(|error| self.failure(error))
    }

    /// An error about the data, with advice.
    pub fn failure(&self, error: file::Error) -> Failure {
        let hint = match error {
            file::Error::NeedsKey => Some("name the key file with -k"),
            file::Error::NeedsPassphrase => Some("leave out -k, or use --passphrase-file"),
            file::Error::WrongSecret {
                passphrase: true,
                crlf: false,
                ..
            } => Some("every character counts, spaces at either end too"),
            file::Error::DamagedChunk { crlf: false, .. } | file::Error::TrailingData { .. } => {
                Some("`hairspring decrypt --salvage` recovers the chunks that are intact")
            }
            _ => None,
        };
        let failure = Failure::of_file(&self.data.name, error);
        hint.into_iter().fold(failure, Failure::hint)
    }

    fn read_secret_file(&self) -> Result<Option<Secret>> {
        let (file, secret) = match &self.secret {
            Source::KeyFile(file) => (file, Key::read(file).map(Secret::Key)),
            Source::PassphraseFile(file) => (file, Passphrase::read(file).map(Secret::Passphrase)),
            Source::Terminal => return Ok(None),
        };
        secret.map(Some).map_err(|error| {
            let foreign = matches!(
                error,
                file::Error::Secret(
                    SecretFault::NoKey | SecretFault::TooLarge | SecretFault::NotText
                )
            );
            let failure = Failure::of_file(&file.name, error);
            // Only a regular file is looked into, since anything else could block.
            if foreign && self.data.remaining().is_some() && Key::read(&self.data).is_ok() {
                let data = &self.data.name;
                return failure.hint(format_args!(
                    "{data} is a key file: are the key file and the data file swapped?"
                ));
            }
            failure
        })
    }
}

pub fn open_key_file(path: &Path) -> Result<Input> {
    Input::open(Some(path), "key file").map_err(|failure| match find_key(&path.to_string_lossy()) {
        Some(_) => failure.hint("-k takes the name of a key file, never the key itself"),
        None => failure,
    })
}

pub fn read_key(file: &Input) -> Result<Key> {
    Key::read(file).map_err(|error| Failure::of_file(&file.name, error))
}

fn ask(prompt: &str) -> Result<Passphrase> {
    let typed = os::ask_hidden(prompt)
        .context("cannot ask for a passphrase on the terminal")
        .map_err(|failure| failure.hint("a script can use --passphrase-file"))?;
    Passphrase::new(&typed).map_err(|error| Failure::Failed(error.to_string()))
}
