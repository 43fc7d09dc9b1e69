//! Key and passphrase files as text, in whatever encoding an editor or a shell gave them.

use alloc::string::String;
use std::io::Read;

use zeroize::Zeroizing;

use super::chunk::read_fully;
use super::{Error, SecretFault, header};
use crate::secret::SecretSlice;

const MAX_FILE_LEN: usize = 64 * 1024;
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Stands for bytes that do not decode. They may be in a comment, where they do no harm.
const UNDECODABLE: char = '\0';

/// Reads a secret's file to its end, which must come soon.
pub(super) fn read(mut input: impl Read) -> Result<Zeroizing<String>, Error> {
    let mut bytes = SecretSlice::zeroed(MAX_FILE_LEN + 1);
    let len = read_fully(&mut input, &mut bytes)?;
    if header::starts_like_one(&bytes[..len]) {
        return Err(SecretFault::IsEncryptedFile.into());
    }
    if len > MAX_FILE_LEN {
        return Err(SecretFault::TooLarge.into());
    }
    Ok(decode(&bytes[..len]))
}

/// The text, with every line ending as one `\n` and no byte-order mark before it.
pub(super) fn decode(bytes: &[u8]) -> Zeroizing<String> {
    // Room for the worst case, since growing would leave a copy behind.
    let mut text = Zeroizing::new(String::with_capacity(2 * bytes.len()));
    let mut after_return = false;
    let mut push = |character: char| {
        match character {
            BYTE_ORDER_MARK if text.is_empty() => {}
            '\n' if after_return => {}
            '\r' => text.push('\n'),
            _ => text.push(character),
        }
        after_return = character == '\r';
    };
    match Encoding::of(bytes) {
        Encoding::Utf8 => {
            for run in bytes.utf8_chunks() {
                run.valid().chars().for_each(&mut push);
                run.invalid().iter().for_each(|_| push(UNDECODABLE));
            }
        }
        Encoding::Utf16(unit) => {
            let (pairs, rest) = bytes.as_chunks();
            char::decode_utf16(pairs.iter().copied().map(unit))
                .for_each(|character| push(character.unwrap_or(UNDECODABLE)));
            rest.iter().for_each(|_| push(UNDECODABLE));
        }
        Encoding::Utf32(unit) => {
            let (quads, rest) = bytes.as_chunks();
            for &quad in quads {
                push(char::from_u32(unit(quad)).unwrap_or(UNDECODABLE));
            }
            rest.iter().for_each(|_| push(UNDECODABLE));
        }
    }
    text
}

pub(super) enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
    Utf32(fn([u8; 4]) -> u32),
}

impl Encoding {
    pub(super) fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] => Self::Utf32(u32::from_le_bytes),
            [0, 0, 0xfe, 0xff, ..] => Self::Utf32(u32::from_be_bytes),
            [0xff, 0xfe, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] => Self::Utf16(u16::from_be_bytes),
            _ => Self::without_mark(bytes),
        }
    }

    /// UTF-8 text has no zero bytes. In UTF-16 they are the high halves of ASCII characters.
    fn without_mark(bytes: &[u8]) -> Self {
        let (pairs, _) = bytes.as_chunks::<2>();
        let shows = |unit: fn([u8; 2]) -> u16| {
            let units = || pairs.iter().copied().map(unit);
            // A wrong guess would change a passphrase silently, so one stray zero is not enough.
            units().any(|unit| unit == u16::from(b'\n') || unit == u16::from(b'\r'))
                || 2 * units().filter(|unit| (1..256).contains(unit)).count() > pairs.len()
        };
        match (shows(u16::from_le_bytes), shows(u16::from_be_bytes)) {
            (true, false) => Self::Utf16(u16::from_le_bytes),
            (false, true) => Self::Utf16(u16::from_be_bytes),
            _ => Self::Utf8,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16(_) => "UTF-16",
            Self::Utf32(_) => "UTF-32",
        }
    }
}
