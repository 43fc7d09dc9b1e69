//! Keys, and the Bech32m line that holds one in a key file.

use alloc::string::String;
use core::fmt;
use std::io::Read;

use bech32::primitives::decode::CheckedHrpstring;
use bech32::{Bech32m, Hrp};
use subtle::ConstantTimeEq;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Error, SecretFault, text};
use crate::KEY_LEN;

const PREFIX: Hrp = Hrp::parse_unchecked("hairspring-key-");
/// The prefix, the separator `1`, 52 characters of key and 6 of checksum.
const LINE_LEN: usize = 74;

/// The 32 bytes of a key file. They are wiped on drop, and `Debug` does not show them.
#[derive(Clone)]
pub struct Key(Zeroizing<[u8; KEY_LEN]>);

impl Key {
    /// A new key from the system's random source.
    pub fn generate() -> Result<Self, Error> {
        Ok(Self(crate::generate_key()?))
    }

    /// A key with these bytes, which must be uniformly random.
    pub fn from_bytes(bytes: &[u8; KEY_LEN]) -> Self {
        Self(Zeroizing::new(*bytes))
    }

    /// Reads a key file, from a [`File`](std::fs::File) or a `&[u8]` for example.
    ///
    /// Either case, blank lines, `#` comments, surrounding white space, any line ending, a
    /// byte-order mark and UTF-16 are accepted. A file over 64 KiB is refused.
    pub fn read(input: impl Read) -> Result<Self, Error> {
        Ok(Self::from_text(&text::read(input)?)?)
    }

    /// The key's bytes, for use with the other algorithms.
    pub fn as_bytes(&self) -> &[u8; KEY_LEN] {
        &self.0
    }

    /// The line that a key file holds, `HAIRSPRING-KEY-1…`, without a line ending.
    pub fn to_line(&self) -> Zeroizing<String> {
        let mut line = Zeroizing::new(String::with_capacity(LINE_LEN));
        bech32::encode_upper_to_fmt::<Bech32m, String>(&mut line, PREFIX, self.as_bytes())
            .expect("a key is far shorter than Bech32m's limit");
        line
    }

    pub(super) fn from_text(text: &str) -> Result<Self, SecretFault> {
        let mut found: Option<Self> = None;
        let mut stray = None;
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.trim_matches(is_invisible);
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if !resembles_key_line(line) {
                stray.get_or_insert(number);
                continue;
            }
            let key = Self::from_line(line, number)?;
            if found.is_some_and(|first| first.0.ct_ne(key.as_bytes()).into()) {
                return Err(SecretFault::SeveralKeys);
            }
            found = Some(key);
        }
        match (found, stray) {
            (None, _) => Err(SecretFault::NoKey),
            (Some(_), Some(number)) => Err(SecretFault::StrayLine(number)),
            (Some(key), None) => Ok(key),
        }
    }

    fn from_line(line: &str, number: usize) -> Result<Self, SecretFault> {
        let has = |case: fn(&u8) -> bool| line.as_bytes().iter().any(case);
        if has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase) {
            return Err(SecretFault::MixedCase(number));
        }
        let checked = CheckedHrpstring::new::<Bech32m>(line)
            .ok()
            .filter(|checked| checked.hrp() == PREFIX && line.len() == LINE_LEN)
            .ok_or(SecretFault::BadChecksum(number))?;
        checked
            .validate_segwit_padding()
            .map_err(|_| SecretFault::BadPadding(number))?;
        let mut key = Self::from_bytes(&[0; KEY_LEN]);
        for (slot, byte) in key.0.iter_mut().zip(checked.byte_iter()) {
            *slot = byte;
        }
        Ok(key)
    }
}

/// White space, and what copying, joining files and DOS leave around a line.
fn is_invisible(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// Whether the line is meant as a key, even with a typing mistake in its prefix.
fn resembles_key_line(line: &str) -> bool {
    let holds = |part: &str, within: usize| {
        let start = &line.as_bytes()[..line.len().min(within)];
        start
            .windows(part.len())
            .any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
    };
    holds("hairspring-key-1", 16)
        || line.len().abs_diff(LINE_LEN) <= 3 && (holds("hairspr", 7) || holds("ng-key-1", 19))
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Key {}
