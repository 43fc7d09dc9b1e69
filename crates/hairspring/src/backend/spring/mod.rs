//! The SPRING kernels: from logarithms in `Rq` to rounded bits.
//!
//! One transform ([`transform`]) runs in three layouts:
//!
//! | layout | a vector holds | used for |
//! |---|---|---|
//! | [`narrow`] | eight coefficients of one block in each group | single blocks, short messages |
//! | [`wide`] | one coefficient of consecutive counters | long keystreams |
//! | [`sliced`] | one coefficient of unrelated secret inputs | LAE3, batches of PRF calls |

mod constants;
pub(crate) mod finish;
pub(crate) mod narrow;
pub(crate) mod r2;
pub(crate) mod sliced;
pub(crate) mod subset;
mod transform;
pub(crate) mod wide;
mod wide_rs;

use bytemuck::{Pod, Zeroable};

pub(crate) use constants::prepare;

/// A unit of `Rq`, as the logarithms of its 128 values.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Logs(pub(crate) [u8; 128]);

/// A unit of `R2`, as the exponents of its 64 generators.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Exponents(pub(crate) [u8; 64]);
