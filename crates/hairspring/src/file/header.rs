//! The header of version 1, and the keys that follow from it.

use alloc::vec::Vec;
use core::ops::Range;
use std::io::Read;

use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::chunk::read_fully;
use super::cipher::ChunkCipher;
use super::{Argon2Cost, Error, HEADER_LEN, SEALED_LEN, Scheme, Secret, mangling};
use crate::backend::declassify;
use crate::expand::expand;
use crate::{KEY_LEN, TAG_LEN};

const MAGIC: &[u8] = b"hairspring";
const VERSION_AT: usize = 10;
const SCHEME_AT: usize = 11;
const SECRET_AT: usize = 12;
const COST: Range<usize> = 13..25;
const SALT: Range<usize> = 25..57;
const KEY_CHECK: Range<usize> = 57..HEADER_LEN;

const VERSION: u8 = 1;

/// The start of an encrypted file. Nothing in it is authenticated until a
/// [`Decryptor`](super::Decryptor) has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    bytes: [u8; HEADER_LEN],
    scheme: Scheme,
    cost: Option<Argon2Cost>,
}

impl Header {
    /// Reads a header, and no further if it is one. This needs no secret and does no costly work.
    pub fn read(mut input: impl Read) -> Result<Self, Error> {
        // Wiped, since the input may turn out to be a key file.
        let mut bytes = Zeroizing::new([0; HEADER_LEN]);
        let len = read_fully(&mut input, &mut *bytes)?;
        let start = &bytes[..len];
        if !starts_like_one(start) && (len == 0 || !MAGIC.starts_with(start)) {
            return Err(mangling::explain_foreign(start, input));
        }
        if len > VERSION_AT && bytes[VERSION_AT] != VERSION {
            return Err(unknown("format version", bytes[VERSION_AT]));
        }
        if len < HEADER_LEN {
            return Err(Error::Truncated { len: len as u64 });
        }
        Self::parse(*bytes)
    }

    fn parse(bytes: [u8; HEADER_LEN]) -> Result<Self, Error> {
        let scheme = Scheme::all()
            .find(|&scheme| scheme as u8 == bytes[SCHEME_AT])
            .ok_or(unknown("scheme", bytes[SCHEME_AT]))?;
        let (words, _) = bytes[COST].as_chunks();
        let [memory_kib, passes, lanes] = [0, 1, 2].map(|i| u32::from_be_bytes(words[i]));
        let cost = match bytes[SECRET_AT] {
            0 if [memory_kib, passes, lanes] == [0; 3] => None,
            0 => return Err(Error::InvalidCost),
            1 => Some(
                Argon2Cost {
                    memory_kib,
                    passes,
                    lanes,
                }
                .check()?,
            ),
            other => return Err(unknown("kind of secret", other)),
        };
        Ok(Self {
            bytes,
            scheme,
            cost,
        })
    }

    /// The format's version.
    pub fn version(&self) -> u8 {
        self.bytes[VERSION_AT]
    }

    /// The scheme that seals the chunks.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// Whether the file is locked with a passphrase rather than a key.
    pub fn needs_passphrase(&self) -> bool {
        self.cost.is_some()
    }

    /// What it costs to try a passphrase, if the file has one.
    pub fn argon2_cost(&self) -> Option<Argon2Cost> {
        self.cost
    }

    /// The length of the plaintext in a whole file of `file_len` bytes, header included, or
    /// `None` if no whole file has that length. This is arithmetic, and verifies nothing.
    pub fn plaintext_len(&self, file_len: u64) -> Option<u64> {
        let body = file_len.checked_sub(HEADER_LEN as u64)?;
        let full_chunks = body.checked_sub(1)? / SEALED_LEN as u64;
        let last = (body - full_chunks * SEALED_LEN as u64).checked_sub(TAG_LEN as u64)?;
        (last > 0 || full_chunks == 0).then(|| body - (full_chunks + 1) * TAG_LEN as u64)
    }

    /// The bytes of a new file's header, and the cipher for its chunks.
    pub(super) fn create(
        secret: Secret<'_>,
        scheme: Scheme,
        salt: &[u8; 32],
    ) -> Result<([u8; HEADER_LEN], ChunkCipher), Error> {
        let cost = matches!(secret, Secret::Passphrase(_)).then_some(Argon2Cost::FOR_NEW_FILES);
        let mut bytes = [0; HEADER_LEN];
        bytes[..VERSION_AT].copy_from_slice(MAGIC);
        bytes[VERSION_AT] = VERSION;
        bytes[SCHEME_AT] = scheme as u8;
        if let Some(cost) = cost {
            bytes[SECRET_AT] = 1;
            let words = [cost.memory_kib, cost.passes, cost.lanes].map(u32::to_be_bytes);
            bytes[COST].copy_from_slice(words.as_flattened());
        }
        bytes[SALT].copy_from_slice(salt);
        let derived = Self {
            bytes,
            scheme,
            cost,
        }
        .derive(secret)?;
        let (key, check) = derived.split_at(KEY_LEN);
        bytes[KEY_CHECK].copy_from_slice(check);
        Ok((bytes, ChunkCipher::new(scheme, key)?))
    }

    /// The cipher for this file's chunks. `rest` is read only to explain a failure.
    pub(super) fn unlock(&self, secret: Secret<'_>, rest: impl Read) -> Result<ChunkCipher, Error> {
        let derived = self.derive(secret)?;
        let (key, check) = derived.split_at(KEY_LEN);
        if !declassify::verdict(check.ct_eq(&self.bytes[KEY_CHECK])) {
            let random = &self.bytes[SALT.start..];
            return Err(mangling::explain_key_check(
                random,
                rest,
                self.needs_passphrase(),
            ));
        }
        ChunkCipher::new(self.scheme, key)
    }

    /// The scheme's key, then the key check.
    fn derive(&self, secret: Secret<'_>) -> Result<Zeroizing<Vec<u8>>, Error> {
        let mut material = Zeroizing::new([0; KEY_LEN + SALT.end]);
        let (master, fields) = material.split_at_mut(KEY_LEN);
        match (secret, self.cost) {
            (Secret::Key(key), None) => master.copy_from_slice(key.as_bytes()),
            (Secret::Passphrase(passphrase), Some(cost)) => {
                passphrase.stretch(&self.bytes[SALT], cost, master)?;
            }
            (Secret::Key(_), Some(_)) => return Err(Error::NeedsPassphrase),
            (Secret::Passphrase(_), None) => return Err(Error::NeedsKey),
        }
        fields.copy_from_slice(&self.bytes[..SALT.end]);
        Ok(expand("file", &*material, KEY_LEN + KEY_CHECK.len()))
    }
}

/// Whether the magic word is followed by a version, unlike text that starts with the same word.
pub(super) fn starts_like_one(bytes: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    bytes
        .strip_prefix(MAGIC)
        .is_some_and(|rest| !rest.iter().take(2).all(is_text))
}

fn unknown(field: &'static str, value: u8) -> Error {
    Error::UnknownField { field, value }
}
