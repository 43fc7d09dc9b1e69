//! Keystreams.

use std::sync::{Mutex, PoisonError};

use hairspring::Error;
use hairspring::cipher::StreamCipher;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;

use crate::algorithm::{Algorithm, describe, resolve};
use crate::arguments::{Object, integer};
use crate::buffer::{InOut, Output, View, new_bytes, or_empty};
use crate::detach_if_long;
use crate::errors::OrRaise;

pyo3::import_exception!(io, UnsupportedOperation);

/// A stream that threads take turns at, so that no two get the same bytes.
pub struct Shared<S>(Mutex<S>);

impl<S: Send> Shared<S> {
    pub fn new(stream: S) -> Self {
        Self(Mutex::new(stream))
    }

    /// Runs `work`, which handles `len` bytes, under the lock.
    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        len: usize,
        work: impl FnOnce(&mut S) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut guard = self
            .0
            .lock_py_attached(py)
            .unwrap_or_else(PoisonError::into_inner);
        let stream = &mut *guard;
        let result = detach_if_long(py, len, || work(stream));
        drop(guard);
        result.or_raise()
    }

    /// The next `size` bytes, as `fill` gives them.
    pub fn read<'py>(&self, size: &Object<'py>, fill: Step<S>) -> PyResult<Bound<'py, PyBytes>> {
        let (py, len) = (size.py(), integer("size", size)?);
        new_bytes(py, len, |out| {
            self.with(py, len, |stream| fill(stream, out))
        })
    }

    pub fn read_into(&self, buffer: &Object<'_>, fill: Step<S>) -> PyResult<usize> {
        let mut output = Output::new("buffer", buffer)?;
        let out = output.whole();
        self.with(buffer.py(), out.len(), |stream| {
            fill(stream, out).map(|()| out.len())
        })
    }
}

type Step<S> = fn(&mut S, &mut [u8]) -> Result<(), Error>;

/// The keystream of a SPRING or GGM algorithm under a 32-byte key. It does not authenticate.
///
/// The nonce is 12 bytes, or None for the SPRING variants with a 64-bit input. A key and nonce must
/// encrypt only one message. A GGM keystream takes a public 32-byte matrix_seed, which is zeros by
/// default. Going past the end raises KeystreamExhausted and leaves the position as it was.
/// Threads that share one object take turns.
#[pyclass(module = "hairspring", frozen)]
pub struct Keystream {
    algorithm: hairspring::Algorithm,
    pub stream: Shared<hairspring::Keystream>,
}

impl From<hairspring::Keystream> for Keystream {
    fn from(stream: hairspring::Keystream) -> Self {
        Self {
            algorithm: stream.algorithm(),
            stream: Shared::new(stream),
        }
    }
}

impl Keystream {
    fn xor(&self, py: Python<'_>, len: usize, data: InOut<'_>) -> PyResult<()> {
        self.stream.with(py, len, |stream| {
            stream
                .try_apply_keystream_inout(data.into())
                .or(Err(Error::KeystreamExhausted))
        })
    }
}

#[pymethods]
impl Keystream {
    #[new]
    #[pyo3(signature = (name, key, nonce=None, *, matrix_seed=None))]
    fn new(
        py: Python<'_>,
        name: &Object<'_>,
        key: &Object<'_>,
        nonce: Option<&Object<'_>>,
        matrix_seed: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let (key, nonce) = (View::new("key", key)?, View::optional("nonce", nonce)?);
        let seed = View::optional("matrix_seed", matrix_seed)?;
        let (name, key, nonce) = (resolve(name)?, key.bytes(), or_empty(&nonce));
        let seed = seed.as_ref().map(View::bytes);
        let stream = py.detach(|| match seed {
            Some(seed) => hairspring::Keystream::with_matrix_seed(name, key, nonce, seed),
            None => hairspring::Keystream::new(name, key, nonce),
        });
        stream.map(Self::from).or_raise()
    }

    /// The algorithm in use.
    #[getter]
    fn algorithm(&self) -> Algorithm {
        Algorithm(self.algorithm)
    }

    /// Return the next size bytes.
    fn read<'py>(&self, size: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.stream.read(size, hairspring::Keystream::fill)
    }

    /// Fill buffer with the next bytes, and return its length in bytes.
    fn readinto(&self, buffer: &Object<'_>) -> PyResult<usize> {
        self.stream.read_into(buffer, hairspring::Keystream::fill)
    }

    /// Return data XOR the next bytes.
    fn apply<'py>(&self, data: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let (py, data) = (data.py(), View::new("data", data)?);
        new_bytes(py, data.len(), |out| {
            self.xor(py, data.len(), InOut::Apart(data.bytes(), out))
        })
    }

    /// Like apply, but write to the start of buf, which may be data. Return the number of bytes.
    fn apply_into(&self, py: Python<'_>, data: &Object<'_>, buf: &Object<'_>) -> PyResult<usize> {
        let (data, mut output) = (View::new("data", data)?, Output::new("buf", buf)?);
        let (buffer, ..) = output.receive(&data, data.len(), 0, &[])?;
        self.xor(py, data.len(), buffer).map(|()| data.len())
    }

    /// Return whether seek works. It does not for SPRING-RS, whose blocks vary in length.
    fn seekable(&self) -> bool {
        self.algorithm.is_seekable()
    }

    /// Move to a byte offset from the start (os.SEEK_SET) or from here (os.SEEK_CUR), and return
    /// the new position.
    #[pyo3(signature = (offset, whence=None), text_signature = "($self, offset, whence=0)")]
    fn seek(
        &self,
        py: Python<'_>,
        offset: &Object<'_>,
        whence: Option<&Object<'_>>,
    ) -> PyResult<u128> {
        let relative = match whence.map_or(Ok(0_u64), |whence| integer("whence", whence))? {
            0 => false,
            1 => true,
            _ => {
                return Err(PyValueError::new_err(
                    "whence must be os.SEEK_SET or os.SEEK_CUR",
                ));
            }
        };
        let offset: i128 = integer("offset", offset)?;
        if !self.seekable() {
            let message = format!("{} cannot seek: its blocks vary in length", self.algorithm);
            return Err(UnsupportedOperation::new_err(message));
        }
        let position = self.stream.with(py, 0, |stream| {
            let base = if relative { stream.position() } else { 0 };
            let position = base.checked_add_signed(offset);
            position
                .map(|to| stream.seek_to(to).map(|()| to))
                .transpose()
        })?;
        position.ok_or_else(|| PyValueError::new_err("offset is before the start of the keystream"))
    }

    /// Return the offset of the next byte.
    fn tell(&self, py: Python<'_>) -> PyResult<u128> {
        self.stream.with(py, 0, |stream| Ok(stream.position()))
    }

    /// Move to the start of the keystream for nonce, without setting the key up again.
    #[pyo3(signature = (nonce=None))]
    fn restart(&self, py: Python<'_>, nonce: Option<&Object<'_>>) -> PyResult<()> {
        let nonce = View::optional("nonce", nonce)?;
        let nonce = or_empty(&nonce);
        self.stream.with(py, 0, |stream| stream.restart(nonce))
    }

    fn __repr__(&self) -> String {
        describe("Keystream", self.algorithm)
    }
}
