//! Guesses at what happened to a file that has already been refused, for a better message.

use alloc::vec;
use alloc::vec::Vec;
use std::io::Read;

use zeroize::Zeroizing;

use super::chunk::read_fully;
use super::text::{self, Encoding};
use super::{Error, Key, SecretFault, header};

/// How much more of the input is read to make a guess.
const SAMPLE_LEN: usize = 4096;

/// Explains an input that begins with `start`, which is not a header.
pub(super) fn explain_foreign(start: &[u8], rest: impl Read) -> Error {
    let Some(sample) = sample(start, rest) else {
        return Error::NotHairspring;
    };
    // Enough for the magic word and the version, and no random bytes to hide the encoding.
    let opening_len = if matches!(Encoding::of(&sample), Encoding::Utf32(_)) {
        48
    } else {
        24
    };
    let opening = &sample[..sample.len().min(opening_len)];
    if header::starts_like_one(text::decode(opening).as_bytes()) {
        let encoding = Encoding::of(opening).name();
        return Error::ConvertedToText { encoding };
    }
    match Key::from_text(&text::decode(&sample)) {
        Err(SecretFault::NoKey) => Error::NotHairspring,
        _ => Error::IsKeyFile,
    }
}

/// Explains a failed key check, from the header's 64 random bytes and what follows them.
pub(super) fn explain_key_check(random: &[u8], rest: impl Read, passphrase: bool) -> Error {
    // By chance this has odds of about 2^-50. Zeros are valid too, but mean a lost disk block.
    let is_utf8 = str::from_utf8(random).map_or_else(|error| error.error_len().is_none(), |_| true);
    if is_utf8 && !random.ends_with(&[0; 8]) {
        let encoding = if random.is_ascii() { "ASCII" } else { "UTF-8" };
        return Error::ConvertedToText { encoding };
    }
    let crlf = (looks_like_crlf(random) || random.ends_with(b"\r"))
        && sample(random, rest).is_some_and(|sample| looks_like_crlf(&sample));
    Error::WrongSecret { passphrase, crlf }
}

/// Whether there are line feeds, and all follow a carriage return. In ciphertext 1 in 256 does.
pub(super) fn looks_like_crlf(bytes: &[u8]) -> bool {
    let mut feeds = bytes.windows(2).filter(|pair| pair[1] == b'\n').peekable();
    feeds.peek().is_some() && feeds.all(|pair| pair[0] == b'\r')
}

/// Wiped, since it may be a key file.
fn sample(start: &[u8], rest: impl Read) -> Option<Zeroizing<Vec<u8>>> {
    let mut sample = Zeroizing::new(vec![0; SAMPLE_LEN]);
    let len = read_fully(&mut start.chain(rest), &mut sample).ok()?;
    sample.truncate(len);
    Some(sample)
}
