//! Passphrases, and their stretching with Argon2id.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use std::io::Read;

use argon2::{Algorithm, Argon2, Block, Params, Version};
use unicode_normalization::UnicodeNormalization;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Error, Key, SecretFault, text};
use crate::KEY_LEN;

/// A passphrase in Unicode NFC. It is wiped on drop, and `Debug` does not show it.
#[derive(Clone)]
pub struct Passphrase(Zeroizing<String>);

impl Passphrase {
    /// Takes the text as it is, spaces included. An empty passphrase is refused.
    pub fn new(passphrase: &str) -> Result<Self, Error> {
        if passphrase.is_empty() {
            return Err(SecretFault::EmptyPassphrase.into());
        }
        // NFC at most triples the length, and growing would leave a copy behind.
        let mut normal = Zeroizing::new(String::with_capacity(3 * passphrase.len()));
        normal.extend(passphrase.nfc());
        Ok(Self(normal))
    }

    /// Reads a passphrase file: its first line, without the line ending.
    ///
    /// Any line ending, a byte-order mark and UTF-16 are accepted. A file over 64 KiB is refused.
    pub fn read(input: impl Read) -> Result<Self, Error> {
        let text = text::read(input)?;
        let line = text.lines().next().unwrap_or_default();
        if line.contains(|character: char| character.is_control() && character != '\t') {
            return Err(SecretFault::NotText.into());
        }
        if Key::from_text(&text).is_ok() && Key::from_text(line).is_err() {
            return Err(SecretFault::IsKeyFile.into());
        }
        Self::new(line)
    }

    pub(super) fn stretch(
        &self,
        salt: &[u8],
        cost: Argon2Cost,
        master: &mut [u8],
    ) -> Result<(), Error> {
        let params = Params::new(cost.memory_kib, cost.passes, cost.lanes, Some(KEY_LEN))
            .map_err(|_| Error::InvalidCost)?;
        // Our own allocation, so that it is wiped, and so that running out is an error.
        let mut memory = Zeroizing::new(Vec::new());
        memory
            .try_reserve_exact(params.block_count())
            .map_err(|_| Error::OutOfMemory(cost))?;
        memory.resize(params.block_count(), Block::new());
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into_with_memory(self.0.as_bytes(), salt, master, &mut memory[..])
            .map_err(|_| SecretFault::TooLarge.into())
    }
}

/// Compares in constant time, apart from the lengths.
impl PartialEq for Passphrase {
    fn eq(&self, other: &Self) -> bool {
        subtle::ConstantTimeEq::ct_eq(self.0.as_bytes(), other.0.as_bytes()).into()
    }
}

impl Eq for Passphrase {}

impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passphrase").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Passphrase {}

/// The work that Argon2id does on a file's passphrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argon2Cost {
    /// Memory, in KiB.
    pub memory_kib: u32,
    /// Passes over the memory.
    pub passes: u32,
    /// Lanes.
    pub lanes: u32,
}

impl Argon2Cost {
    pub(super) const FOR_NEW_FILES: Self = Self {
        memory_kib: 65_536,
        passes: 3,
        lanes: 4,
    };

    pub(super) fn check(self) -> Result<Self, Error> {
        if self.memory_kib > 2 << 20 || self.passes > 16 || self.lanes > 16 {
            return Err(Error::ExcessiveCost(self));
        }
        if self.passes == 0 || self.lanes == 0 || self.memory_kib < 8 * self.lanes {
            return Err(Error::InvalidCost);
        }
        Ok(self)
    }
}

impl fmt::Display for Argon2Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} KiB of memory, {} passes and {} lanes",
            self.memory_kib, self.passes, self.lanes
        )
    }
}
