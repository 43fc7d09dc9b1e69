//! Symmetric cryptography built on lattice problems instead of AES.
#![no_std]
#![allow(dead_code, unused_imports)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod backend;
mod error;
mod expand;
mod ggm;

pub use backend::Backend;
pub use error::{Argument, Error};
pub use {aead, cipher, rand_core};

/// The length of every key, in bytes.
pub const KEY_LEN: usize = 32;
/// The length of a nonce in bytes, for the algorithms that take one.
pub const NONCE_LEN: usize = 12;
/// The length of a full authentication tag, in bytes.
pub const TAG_LEN: usize = 16;
