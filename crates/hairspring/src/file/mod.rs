//! Key files and encrypted files, as the `hairspring` command reads and writes them.
//!
//! A file is an 89-byte [`Header`] and then chunks of [`CHUNK_LEN`] bytes, each with its own tag.
//! [`Encryptor`] is a writer. [`Decryptor`] is a reader that releases only verified bytes, and
//! seeks if its input does. Either takes a [`Key`] or a [`Passphrase`].
//!
//! ```
//! use std::io::{Read, Write};
//! use hairspring::file::{Decryptor, Encryptor, Key, Scheme};
//!
//! let key = Key::generate()?;
//! let mut encryptor = Encryptor::new(Vec::new(), &key, Scheme::Lae2)?;
//! encryptor.write_all(b"the only copy")?;
//! let file = encryptor.finish()?;
//!
//! let mut text = String::new();
//! Decryptor::new(&file[..], &key)?.read_to_string(&mut text)?;
//! assert_eq!(text, "the only copy");
//! # Ok::<(), hairspring::file::Error>(())
//! ```
//!
//! # Threads
//!
//! Only [`Encryptor::finish_from`], [`Decryptor::copy_to`] and [`Decryptor::salvage`] use threads.
//! They use as many as asked for, the caller's included, up to 64; where the system has none to
//! give, they carry on with fewer. The bytes never depend on the number. Each thread costs about
//! 1 MiB. After a failure they return once any read that is under way has.

mod chunk;
mod cipher;
mod decryptor;
mod encryptor;
mod error;
pub mod hazmat;
mod header;
mod key;
mod mangling;
mod passphrase;
mod pipeline;
mod scheme;
mod text;

pub use decryptor::{Damage, Decryptor};
pub use encryptor::Encryptor;
pub use error::{Error, SecretFault};
pub use header::Header;
pub use key::Key;
pub use passphrase::{Argon2Cost, Passphrase};
pub use scheme::Scheme;

/// The length of a header, in bytes.
pub const HEADER_LEN: usize = 89;
/// The plaintext in each chunk but the last, in bytes.
pub const CHUNK_LEN: usize = 262_144;
/// A full chunk as it is stored.
const SEALED_LEN: usize = CHUNK_LEN + crate::TAG_LEN;

/// What locks a file. `&Key` and `&Passphrase` convert into it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Secret<'a> {
    /// The key of a key file.
    Key(&'a Key),
    /// A passphrase. Each use takes 64 MiB and a fraction of a second, on purpose.
    Passphrase(&'a Passphrase),
}

impl<'a> From<&'a Key> for Secret<'a> {
    fn from(key: &'a Key) -> Self {
        Self::Key(key)
    }
}

impl<'a> From<&'a Passphrase> for Secret<'a> {
    fn from(passphrase: &'a Passphrase) -> Self {
        Self::Passphrase(passphrase)
    }
}

/// Where chunk `index` starts in the encrypted file.
fn chunk_offset(index: u64) -> u64 {
    (index.saturating_mul(SEALED_LEN as u64)).saturating_add(HEADER_LEN as u64)
}
