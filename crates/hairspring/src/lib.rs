//! Symmetric cryptography built on lattice problems instead of AES.
//!
//! **None of these algorithms is standardised, and this code has not been audited.** Only the GGM
//! family and `lae-mlwr` reduce to a lattice problem at the parameters in use; the security of the
//! SPRING family is heuristic.
//!
//! ```
//! use hairspring::LaeMlwr;
//! use hairspring::aead::{Aead, KeyInit};
//!
//! # let key = [7; 32];
//! // A key is 32 random bytes, as from `hairspring::generate_key()`.
//! let cipher = LaeMlwr::new(&key.into());
//! let nonce = (*b"never reused").into();
//! let sealed = cipher.encrypt(&nonce, b"attack at dawn".as_slice())?;
//! assert_eq!(cipher.decrypt(&nonce, sealed.as_slice())?, b"attack at dawn");
//! # Ok::<(), hairspring::aead::Error>(())
//! ```
//!
//! | to | by type, through the RustCrypto traits | by name, with errors that name their cause |
//! |---|---|---|
//! | encrypt and authenticate | [`LaeMlwr`], [`LaeRs`], [`Lae1`], [`Lae2`], [`Lae3`] | [`AnyAead`] |
//! | make keystream | [`GgmMlwr`], [`SpringRs128`], [`SpringCrt128`] and their kin | [`Keystream`] |
//! | evaluate a PRF | | [`Prf`] |
//! | make random numbers | [`SpringRng`] | |
//!
//! [`Algorithm`] lists the names, and [`hazmat`] has the parts. The fastest [`Backend`] is chosen
//! at run time. Without the default feature `std`, which adds key generation and the `file`
//! module, the crate needs only `alloc`.
//!
//! Unoptimised, the kernels are very slow and take up to 450 KiB of stack, so give
//! this crate `opt-level = 1` or more under `[profile.dev.package.hairspring]`.
#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod aeads;
mod algorithm;
mod backend;
mod bits;
mod error;
mod expand;
#[cfg(feature = "std")]
pub mod file;
mod ggm;
pub mod hazmat;
mod keystream;
mod prf;
mod secret;
mod spring;
mod z257;

pub use aeads::{AnyAead, Lae1, Lae2, Lae3, LaeMlwr, LaeRs, TagSize};
pub use algorithm::Algorithm;
pub use backend::Backend;
pub use error::{Argument, Error};
pub use keystream::{
    GgmLwr, GgmMlwr, Keystream, SpringBch64, SpringBch128, SpringCrt64, SpringCrt128, SpringRng,
    SpringRs64, SpringRs128,
};
pub use prf::Prf;
pub use {aead, cipher, rand_core, zeroize};

/// The length of every key, in bytes.
pub const KEY_LEN: usize = 32;
/// The length of a nonce in bytes, for the algorithms that take one.
pub const NONCE_LEN: usize = 12;
/// The length of a full authentication tag, in bytes.
pub const TAG_LEN: usize = 16;

/// The seed of the GGM matrices, unless the caller gives one.
const DEFAULT_SEED: [u8; 32] = [0; 32];

/// A new key from the system's random source.
#[cfg(feature = "std")]
pub fn generate_key() -> Result<zeroize::Zeroizing<[u8; KEY_LEN]>, Error> {
    use alloc::string::ToString;

    let mut key = zeroize::Zeroizing::new([0; KEY_LEN]);
    getrandom::fill(&mut *key).map_err(|error| Error::Random(error.to_string()))?;
    Ok(key)
}
