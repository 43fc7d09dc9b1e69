//! Pseudorandom functions.

use std::ffi::c_char;

use crate::buffer::{self, Buffer};
use crate::handle::{self, borrow, create, free};
use crate::status::{Result, Status, guard};

/// A pseudorandom function with its key. Threads may share one.
pub struct Prf(hairspring::Prf);

type Evaluation =
    fn(&hairspring::Prf, &[u8], &mut [u8]) -> std::result::Result<(), hairspring::Error>;

impl Prf {
    /// Runs `evaluation`, which gives `count` outputs.
    ///
    /// # Safety
    ///
    /// The contract, with `out` writable.
    unsafe fn run(
        &self,
        evaluation: Evaluation,
        count: usize,
        input: Buffer,
        out: Buffer,
    ) -> Result {
        let len = count.checked_mul(self.0.output_len());
        let out = out.first(len.ok_or(Status::HairspringErrorTooLong)?)?;
        let out = out.apart_from(&[input])?;
        // SAFETY: the contract, and the two do not overlap.
        Ok(unsafe { evaluation(&self.0, input.bytes(), out.bytes_mut()) }?)
    }
}

/// Sets `*prf` to the PRF `name`, such as "ggm-mlwr" or "spring-crt-128", under a 32-byte key.
///
/// An algorithm's keystream is its PRF at a run of inputs, so use a key for only one of the two.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_new(
    prf: *mut *mut Prf,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(prf, || {
            let (name, key) = (handle::name(name)?, buffer::input(key, key_len)?);
            Ok(Prf(hairspring::Prf::new(name, key)?))
        })
    }
}

/// The same for a GGM PRF whose public matrix comes from a 32-byte seed, rather than from zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_new_with_matrix_seed(
    prf: *mut *mut Prf,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
    seed: *const u8,
    seed_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(prf, || {
            let (name, key) = (handle::name(name)?, buffer::input(key, key_len)?);
            let seed = buffer::input(seed, seed_len)?;
            Ok(Prf(hairspring::Prf::with_matrix_seed(name, key, seed)?))
        })
    }
}

/// Wipes the key and frees the handle. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_free(prf: *mut Prf) {
    // SAFETY: the contract.
    unsafe { free(prf) }
}

/// The length of an input, or 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_input_len(prf: *const Prf) -> usize {
    // SAFETY: the contract.
    unsafe { borrow(prf) }.map_or(0, |prf| prf.0.input_len())
}

/// The length of an output, or 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_output_len(prf: *const Prf) -> usize {
    // SAFETY: the contract.
    unsafe { borrow(prf) }.map_or(0, |prf| prf.0.output_len())
}

/// The bits in an output, or 0 for NULL. Spare bits at the end of its last byte are zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_output_bits(prf: *const Prf) -> usize {
    // SAFETY: the contract.
    let prf = unsafe { borrow(prf) }.ok();
    prf.and_then(|prf| prf.0.algorithm().output_bits())
        .unwrap_or(0)
}

/// Writes the value at `input` to `out`. A GGM PRF treats the input as public.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_evaluate(
    prf: *const Prf,
    out: *mut u8,
    out_capacity: usize,
    input: *const u8,
    input_len: usize,
) -> Status {
    guard(|| {
        let (input, out) = (
            Buffer::new(input, input_len)?,
            Buffer::new(out, out_capacity)?,
        );
        // SAFETY: the contract.
        unsafe { borrow(prf)?.run(hairspring::Prf::evaluate, 1, input, out) }
    })
}

/// The same value, with no branch or address that depends on the input. Slower for a GGM PRF.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_evaluate_secret(
    prf: *const Prf,
    out: *mut u8,
    out_capacity: usize,
    input: *const u8,
    input_len: usize,
) -> Status {
    guard(|| {
        let (input, out) = (
            Buffer::new(input, input_len)?,
            Buffer::new(out, out_capacity)?,
        );
        // SAFETY: the contract.
        unsafe { borrow(prf)?.run(hairspring::Prf::evaluate_secret, 1, input, out) }
    })
}

/// `hairspring_prf_evaluate` for inputs laid end to end, `inputs_len` bytes in all. The outputs are
/// laid end to end too.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_prf_evaluate_many(
    prf: *const Prf,
    out: *mut u8,
    out_capacity: usize,
    inputs: *const u8,
    inputs_len: usize,
) -> Status {
    guard(|| {
        let (inputs, out) = (
            Buffer::new(inputs, inputs_len)?,
            Buffer::new(out, out_capacity)?,
        );
        // SAFETY: the contract.
        unsafe {
            let prf = borrow(prf)?;
            let count = inputs.len / prf.0.input_len();
            prf.run(hairspring::Prf::evaluate_many, count, inputs, out)
        }
    })
}
