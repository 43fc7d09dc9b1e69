//! Keystreams.

use std::ffi::c_char;

use hairspring::cipher::StreamCipher;

use crate::buffer::{Buffer, input};
use crate::handle::{self, borrow_mut, create, free};
use crate::status::{Status, guard};

/// A keystream with its key and position, for one thread at a time. It does not authenticate.
pub struct Keystream(hairspring::Keystream);

/// Sets `*stream` to the start of the keystream `name`, such as "ggm-mlwr", under a 32-byte key.
///
/// The nonce is 12 bytes, or empty for the SPRING variants with a 64-bit input. A key and nonce must
/// encrypt only one message.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_new(
    stream: *mut *mut Keystream,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
    nonce: *const u8,
    nonce_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(stream, || {
            let (key, nonce) = (input(key, key_len)?, input(nonce, nonce_len)?);
            let stream = hairspring::Keystream::new(handle::name(name)?, key, nonce)?;
            Ok(Keystream(stream))
        })
    }
}

/// The same for a GGM keystream whose public matrix comes from a 32-byte seed, rather than from zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_new_with_matrix_seed(
    stream: *mut *mut Keystream,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
    nonce: *const u8,
    nonce_len: usize,
    seed: *const u8,
    seed_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(stream, || {
            let (key, nonce) = (input(key, key_len)?, input(nonce, nonce_len)?);
            let (name, seed) = (handle::name(name)?, input(seed, seed_len)?);
            let stream = hairspring::Keystream::with_matrix_seed(name, key, nonce, seed)?;
            Ok(Keystream(stream))
        })
    }
}

/// Wipes the key and frees the handle. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_free(stream: *mut Keystream) {
    // SAFETY: the contract.
    unsafe { free(stream) }
}

/// Writes the next `out_len` bytes of keystream to `out`.
///
/// If fewer are left, that is HAIRSPRING_ERROR_EXHAUSTED, and neither `out` nor the position changes.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_fill(
    stream: *mut Keystream,
    out: *mut u8,
    out_len: usize,
) -> Status {
    guard(|| {
        let out = Buffer::new(out, out_len)?;
        // SAFETY: the contract; it is the only buffer.
        Ok(unsafe { borrow_mut(stream)?.0.fill(out.bytes_mut()) }?)
    })
}

/// Writes `data` XOR the next `data_len` bytes of keystream to `out`, which may be in place.
/// It ends as `hairspring_keystream_fill` does.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_apply(
    stream: *mut Keystream,
    out: *mut u8,
    out_capacity: usize,
    data: *const u8,
    data_len: usize,
) -> Status {
    guard(|| {
        let (data, out) = (
            Buffer::new(data, data_len)?,
            Buffer::new(out, out_capacity)?,
        );
        // SAFETY: the contract; `with_output` checks the overlap.
        let (stream, buffer) = unsafe { (borrow_mut(stream)?, data.with_output(out)?) };
        let applied = stream.0.try_apply_keystream_inout(buffer);
        applied.or(Err(Status::HairspringErrorExhausted))
    })
}

/// Moves to byte `position`. SPRING-RS cannot, since its blocks vary in length: that is
/// HAIRSPRING_ERROR_UNSUPPORTED.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_seek(
    stream: *mut Keystream,
    position: u64,
) -> Status {
    // SAFETY: the contract.
    guard(|| Ok(unsafe { borrow_mut(stream) }?.0.seek_to(position.into())?))
}

/// Moves to the start of the keystream for `nonce`, without setting the key up again.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_keystream_restart(
    stream: *mut Keystream,
    nonce: *const u8,
    nonce_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| Ok(unsafe { borrow_mut(stream)?.0.restart(input(nonce, nonce_len)?) }?))
}
