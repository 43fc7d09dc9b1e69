//! Pointers to single things: handles, names and results.

use std::ffi::{CStr, c_char};
use std::ptr;

use crate::library::select_backend;
use crate::status::{Result, Status, guard};

/// # Safety
///
/// The contract.
pub(crate) unsafe fn name<'a>(name: *const c_char) -> Result<&'a str> {
    if name.is_null() {
        return Err(Status::HairspringErrorNull);
    }
    // SAFETY: it is not null, so by the contract it is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_str();
    name.or(Err(Status::HairspringErrorUnknownAlgorithm))
}

/// Stores what `make` gives in `*place`, or `fallback` if it fails.
///
/// # Safety
///
/// The contract.
pub(crate) unsafe fn answer<T>(
    place: *mut T,
    fallback: T,
    make: impl FnOnce() -> Result<T>,
) -> Status {
    if place.is_null() {
        return Status::HairspringErrorNull;
    }
    let mut value = fallback;
    let status = guard(|| make().map(|made| value = made));
    // SAFETY: it is not null, so by the contract it is writable; `make`'s borrows have ended.
    unsafe { place.write(value) };
    status
}

/// # Safety
///
/// The contract.
pub(crate) unsafe fn create<T>(handle: *mut *mut T, make: impl FnOnce() -> Result<T>) -> Status {
    let boxed = || {
        select_backend()?;
        Ok(Box::into_raw(Box::new(make()?)))
    };
    // SAFETY: the contract.
    unsafe { answer(handle, ptr::null_mut(), boxed) }
}

/// # Safety
///
/// The contract.
pub(crate) unsafe fn borrow<'a, T>(handle: *const T) -> Result<&'a T> {
    // SAFETY: the contract.
    unsafe { handle.as_ref() }.ok_or(Status::HairspringErrorNull)
}

/// # Safety
///
/// The contract, and no other thread is using the handle.
pub(crate) unsafe fn borrow_mut<'a, T>(handle: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller's promise.
    unsafe { handle.as_mut() }.ok_or(Status::HairspringErrorNull)
}

/// # Safety
///
/// The contract, and the handle is never used again.
pub(crate) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        guard(|| {
            // SAFETY: it came from `create`, and the caller gives it up.
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}
