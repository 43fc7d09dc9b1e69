//! Parts for researchers. **Each can be used in a way that gives no security.**
//!
//! - Keys without SHAKE: an expanded key supplied directly ([`prf`], [`keystream`], [`aead()`]), or
//!   grown by SPRING itself ([`chain_bootstrap`], [`CircularKeystream`]). Every string of the right
//!   length is accepted, but only a uniformly random one is safe: all zeros encrypt nothing.
//! - SPRING's steps, for protocols that compute it in shares: [`RqUnit`], [`R2Unit`],
//!   [`transform`], [`inverse_transform`], [`round_bch`], [`bch_code`], [`round_crt`] and
//!   [`round_rs`]. They are constant time, apart from refusals and rejections, but not tuned.
//! - GGM trees with any [`GgmParameters`].
//!
//! A SPRING expanded key is the units `a, s_0, s_1, …`. Each is 128 bytes for
//! [`RqUnit::from_logs`], followed in SPRING-CRT by 64 for [`R2Unit::from_exponents`].

mod bootstrap;
mod r2;
mod rounding;
mod rq;

use alloc::vec::Vec;

use zeroize::Zeroizing;

pub use crate::ggm::Parameters as GgmParameters;
pub use bootstrap::{CircularKeystream, chain_bootstrap};
pub use r2::R2Unit;
pub use rounding::{bch_code, round_bch, round_crt, round_rs};
pub use rq::{RqUnit, inverse_transform, transform};

use crate::{Algorithm, AnyAead, Argument, DEFAULT_SEED, Error, Keystream, Prf};

/// The expanded key that the algorithm `name` derives from a 32-byte key.
pub fn expand_key(name: &str, key: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    name.parse::<Algorithm>()?.expand_key(key)
}

/// The PRF `name` under an expanded key.
pub fn prf(name: &str, expanded_key: &[u8]) -> Result<Prf, Error> {
    Prf::from_expanded(name.parse()?, &DEFAULT_SEED, expanded_key)
}

/// The keystream `name` under an expanded key.
///
/// A contrived SPRING-RS key can give 64 empty blocks in a row, which end its keystream without
/// warning. The read that meets them fails and keeps its position, and data XORed in place is
/// restored, but a buffer that was being overwritten loses its old content: `fill` leaves zeros.
pub fn keystream(name: &str, expanded_key: &[u8], nonce: &[u8]) -> Result<Keystream, Error> {
    Keystream::from_expanded(name.parse()?, &DEFAULT_SEED, expanded_key, nonce)
}

/// The authenticated cipher `name` under an expanded key, with tags of `tag_len` bytes.
pub fn aead(name: &str, expanded_key: &[u8], tag_len: usize) -> Result<AnyAead, Error> {
    AnyAead::from_expanded(name.parse()?, expanded_key, tag_len)
}

/// Moves `stream` to the first bit of block `block`.
///
/// If that bit does not start a byte of the keystream, what follows is shifted against it, and
/// [`Keystream::position`] rounds down. SPRING-RS cannot know its position, and counts from zero.
pub fn seek_block(stream: &mut Keystream, block: u64) -> Result<(), Error> {
    stream.seek_block(block)
}

/// A GGM PRF with any parameters, the matrix of a 32-byte `seed`, and an expanded key.
pub fn ggm_prf(parameters: GgmParameters, seed: &[u8], expanded_key: &[u8]) -> Result<Prf, Error> {
    Prf::from_expanded(
        Algorithm::ggm(parameters),
        Argument::Seed.array(seed)?,
        expanded_key,
    )
}

/// The keystream of [`ggm_prf`].
pub fn ggm_keystream(
    parameters: GgmParameters,
    seed: &[u8],
    expanded_key: &[u8],
    nonce: &[u8],
) -> Result<Keystream, Error> {
    Keystream::from_expanded(
        Algorithm::ggm(parameters),
        Argument::Seed.array(seed)?,
        expanded_key,
        nonce,
    )
}
