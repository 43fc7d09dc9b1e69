//! The kernels, and the choice between them. This is the only `unsafe` code in the library.
//!
//! Kernels are written once, over the vector traits of [`lanes`] and [`carryless`]. A back end
//! implements those traits, and a [`Cpu`] picks one at run time.
#![allow(unsafe_code)]

mod carryless;
mod cpu;
pub(crate) mod declassify;
pub(crate) mod ggm;
mod lanes;
mod macros;
pub(crate) mod polyval;
pub(crate) mod spring;
#[cfg(test)]
mod tests;
mod xor;

pub(crate) use carryless::Block;
pub use cpu::Backend;
pub(crate) use cpu::Cpu;
pub(crate) use xor::xor;
