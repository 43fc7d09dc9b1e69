//! What known-answer tests need, and nothing else should use.

use std::io::Write;

use super::{Encryptor, Error, Scheme, Secret};

/// [`Encryptor::new`] with a given salt.
///
/// Two files with the same secret, scheme and salt share their key and nonces, which exposes
/// both plaintexts and allows forgery.
pub fn encryptor_with_salt<'a, W: Write>(
    output: W,
    secret: impl Into<Secret<'a>>,
    scheme: Scheme,
    salt: &[u8; 32],
) -> Result<Encryptor<W>, Error> {
    Encryptor::with_salt(output, secret.into(), scheme, salt)
}
