//! Python's buffers as Rust slices, without copies: the binding's only `unsafe`.
//!
//! While a view is held, its exporter may not move, resize or free the memory. No exporter stops
//! another thread from writing to it, though. As with `hashlib` and `socket`, that is the caller's
//! mistake; it can garble the result, but the library takes no address or length from the content.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::ptr::{self, NonNull};
use std::slice;

use hairspring::aead::inout::InOutBuf;
use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::types::{PyBytes, PyMemoryView};
use pyo3::{ffi, prelude::*};

use crate::arguments::{Object, wrong_type};

/// An argument's bytes, in C order.
pub struct View<'py> {
    name: &'static str,
    /// Boxed, since it may point into itself.
    raw: Box<ffi::Py_buffer>,
    /// Keeps the view in a thread that holds the GIL, which releasing it needs.
    _attached: Python<'py>,
}

impl<'py> View<'py> {
    pub fn new(name: &'static str, object: &Object<'py>) -> PyResult<Self> {
        let view = Self::export(name, object)?;
        if view.is_contiguous(b'C') {
            Ok(view)
        } else if view.is_contiguous(b'F') {
            // Equal arrays give equal results, whatever their layout.
            Self::export(name, &PyMemoryView::from(object)?.call_method0("tobytes")?)
        } else {
            Err(PyValueError::new_err(format!("{name} must be contiguous")))
        }
    }

    pub fn optional(name: &'static str, object: Option<&Object<'py>>) -> PyResult<Option<Self>> {
        object.map(|object| Self::new(name, object)).transpose()
    }

    fn export(name: &'static str, object: &Object<'py>) -> PyResult<Self> {
        let (py, mut raw) = (object.py(), Box::new(ffi::Py_buffer::new()));
        // SAFETY: the GIL is held, and both pointers are valid.
        if unsafe { ffi::PyObject_GetBuffer(object.as_ptr(), &mut *raw, ffi::PyBUF_FULL_RO) } != 0 {
            let cause = PyErr::fetch(py);
            if cause.is_instance_of::<PyTypeError>(py) {
                return Err(wrong_type(name, "a bytes-like object", object));
            }
            let error = PyValueError::new_err(format!("{name} is unusable: {}", cause.value(py)));
            error.set_cause(py, Some(cause));
            return Err(error);
        }
        let view = Self {
            name,
            raw,
            _attached: py,
        };
        if view.holds_objects() {
            let message = format!("{name} must hold numbers or bytes, not Python objects");
            return Err(PyTypeError::new_err(message));
        }
        Ok(view)
    }

    /// Whether the bytes are addresses of objects: pointless to read, and fatal to overwrite.
    fn holds_objects(&self) -> bool {
        if self.raw.format.is_null() {
            return false;
        }
        // SAFETY: a format is a C string that lives as long as the view.
        let format = unsafe { CStr::from_ptr(self.raw.format) }.to_bytes();
        // The names of fields stand between colons.
        let mut types = format.split(|&byte| byte == b':').step_by(2);
        types.any(|codes| codes.contains(&b'O'))
    }

    fn is_contiguous(&self, order: u8) -> bool {
        // SAFETY: the view is valid.
        unsafe { ffi::PyBuffer_IsContiguous(&*self.raw, order as c_char) != 0 }
    }

    fn start(&self) -> *mut u8 {
        NonNull::new(self.raw.buf.cast())
            .unwrap_or(NonNull::dangling())
            .as_ptr()
    }

    pub fn len(&self) -> usize {
        self.raw.len as usize
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the view is contiguous and pins its memory, and `Output` refuses to alias it.
        unsafe { slice::from_raw_parts(self.start(), self.len()) }
    }

    /// Whether an array of several dimensions is made of rows, or groups of rows, of `len` bytes.
    pub fn has_rows_of(&self, len: usize) -> bool {
        if self.raw.ndim < 2 || self.raw.shape.is_null() {
            return true;
        }
        // SAFETY: a shape has `ndim` entries, and lives as long as the view.
        let shape = unsafe { slice::from_raw_parts(self.raw.shape, self.raw.ndim as usize) };
        let mut size = self.raw.itemsize;
        size as usize == len
            || shape[1..].iter().rev().any(|&count| {
                size = size.saturating_mul(count);
                size as usize == len
            })
    }

    pub fn array<const N: usize>(&self) -> PyResult<&[u8; N]> {
        let (name, len) = (self.name, self.len());
        let wrong = |_| PyValueError::new_err(format!("{name} must be {N} bytes, not {len}"));
        self.bytes().try_into().map_err(wrong)
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        // SAFETY: the view is valid and released once, and the GIL is held.
        unsafe { ffi::PyBuffer_Release(&mut *self.raw) }
    }
}

/// The bytes of an argument for which `None` means none.
pub fn or_empty<'a>(view: &'a Option<View<'_>>) -> &'a [u8] {
    view.as_ref().map_or(&[], View::bytes)
}

/// An argument that receives a result.
pub struct Output<'py>(View<'py>);

impl<'py> Output<'py> {
    pub fn new(name: &'static str, object: &Object<'py>) -> PyResult<Self> {
        let view = View::export(name, object)?;
        if view.raw.readonly != 0 {
            return Err(PyTypeError::new_err(format!(
                "{name} must be writable, as a bytearray is"
            )));
        }
        if !view.is_contiguous(b'C') {
            return Err(PyValueError::new_err(format!(
                "{name} must be contiguous, in C order"
            )));
        }
        Ok(Self(view))
    }

    /// All of it, for a call that has no other buffer.
    pub fn whole(&mut self) -> &mut [u8] {
        // SAFETY: the view is writable and contiguous, and pins its memory.
        unsafe { slice::from_raw_parts_mut(self.0.start(), self.0.len()) }
    }

    /// The first `len` bytes of `data` with the start of this as their output, then the next `extra`
    /// bytes of this, and the rest of `data`. `data` may start where this does. Any other overlap,
    /// with `data` or with the call's `other` arguments, is refused.
    pub fn receive<'a>(
        &'a mut self,
        data: &'a View<'_>,
        len: usize,
        extra: usize,
        other: &[Option<&View<'_>>],
    ) -> PyResult<(InOut<'a>, &'a mut [u8], &'a [u8])> {
        let (name, start, needed) = (self.0.name, self.0.start(), len + extra);
        if self.0.len() < needed {
            let message = format!(
                "{name} must hold at least {needed} bytes, not {}",
                self.0.len()
            );
            return Err(PyValueError::new_err(message));
        }
        let overlaps = |view: &&View<'_>| {
            let (ours, theirs) = (start.addr(), view.start().addr());
            ours.max(theirs) < (ours + needed).min(theirs + view.len())
        };
        let moved = Some(data).filter(|data| data.start() != start);
        if let Some(view) = other
            .iter()
            .copied()
            .chain([moved])
            .flatten()
            .find(overlaps)
        {
            let message = format!(
                "{name} overlaps {}; only the data may be in place, exactly",
                view.name
            );
            return Err(PyValueError::new_err(message));
        }
        Ok(match moved {
            Some(data) => {
                let (input, rest) = data.bytes().split_at(len);
                // SAFETY: the range is writable, pinned, and was checked to overlap no argument.
                let output = unsafe { slice::from_raw_parts_mut(start, needed) };
                let (output, extra) = output.split_at_mut(len);
                (InOut::Apart(input, output), extra, rest)
            }
            None => {
                let rest = data.len() - len;
                assert!(rest == 0 || extra == 0, "the two would alias");
                // SAFETY: the same, except for `data`, which is reached only through these slices.
                let (output, rest) = unsafe {
                    let rest = slice::from_raw_parts(data.start().add(len), rest);
                    (slice::from_raw_parts_mut(start, needed), rest)
                };
                let (output, extra) = output.split_at_mut(len);
                (InOut::InPlace(output), extra, rest)
            }
        })
    }
}

/// A new `bytes`, all of which `fill` must write without reading. Unlike `PyBytes::new_with`, this
/// does not zero it first: that pass over memory would hold the GIL and slow the faster ciphers.
pub fn new_bytes<'py>(
    py: Python<'py>,
    len: usize,
    fill: impl FnOnce(&mut [u8]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyBytes>> {
    let too_large = || PyMemoryError::new_err(format!("cannot allocate a result of {len} bytes"));
    let size = isize::try_from(len).map_err(|_| too_large())?;
    // SAFETY: the GIL is held, and the call returns a new reference or sets an exception.
    let bytes = unsafe {
        Bound::from_owned_ptr_or_err(py, ffi::PyBytes_FromStringAndSize(ptr::null(), size))
    };
    let bytes = bytes.map_err(|_| too_large())?.cast_into::<PyBytes>()?;
    // SAFETY: the object has `len` bytes, and nobody else sees it until they have been written.
    fill(unsafe { slice::from_raw_parts_mut(ffi::PyBytes_AsString(bytes.as_ptr()).cast(), len) })?;
    Ok(bytes)
}

/// An input and an output of one length. Unlike `InOutBuf`, it can be used without the GIL.
pub enum InOut<'a> {
    InPlace(&'a mut [u8]),
    Apart(&'a [u8], &'a mut [u8]),
}

impl<'a> From<InOut<'a>> for InOutBuf<'a, 'a, u8> {
    fn from(data: InOut<'a>) -> Self {
        match data {
            InOut::InPlace(data) => data.into(),
            InOut::Apart(input, output) => Self::new(input, output).expect("the lengths are equal"),
        }
    }
}
