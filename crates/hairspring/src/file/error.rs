//! The error type of files.

use alloc::string::String;
use alloc::sync::Arc;
use core::fmt;
use std::io;

use super::{Argon2Cost, SEALED_LEN, chunk_offset};

/// Why a file could not be read or written. No variant holds a secret.
///
/// `Read`, `Write` and `Seek` return it inside an [`io::Error`], and `Error::from` takes it out
/// again.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input or the output failed.
    Io(Arc<io::Error>),
    /// A key file or passphrase is unusable.
    Secret(SecretFault),
    /// The input does not start as an encrypted file does.
    NotHairspring,
    /// The input is a key file, where an encrypted file was expected.
    IsKeyFile,
    /// The file was re-encoded as text, which destroys it.
    #[non_exhaustive]
    ConvertedToText {
        /// The encoding that it now seems to have.
        encoding: &'static str,
    },
    /// A header field has a value that this release does not know.
    #[non_exhaustive]
    UnknownField {
        /// The field's name.
        field: &'static str,
        /// Its value.
        value: u8,
    },
    /// The header's Argon2 costs are too low for Argon2, or are set beside a key file.
    InvalidCost,
    /// The header asks for over 2 GiB, 16 passes or 16 lanes of Argon2.
    ExcessiveCost(Argon2Cost),
    /// The memory that Argon2 needs could not be had.
    OutOfMemory(Argon2Cost),
    /// The file is locked with a key, and a passphrase was given.
    NeedsKey,
    /// The file is locked with a passphrase, and a key was given.
    NeedsPassphrase,
    /// The key or passphrase is not this file's, or the header is damaged.
    #[non_exhaustive]
    WrongSecret {
        /// Whether it is a passphrase.
        passphrase: bool,
        /// Whether the file looks as if its line feeds had been turned into CRLF.
        crlf: bool,
    },
    /// A chunk's tag does not verify.
    #[non_exhaustive]
    DamagedChunk {
        /// Which chunk, counting from 0.
        index: u64,
        /// Whether the file looks as if its line feeds had been turned into CRLF.
        crlf: bool,
    },
    /// Bytes follow a chunk that was sealed as the last.
    #[non_exhaustive]
    TrailingData {
        /// That chunk, counting from 0.
        index: u64,
    },
    /// The file ends before its last chunk.
    #[non_exhaustive]
    Truncated {
        /// The file's length, in bytes.
        len: u64,
    },
    /// No scheme has this name.
    UnknownScheme(String),
    /// The cipher or the system's random source failed.
    Cipher(crate::Error),
}

/// What is wrong with a key file or a passphrase. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SecretFault {
    /// The file is over 64 KiB.
    TooLarge,
    /// It is an encrypted file.
    IsEncryptedFile,
    /// The key file has no key line.
    NoKey,
    /// The key file has several different keys.
    SeveralKeys,
    /// This line is not blank, a comment or a key.
    StrayLine(usize),
    /// The key on this line has a wrong, missing or extra character.
    BadChecksum(usize),
    /// The key on this line mixes upper and lower case.
    MixedCase(usize),
    /// The key on this line has non-zero padding bits.
    BadPadding(usize),
    /// The passphrase is empty.
    EmptyPassphrase,
    /// The passphrase file's first line is not UTF-8 or UTF-16 text.
    NotText,
    /// The passphrase file is a key file, whose opening comment would become the passphrase.
    IsKeyFile,
}

const USE_BINARY: &str = "as a shell redirection or a text-mode transfer can do. Encrypt or \
                          copy the original again, in binary mode";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Secret(fault) => fault.fmt(f),
            Self::NotHairspring => f.write_str("not a Hairspring file"),
            Self::IsKeyFile => f.write_str(
                "not a Hairspring file but a key file; are the key file and the data file swapped?",
            ),
            Self::ConvertedToText { encoding } => {
                write!(f, "the file was turned into {encoding} text, {USE_BINARY}")
            }
            Self::UnknownField { field, value } => write!(
                f,
                "unknown {field} {value}: a damaged header, or a file from a newer Hairspring"
            ),
            Self::InvalidCost => f.write_str("damaged header: its Argon2 costs are impossible"),
            Self::ExcessiveCost(cost) => write!(
                f,
                "hostile or damaged header: it asks for Argon2 with {cost}, and the limits are \
                 2 GiB, 16 passes and 16 lanes"
            ),
            Self::OutOfMemory(cost) => write!(f, "not enough memory for Argon2 with {cost}"),
            Self::NeedsKey => {
                f.write_str("the file was encrypted with a key file, not a passphrase")
            }
            Self::NeedsPassphrase => {
                f.write_str("the file was encrypted with a passphrase, not a key file")
            }
            Self::WrongSecret { passphrase, crlf } => {
                let secret = if *passphrase { "passphrase" } else { "key" };
                write!(f, "wrong {secret} or damaged header")?;
                mention_crlf(f, *crlf)
            }
            Self::DamagedChunk { index, crlf } => {
                let offset = chunk_offset(*index);
                write!(
                    f,
                    "chunk {index} is damaged, cut or extended (it starts at byte {offset})"
                )?;
                mention_crlf(f, *crlf)
            }
            Self::TrailingData { index } => write!(
                f,
                "chunk {index} is damaged, cut or extended: the file should end with it, at byte \
                 {}, but more bytes follow",
                chunk_offset(index.saturating_add(1))
            ),
            Self::Truncated { len } => {
                write!(f, "the file ends early, at byte {len}: ")?;
                match len.checked_sub(chunk_offset(0)) {
                    None => f.write_str("its header is incomplete"),
                    Some(body) => match body / SEALED_LEN as u64 {
                        0 => f.write_str("chunk 0 is missing after the header"),
                        next => write!(f, "chunk {next} is missing after chunk {}", next - 1),
                    },
                }
            }
            Self::UnknownScheme(name) => write!(
                f,
                "unknown scheme {name:?}; choose lae-mlwr, lae-rs, lae1, lae2 or lae3"
            ),
            Self::Cipher(error) => error.fmt(f),
        }
    }
}

fn mention_crlf(f: &mut fmt::Formatter<'_>, crlf: bool) -> fmt::Result {
    if crlf {
        write!(
            f,
            "; the file seems to have been turned into CRLF text, {USE_BINARY}"
        )?;
    }
    Ok(())
}

impl fmt::Display for SecretFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => f.write_str("too large for a key file or passphrase file (over 64 KiB)"),
            Self::IsEncryptedFile => f.write_str(
                "this is an encrypted file, not a key file or passphrase file; are the two swapped?",
            ),
            Self::NoKey => {
                f.write_str("not a key file: it has no key line, which starts with HAIRSPRING-KEY-1")
            }
            Self::SeveralKeys => f.write_str("the key file holds several different keys; keep one"),
            Self::StrayLine(line) => write!(
                f,
                "line {line} of the key file is not a key; if it is a comment, start it with #"
            ),
            Self::BadChecksum(line) => write!(
                f,
                "the key on line {line} has a bad checksum: a character is mistyped, missing or extra"
            ),
            Self::MixedCase(line) => write!(
                f,
                "the key on line {line} is mistyped in mixed case: use all upper or all lower case"
            ),
            Self::BadPadding(line) => write!(f, "the key on line {line} has non-zero padding bits"),
            Self::EmptyPassphrase => f.write_str("the passphrase is empty"),
            Self::NotText => f.write_str(
                "the passphrase is not plain text in UTF-8 or UTF-16; save it as UTF-8, without \
                 control characters",
            ),
            Self::IsKeyFile => f.write_str("this is a key file, not a passphrase file"),
        }
    }
}

impl core::error::Error for Error {}

impl From<SecretFault> for Error {
    fn from(fault: SecretFault) -> Self {
        Self::Secret(fault)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Cipher(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Self::Io(Arc::new(error)))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match &error {
            // Callers retry after `Interrupted`, which a stream that keeps failing would make endless.
            Error::Io(inner) if inner.kind() == io::ErrorKind::Interrupted => io::ErrorKind::Other,
            Error::Io(inner) => match inner.raw_os_error() {
                Some(code) => return Self::from_raw_os_error(code),
                None => inner.kind(),
            },
            Error::OutOfMemory(_) => io::ErrorKind::OutOfMemory,
            Error::Cipher(_) => io::ErrorKind::Other,
            // A cut file too: some callers take `UnexpectedEof` for a clean end.
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
