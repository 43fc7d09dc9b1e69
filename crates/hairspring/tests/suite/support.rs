//! Back ends, seeded randomness and comparisons.

use std::env::{self, VarError};
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

use hairspring::{Backend, Error, Keystream, hazmat};
use hairspring_reference::names::Algorithm;
use hairspring_reference::spring::{Rounding, Variant};

/// The back ends under test.
fn backends() -> Vec<Backend> {
    match env::var("HAIRSPRING_BACKEND") {
        Ok(name) if !name.is_empty() => {
            vec![name.parse().unwrap_or_else(|error| panic!("{error}"))]
        }
        Ok(_) | Err(VarError::NotPresent) => Backend::available().collect(),
        Err(error) => panic!("HAIRSPRING_BACKEND: {error}"),
    }
}

/// What `make` gives on each back end under test.
///
/// The choice of back end is process-wide and tests run in parallel, so `make` runs under a lock.
/// A key keeps the back end that it was made with, so it can be used outside.
pub fn on_each_backend<T>(mut make: impl FnMut() -> T) -> Vec<(Backend, T)> {
    static SELECTION: Mutex<()> = Mutex::new(());
    let on = |backend: Backend| {
        let _held = SELECTION.lock().unwrap_or_else(PoisonError::into_inner);
        backend.select().unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(Backend::active(), backend);
        (backend, make())
    };
    backends().into_iter().map(on).collect()
}

/// A keystream from an expanded key, on each back end under test.
pub fn keystreams(name: &str, expanded: &[u8], nonce: &[u8]) -> Vec<(Backend, Keystream)> {
    on_each_backend(|| hazmat::keystream(name, expanded, nonce).unwrap())
}

/// The next `len` bytes. The buffer does not start as zeros, which would let an XOR pass for a write.
pub fn read(stream: &mut Keystream, len: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0xa5; len];
    stream.fill(&mut bytes).map(|()| bytes)
}

/// Like `assert_eq`, but names the first difference instead of printing kilobytes.
#[track_caller]
pub fn assert_same(found: &[u8], expected: &[u8], context: impl Display) {
    assert_eq!(found.len(), expected.len(), "the length, {context}");
    if found != expected {
        let at = (0..).find(|&i| found[i] != expected[i]).unwrap();
        let show = |bytes: &[u8]| hex::encode(&bytes[at..bytes.len().min(at + 16)]);
        let (len, found, expected) = (found.len(), show(found), show(expected));
        panic!("{context}: from byte {at} of {len}, found {found}, expected {expected}");
    }
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// Expanded keys of one repeated byte reach the ends of every range: the logarithms 0, 128 and 64
/// are the values 1, -1 and a square root of -1.
pub const EXTREME_FILLS: [u8; 7] = [0, 1, 64, 127, 128, 192, 255];

/// What the specification says of a SPRING keystream's size.
pub struct Shape {
    pub nonce_len: usize,
    pub last_block: u64,
    /// The most bits that a block can have.
    pub block_bits: usize,
    pub seekable: bool,
}

impl Shape {
    pub fn of(name: &str) -> Self {
        let Algorithm::Spring(Variant { k, rounding }) = Algorithm::named(name) else {
            panic!("{name} is not SPRING");
        };
        let (nonce_len, last_block) = match k {
            64 => (0, u64::MAX),
            _ => (12, u32::MAX.into()),
        };
        let (block_bits, seekable) = match rounding {
            Rounding::Bch => (64, true),
            Rounding::Crt => (127, true),
            Rounding::Rs { p, .. } => (128 * p.ilog2() as usize, false),
            Rounding::RsPrf { .. } => panic!("{name} is not a keystream"),
        };
        Self {
            nonce_len,
            last_block,
            block_bits,
            seekable,
        }
    }

    /// About how many bytes so many blocks hold.
    pub fn bytes(&self, blocks: usize) -> usize {
        blocks * self.block_bits / 8
    }
}

/// SplitMix64, seeded by a label so that every run is the same.
pub struct Random(u64);

impl Random {
    pub fn new(label: impl Display) -> Self {
        let seed = hairspring_reference::expand("tests", label.to_string().as_bytes(), 8);
        Self(u64::from_le_bytes(seed.try_into().unwrap()))
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.word() % limit as u64) as usize
    }

    /// A length under `2^bits`, in which every order of magnitude is as likely.
    pub fn length(&mut self, bits: usize) -> usize {
        let limit = 1 << self.below(bits + 1);
        self.below(limit)
    }

    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.word() as u8).collect()
    }

    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.word() as u8)
    }

    pub fn expanded_key(&mut self, name: &str) -> Vec<u8> {
        self.bytes(hairspring_reference::expanded_key_len(name))
    }
}
