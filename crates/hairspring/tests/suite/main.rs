//! The tests that every back end must pass, in one binary to save link time.
//!
//! They run on every back end that the processor has, or only on the one that `HAIRSPRING_BACKEND`
//! names. The known answers alone, which are quick enough under emulation:
//!
//! ```text
//! cargo test -p hairspring --test suite vectors::
//! ```

mod aeads;
mod algorithms;
mod bootstraps;
mod errors;
mod forgery;
mod ggm;
mod keys;
mod keystream_end;
mod keystreams;
mod prfs;
mod steps;
mod support;
mod typed;
mod vectors;
