//! Authenticated encryption (sections 6 and 7).
//!
//! Each scheme is one function, which encrypts or decrypts and returns the tag that belongs to
//! the result. [`seal`] appends that tag, and [`open`] compares it.

pub mod block;
pub mod field;
mod lae1;
mod lae2;
pub mod lae3;
mod over_keystream;

use crate::names::Algorithm;

/// The bytes of a `spring-crt-128` expanded key.
const SPRING_KEY: usize = 129 * 192;

/// One of the five AEADs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// Counter mode and a CBC-MAC.
    Lae1,
    /// Counter mode and a polynomial hash.
    Lae2,
    /// Two Feistel rounds for each pair of blocks.
    Lae3,
    /// SPRING-RS and POLYVAL.
    LaeRs,
    /// `ggm-mlwr` and POLYVAL.
    LaeMlwr,
}

impl Scheme {
    /// The bytes of the expanded key.
    pub fn expanded_key_len(self) -> usize {
        match self {
            Self::Lae1 => 2 * SPRING_KEY + 16,
            Self::Lae2 => SPRING_KEY + 16,
            Self::Lae3 => SPRING_KEY,
            Self::LaeRs => 16512,
            Self::LaeMlwr => 384,
        }
    }

    /// The bytes of the shortest tag on offer.
    pub fn min_tag_len(self) -> usize {
        match self {
            Self::Lae1 | Self::Lae2 | Self::Lae3 => 12,
            Self::LaeRs | Self::LaeMlwr => 16,
        }
    }
}

/// Whether the input is the message or the ciphertext.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The input is the message.
    Seal,
    /// The input is the ciphertext.
    Open,
}

impl Direction {
    /// The message and the ciphertext, in that order.
    fn message_and_ciphertext<T>(self, input: T, output: T) -> (T, T) {
        match self {
            Self::Seal => (input, output),
            Self::Open => (output, input),
        }
    }
}

/// The arguments of one encryption or decryption.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Which of the two it is.
    pub direction: Direction,
    /// The expanded key.
    pub key: &'a [u8],
    /// The 12-byte nonce.
    pub nonce: &'a [u8],
    /// The associated data.
    pub associated: &'a [u8],
    /// The message, or the ciphertext without its tag.
    pub input: &'a [u8],
}

fn scheme(name: &str) -> Scheme {
    match Algorithm::named(name) {
        Algorithm::Aead(scheme) => scheme,
        _ => panic!("{name} is not an AEAD"),
    }
}

fn run(scheme: Scheme, call: Call) -> (Vec<u8>, [u8; 16]) {
    assert_eq!(call.key.len(), scheme.expanded_key_len());
    match scheme {
        Scheme::Lae1 => lae1::run(call),
        Scheme::Lae2 => lae2::run(call),
        Scheme::Lae3 => lae3::run(call, lae3::mask),
        Scheme::LaeRs => over_keystream::run(call, "spring-rs-128-p16-d16"),
        Scheme::LaeMlwr => over_keystream::run(call, "ggm-mlwr"),
    }
}

/// The ciphertext and its 16-byte tag, under the expanded key `key`. Cut the end off for a shorter tag.
pub fn seal(name: &str, key: &[u8], nonce: &[u8], associated: &[u8], message: &[u8]) -> Vec<u8> {
    let call = Call {
        direction: Direction::Seal,
        key,
        nonce,
        associated,
        input: message,
    };
    let (ciphertext, tag) = run(scheme(name), call);
    [&ciphertext[..], &tag].concat()
}

/// The message, if `sealed` is a ciphertext followed by the first `tag_len` bytes of its tag.
pub fn open(
    name: &str,
    key: &[u8],
    nonce: &[u8],
    associated: &[u8],
    sealed: &[u8],
    tag_len: usize,
) -> Option<Vec<u8>> {
    let scheme = scheme(name);
    assert!((scheme.min_tag_len()..=16).contains(&tag_len));
    let (input, claimed) = sealed.split_at(sealed.len().checked_sub(tag_len)?);
    let call = Call {
        direction: Direction::Open,
        key,
        nonce,
        associated,
        input,
    };
    let (message, tag) = run(scheme, call);
    (tag[..tag_len] == *claimed).then_some(message)
}

/// The XOR of two strings, as long as the shorter.
fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// The bytes in 16-byte blocks, the last padded with zeros.
fn padded_blocks(bytes: &[u8]) -> impl Iterator<Item = [u8; 16]> {
    let padded = |block: &[u8]| std::array::from_fn(|i| block.get(i).copied().unwrap_or(0));
    bytes.chunks(16).map(padded)
}
