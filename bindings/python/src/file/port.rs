//! A Python file object behind Rust's I/O traits.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use hairspring::file::Error;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::buffer::View;
use crate::errors::OrRaise;

/// The exception with which a port has just failed.
///
/// It waits here instead of travelling in the library's error. The library keeps that error, and a
/// kept traceback would make a cycle that the garbage collector cannot see.
#[derive(Clone, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

impl Raised {
    fn replace(&self, error: Option<PyErr>) -> Option<PyErr> {
        std::mem::replace(
            &mut self.0.lock().unwrap_or_else(PoisonError::into_inner),
            error,
        )
    }

    /// Runs `work` without the GIL. If the port raised an exception meanwhile, so does this.
    pub fn run<T: Send, E: Into<Error> + Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> PyResult<T> {
        self.check(py.detach(work))
    }

    pub fn check<T>(&self, result: Result<T, impl Into<Error>>) -> PyResult<T> {
        match self.replace(None) {
            Some(error) => Err(error),
            None => result.map_err(Into::into).or_raise(),
        }
    }
}

/// A `hairspring._port.Port`, whose `write` takes all that it is given.
pub struct Port {
    object: Py<PyAny>,
    raised: Raised,
}

impl Port {
    pub fn new(object: Py<PyAny>) -> (Self, Raised) {
        let raised = Raised::default();
        (
            Self {
                object,
                raised: raised.clone(),
            },
            raised,
        )
    }

    fn call<T>(&self, method: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        let result = Python::try_attach(|py| method(self.object.bind(py)));
        let result = result.ok_or_else(|| io::Error::other("the interpreter is shutting down"))?;
        result.map_err(|error| {
            self.raised.replace(Some(error));
            io::Error::other("an earlier call failed in the underlying file")
        })
    }
}

impl Read for Port {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.call(|port| {
            let data = port.call_method1("read", (buffer.len(),))?;
            let data = View::new("what file.read() returns", &data)?;
            let space = buffer.get_mut(..data.len());
            let space = space.ok_or_else(|| PyOSError::new_err("file.read() returned too much"))?;
            space.copy_from_slice(data.bytes());
            Ok(data.len())
        })
    }
}

impl Write for Port {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        // A copy, since the file object may keep what it is given.
        self.call(|port| {
            port.call_method1("write", (PyBytes::new(port.py(), data),))
                .map(|_| data.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|port| port.call_method0("flush").map(drop))
    }
}

impl Seek for Port {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let arguments: (i128, u8) = match to {
            SeekFrom::Start(offset) => (offset.into(), 0),
            SeekFrom::Current(offset) => (offset.into(), 1),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        self.call(|port| port.call_method1("seek", arguments)?.extract())
    }
}
