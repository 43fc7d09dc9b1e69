//! Hairspring's C interface. The comments on public items become those of `hairspring.h`.
//!
//! # Safety
//!
//! Every function has the same contract, which the safety comments call "the contract": a pointer
//! is null, or valid for its type and the length that goes with it; a handle came from its
//! constructor and has not been freed; and no other thread writes to an argument during the call.
#![allow(unsafe_code, clippy::missing_safety_doc)]

#[cfg(panic = "abort")]
compile_error!("the C interface turns panics into an error code, which needs panic = \"unwind\"");

mod aead;
mod buffer;
mod handle;
mod keystream;
mod library;
mod prf;
mod status;
