//! Buffers as C passes them, and the checks that must come before they are Rust slices.

use std::ptr::NonNull;
use std::slice;

use hairspring::aead::inout::InOutBuf;

use crate::status::{Result, Status};

/// A range of addresses that is neither null nor too long for a slice.
#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    start: NonNull<u8>,
    pub(crate) len: usize,
}

impl Buffer {
    pub(crate) fn new(start: *const u8, len: usize) -> Result<Self> {
        let start = match NonNull::new(start.cast_mut()) {
            Some(start) => start,
            None if len == 0 => NonNull::dangling(),
            None => return Err(Status::HairspringErrorNull),
        };
        if isize::try_from(len).is_err() || start.addr().checked_add(len).is_none() {
            return Err(Status::HairspringErrorTooLong);
        }
        Ok(Self { start, len })
    }

    /// The first `len` bytes, and the rest.
    pub(crate) fn split(self, len: usize) -> Result<(Self, Self)> {
        let rest = self.len.checked_sub(len);
        let rest = rest.ok_or(Status::HairspringErrorShortBuffer)?;
        let middle = self.start.as_ptr().wrapping_add(len);
        Ok((Self { len, ..self }, Self::new(middle, rest)?))
    }

    pub(crate) fn first(self, len: usize) -> Result<Self> {
        Ok(self.split(len)?.0)
    }

    /// Refuses to share a byte with any of `others`.
    pub(crate) fn apart_from(self, others: &[Self]) -> Result<Self> {
        let end = |buffer: &Self| buffer.start.addr().get() + buffer.len;
        let overlaps =
            |other: &Self| self.start.max(other.start).addr().get() < end(&self).min(end(other));
        match others.iter().any(overlaps) {
            true => Err(Status::HairspringErrorOverlap),
            false => Ok(self),
        }
    }

    /// # Safety
    ///
    /// The bytes are readable, and nothing writes to them during `'a`.
    pub(crate) unsafe fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: `new` checked the pointer and the length, and the caller vouches for the rest.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }

    /// # Safety
    ///
    /// The bytes are writable, and nothing else uses them during `'a`.
    pub(crate) unsafe fn bytes_mut<'a>(self) -> &'a mut [u8] {
        // SAFETY: as in `bytes`.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }

    /// This as the input and the start of `output` as the output, in place or wholly apart.
    ///
    /// # Safety
    ///
    /// Those of `bytes` for this buffer and of `bytes_mut` for `output`, except that the two may
    /// overlap.
    pub(crate) unsafe fn with_output<'a>(self, output: Self) -> Result<InOutBuf<'a, 'a, u8>> {
        let output = output.first(self.len)?;
        if output.start != self.start {
            output.apart_from(&[self])?;
        }
        // SAFETY: the two are equal or disjoint, and the caller vouches for the rest.
        Ok(unsafe { InOutBuf::from_raw(self.start.as_ptr(), output.start.as_ptr(), self.len) })
    }
}

/// An input of a call that writes to no buffer.
///
/// # Safety
///
/// The contract.
pub(crate) unsafe fn input<'a>(start: *const u8, len: usize) -> Result<&'a [u8]> {
    // SAFETY: the contract.
    Ok(unsafe { Buffer::new(start, len)?.bytes() })
}
