//! Key files and encrypted files. These names are private: the package wraps them in `io` classes,
//! which also keep two threads from calling at once.

mod port;

use std::io::{BufRead, Read, Seek, SeekFrom, Write};

use hairspring::file::{self, Key, Passphrase, Scheme};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::arguments::{Object, integer, text, wrong_type};
use crate::buffer::{Output, View};
use crate::detach_if_long;
use crate::errors::OrRaise;
use port::{Port, Raised};

fn to_key(key: &Object<'_>) -> PyResult<Key> {
    if key.is_instance_of::<PyString>() || key.hasattr("__fspath__")? {
        return Err(wrong_type("key", "32 bytes, as from read_key_file()", key));
    }
    Ok(Key::from_bytes(View::new("key", key)?.array()?))
}

/// Return the line that a key file holds.
#[pyfunction]
pub fn key_line<'py>(key: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
    Ok(PyBytes::new(key.py(), to_key(key)?.to_line().as_bytes()))
}

/// Return the key of a key file.
#[pyfunction]
pub fn read_key(py: Python<'_>, port: Py<PyAny>) -> PyResult<Bound<'_, PyBytes>> {
    let (port, raised) = Port::new(port);
    Ok(PyBytes::new(py, raised.check(Key::read(port))?.as_bytes()))
}

enum Lock {
    Key(Key),
    Passphrase(Passphrase),
}

/// A key or a passphrase, and the scheme for a new file: checked before any file is touched.
#[pyclass(module = "hairspring._native", frozen)]
pub struct Secret {
    lock: Lock,
    scheme: Scheme,
}

#[pymethods]
impl Secret {
    #[new]
    fn new(
        key: Option<&Object<'_>>,
        passphrase: Option<&Object<'_>>,
        scheme: &Object<'_>,
    ) -> PyResult<Self> {
        let lock = match (key, passphrase) {
            (Some(key), None) => Lock::Key(to_key(key)?),
            (None, Some(phrase)) => {
                Lock::Passphrase(Passphrase::new(text("passphrase", phrase)?).or_raise()?)
            }
            _ => {
                return Err(PyTypeError::new_err(
                    "give exactly one of key and passphrase",
                ));
            }
        };
        Ok(Self {
            lock,
            scheme: text("scheme", scheme)?.parse::<Scheme>().or_raise()?,
        })
    }
}

impl Secret {
    fn get(&self) -> file::Secret<'_> {
        match &self.lock {
            Lock::Key(key) => key.into(),
            Lock::Passphrase(passphrase) => passphrase.into(),
        }
    }
}

/// Encrypts into a port. Unless it is finished, what it wrote never decrypts.
#[pyclass(module = "hairspring._native")]
pub struct Encryptor {
    inner: Option<file::Encryptor<Port>>,
    raised: Raised,
}

fn finished() -> PyErr {
    PyValueError::new_err("I/O operation on closed file")
}

#[pymethods]
impl Encryptor {
    #[new]
    fn new(py: Python<'_>, port: Py<PyAny>, secret: &Secret) -> PyResult<Self> {
        let (port, raised) = Port::new(port);
        let inner = raised.run(py, || {
            file::Encryptor::new(port, secret.get(), secret.scheme)
        })?;
        Ok(Self {
            inner: Some(inner),
            raised,
        })
    }

    fn write(&mut self, py: Python<'_>, data: &Object<'_>) -> PyResult<usize> {
        let (inner, data) = (
            self.inner.as_mut().ok_or_else(finished)?,
            View::new("data", data)?,
        );
        let data = data.bytes();
        let written = detach_if_long(py, data.len(), || inner.write_all(data));
        self.raised.check(written).map(|()| data.len())
    }

    fn flush(&mut self) -> PyResult<()> {
        self.raised
            .check(self.inner.as_mut().ok_or_else(finished)?.flush())
    }

    fn finish(&mut self, py: Python<'_>) -> PyResult<()> {
        let inner = self.inner.take().ok_or_else(finished)?;
        self.raised.run(py, || inner.finish()).map(drop)
    }
}

/// Decrypts from a port.
#[pyclass(module = "hairspring._native")]
pub struct Decryptor {
    inner: file::Decryptor<Port>,
    raised: Raised,
}

#[pymethods]
impl Decryptor {
    #[new]
    fn new(py: Python<'_>, port: Py<PyAny>, secret: &Secret) -> PyResult<Self> {
        let (port, raised) = Port::new(port);
        let inner = raised.run(py, || file::Decryptor::new(port, secret.get()))?;
        Ok(Self { inner, raised })
    }

    fn readinto(&mut self, py: Python<'_>, buffer: &Object<'_>) -> PyResult<usize> {
        let mut output = Output::new("buffer", buffer)?;
        let out = output.whole();
        self.raised.run(py, || self.inner.read(out))
    }

    /// Return the rest of the current chunk, or the next one.
    fn read_chunk<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let chunk = PyBytes::new(py, self.raised.run(py, || self.inner.fill_buf())?);
        self.inner.consume(chunk.as_bytes().len());
        Ok(chunk)
    }

    fn tell(&mut self) -> PyResult<u64> {
        self.raised.check(self.inner.stream_position())
    }

    fn length(&mut self, py: Python<'_>) -> PyResult<u64> {
        self.raised.run(py, || {
            let position = self.inner.stream_position()?;
            let length = self.inner.seek(SeekFrom::End(0))?;
            self.inner.seek(SeekFrom::Start(position)).map(|_| length)
        })
    }

    fn seek(&mut self, py: Python<'_>, position: &Object<'_>) -> PyResult<u64> {
        let position = SeekFrom::Start(integer("the position to seek to", position)?);
        self.raised.run(py, || self.inner.seek(position))
    }
}
