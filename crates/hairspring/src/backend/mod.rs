//! The kernels, and the choice between them. This is the only `unsafe` code in the library.
#![allow(unsafe_code)]

mod cpu;
pub(crate) mod ggm;

pub use cpu::Backend;
pub(crate) use cpu::Cpu;
