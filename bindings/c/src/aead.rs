//! Authenticated encryption.

use std::ffi::c_char;

use hairspring::{AnyAead, TAG_LEN};

use crate::buffer::{Buffer, input};
use crate::handle::{self, answer, borrow, create, free};
use crate::status::{Result, Status, guard};

/// An authenticated cipher with its key. Threads may share one.
pub struct Aead(AnyAead);

/// The buffers of one call.
struct Message {
    output: Buffer,
    input: Buffer,
    tag: Buffer,
    nonce: Buffer,
    associated: Buffer,
}

impl Message {
    /// # Safety
    ///
    /// The contract, with `output` and `tag` writable.
    unsafe fn encrypt(self, aead: &AnyAead) -> Result {
        let Self {
            input,
            nonce,
            associated,
            ..
        } = self;
        let output = self
            .output
            .first(input.len)?
            .apart_from(&[nonce, associated])?;
        let tag = self.tag.apart_from(&[output, input, nonce, associated])?;
        // SAFETY: the contract; what is written overlaps nothing, as checked here and in `with_output`.
        unsafe {
            let buffer = input.with_output(output)?;
            Ok(aead.seal_detached(nonce.bytes(), associated.bytes(), buffer, tag.bytes_mut())?)
        }
    }

    /// # Safety
    ///
    /// The contract, with `output` writable.
    unsafe fn decrypt(self, aead: &AnyAead) -> Result {
        let Self {
            input,
            tag,
            nonce,
            associated,
            ..
        } = self;
        let output = self
            .output
            .first(input.len)?
            .apart_from(&[tag, nonce, associated])?;
        // SAFETY: the contract; what is written overlaps nothing, as checked here and in `with_output`.
        unsafe {
            let buffer = input.with_output(output)?;
            Ok(aead.open_detached(nonce.bytes(), associated.bytes(), buffer, tag.bytes())?)
        }
    }
}

/// Sets `*aead` to the scheme `name` under a 32-byte key, with 16-byte tags.
/// The schemes are "lae-mlwr", "lae-rs", "lae1", "lae2" and "lae3".
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_new(
    aead: *mut *mut Aead,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe { hairspring_aead_new_with_tag_len(aead, name, key, key_len, TAG_LEN) }
}

/// The same, with tags of `tag_len` bytes. "lae1", "lae2" and "lae3" allow 12 to 16.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_new_with_tag_len(
    aead: *mut *mut Aead,
    name: *const c_char,
    key: *const u8,
    key_len: usize,
    tag_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        create(aead, || {
            let (name, key) = (handle::name(name)?, input(key, key_len)?);
            Ok(Aead(AnyAead::with_tag_len(name, key, tag_len)?))
        })
    }
}

/// Wipes the key and frees the handle. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_free(aead: *mut Aead) {
    // SAFETY: the contract.
    unsafe { free(aead) }
}

/// The length of this handle's tags, or 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_tag_len(aead: *const Aead) -> usize {
    // SAFETY: the contract.
    unsafe { borrow(aead) }.map_or(0, |aead| aead.0.tag_len())
}

/// Writes the ciphertext and then the tag to `out`, which may be in place, and their length to
/// `*out_len`. That is `plaintext_len` plus the tag's length, or 0 after an error.
///
/// The nonce is 12 bytes. Never use one twice with a key: that exposes plaintext and allows forgery.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_encrypt(
    aead: *const Aead,
    out: *mut u8,
    out_capacity: usize,
    out_len: *mut usize,
    nonce: *const u8,
    nonce_len: usize,
    plaintext: *const u8,
    plaintext_len: usize,
    associated: *const u8,
    associated_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        answer(out_len, 0, || {
            let Aead(aead) = borrow(aead)?;
            let input = Buffer::new(plaintext, plaintext_len)?;
            let (output, rest) = Buffer::new(out, out_capacity)?.split(input.len)?;
            let message = Message {
                output,
                input,
                tag: rest.first(aead.tag_len())?,
                nonce: Buffer::new(nonce, nonce_len)?,
                associated: Buffer::new(associated, associated_len)?,
            };
            message.encrypt(aead)?;
            Ok(input.len + aead.tag_len())
        })
    }
}

/// Checks what `hairspring_aead_encrypt` wrote. Writes the plaintext to `out`, which may be in
/// place, and its length to `*out_len`. That is `sealed_len` less the tag's length, or 0 after an
/// error.
///
/// A forgery, or a message shorter than a tag, is HAIRSPRING_ERROR_INVALID_TAG. `out` then holds no
/// plaintext: "lae1" and "lae3" put zeros where it would be, and the others leave `out` as it was.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_decrypt(
    aead: *const Aead,
    out: *mut u8,
    out_capacity: usize,
    out_len: *mut usize,
    nonce: *const u8,
    nonce_len: usize,
    sealed: *const u8,
    sealed_len: usize,
    associated: *const u8,
    associated_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        answer(out_len, 0, || {
            let Aead(aead) = borrow(aead)?;
            let sealed = Buffer::new(sealed, sealed_len)?;
            let len = sealed.len.checked_sub(aead.tag_len());
            let (input, tag) = sealed.split(len.ok_or(Status::HairspringErrorInvalidTag)?)?;
            let message = Message {
                output: Buffer::new(out, out_capacity)?,
                input,
                tag,
                nonce: Buffer::new(nonce, nonce_len)?,
                associated: Buffer::new(associated, associated_len)?,
            };
            message.decrypt(aead)?;
            Ok(input.len)
        })
    }
}

/// Like `hairspring_aead_encrypt`, but writes `plaintext_len` bytes to `out` and the tag to `tag`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_encrypt_detached(
    aead: *const Aead,
    out: *mut u8,
    out_capacity: usize,
    tag: *mut u8,
    tag_len: usize,
    nonce: *const u8,
    nonce_len: usize,
    plaintext: *const u8,
    plaintext_len: usize,
    associated: *const u8,
    associated_len: usize,
) -> Status {
    guard(|| {
        let message = Message {
            output: Buffer::new(out, out_capacity)?,
            input: Buffer::new(plaintext, plaintext_len)?,
            tag: Buffer::new(tag, tag_len)?,
            nonce: Buffer::new(nonce, nonce_len)?,
            associated: Buffer::new(associated, associated_len)?,
        };
        // SAFETY: the contract.
        unsafe { message.encrypt(&borrow(aead)?.0) }
    })
}

/// Like `hairspring_aead_decrypt`, with the tag apart. Writes `ciphertext_len` bytes to `out`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_aead_decrypt_detached(
    aead: *const Aead,
    out: *mut u8,
    out_capacity: usize,
    tag: *const u8,
    tag_len: usize,
    nonce: *const u8,
    nonce_len: usize,
    ciphertext: *const u8,
    ciphertext_len: usize,
    associated: *const u8,
    associated_len: usize,
) -> Status {
    guard(|| {
        let message = Message {
            output: Buffer::new(out, out_capacity)?,
            input: Buffer::new(ciphertext, ciphertext_len)?,
            tag: Buffer::new(tag, tag_len)?,
            nonce: Buffer::new(nonce, nonce_len)?,
            associated: Buffer::new(associated, associated_len)?,
        };
        // SAFETY: the contract.
        unsafe { message.decrypt(&borrow(aead)?.0) }
    })
}
