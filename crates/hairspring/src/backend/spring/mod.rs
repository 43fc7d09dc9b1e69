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

/// One step of a Gray counter, which is public: a unit joins the product or leaves it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Step {
    /// The bit of the input that changes.
    pub(crate) bit: u8,
    /// Its new value.
    pub(crate) selected: bool,
}

/// What SPRING-RS needs of a block, for any `P` and `D`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Symbols {
    /// The top four bits of each coefficient, in order, two to a byte.
    pub(crate) nibbles: [u8; 64],
    /// Bit `j` is set if coefficient `j` is 256. This is public.
    pub(crate) rejected: u128,
}
