//! What the checks of `docs/evidence.md` share. The checks themselves are this crate's examples,
//! which `scripts/` runs, and its test. Each has a faulty control that it must catch.

pub mod arena;
pub mod memcheck;

use hairspring::rand_core::{Rng, SeedableRng};
use hairspring::{Algorithm, SpringRng};

/// A generator that gives the same bytes in every run.
pub fn seeded(seed: u64) -> SpringRng {
    SpringRng::seed_from_u64(seed)
}

/// The next `len` bytes of `rng`.
pub fn random(rng: &mut SpringRng, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill_bytes(&mut bytes);
    bytes
}

/// A nonce of the length that `algorithm` takes.
pub fn nonce(algorithm: Algorithm) -> &'static [u8] {
    &b"public nonce"[..algorithm.nonce_len()]
}

/// The algorithm with this name, which must exist.
pub fn algorithm(name: &str) -> Algorithm {
    name.parse().expect("a known name")
}
