//! The table of algorithms.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arguments::{Object, text};
use crate::errors::OrRaise;

/// An algorithm's name, with its sizes in bytes and what it can do.
///
/// Wherever an algorithm's name is taken, one of these is too.
#[pyclass(module = "hairspring", frozen, eq)]
#[derive(PartialEq)]
pub struct Algorithm(pub hairspring::Algorithm);

/// The full name of the algorithm that the argument `name` names or is.
pub fn resolve(name: &Object<'_>) -> PyResult<&'static str> {
    Ok(Algorithm::new(name)?.0.name())
}

/// The `repr` of an object of `class` that holds a key.
pub fn describe(class: &str, algorithm: hairspring::Algorithm) -> String {
    format!(
        "<hairspring.{class} {}>",
        algorithm.alias().unwrap_or(algorithm.name())
    )
}

#[pymethods]
impl Algorithm {
    #[new]
    fn new(name: &Object<'_>) -> PyResult<Self> {
        match name.cast::<Self>() {
            Ok(algorithm) => Ok(Self(algorithm.get().0)),
            Err(_) => text("name", name)?.parse().map(Self).or_raise(),
        }
    }

    /// The full name.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name()
    }

    /// The short name, for "ggm-mlwr" and "ggm-lwr", or None.
    #[getter]
    fn alias(&self) -> Option<&'static str> {
        self.0.alias()
    }

    /// Whether Aead takes it.
    #[getter]
    fn is_aead(&self) -> bool {
        self.0.is_aead()
    }

    /// Whether Prf takes it.
    #[getter]
    fn is_prf(&self) -> bool {
        self.0.is_prf()
    }

    /// Whether Keystream takes it.
    #[getter]
    fn is_keystream(&self) -> bool {
        self.0.is_keystream()
    }

    /// Whether it has a keystream that can be entered at any byte.
    #[getter]
    fn is_seekable(&self) -> bool {
        self.0.is_seekable()
    }

    /// The length of its nonce: 12, or 0 if it takes none.
    #[getter]
    fn nonce_length(&self) -> usize {
        self.0.nonce_len()
    }

    /// A PRF's input length, or None.
    #[getter]
    fn input_length(&self) -> Option<usize> {
        self.0.input_len()
    }

    /// A PRF's output length once padded with zero bits, or None.
    #[getter]
    fn output_length(&self) -> Option<usize> {
        self.0.output_len()
    }

    /// A PRF's output length in bits, or None.
    #[getter]
    fn output_bits(&self) -> Option<usize> {
        self.0.output_bits()
    }

    /// An AEAD's shortest tag, or None. The longest is 16.
    #[getter]
    fn min_tag_length(&self) -> Option<usize> {
        self.0.min_tag_len()
    }

    /// The length of its expanded key.
    #[getter]
    fn expanded_key_length(&self) -> usize {
        self.0.expanded_key_len()
    }

    /// What its security rests on, in a line for people to read.
    #[getter]
    fn standing(&self) -> &'static str {
        self.0.standing()
    }

    fn __str__(&self) -> &'static str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("hairspring.Algorithm('{}')", self.0)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.0.name().into_pyobject(py)?.hash()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&'static str,)) {
        (py.get_type::<Self>(), (self.0.name(),))
    }
}

/// Return every algorithm on offer.
#[pyfunction]
pub fn algorithms() -> Vec<Algorithm> {
    hairspring::Algorithm::all().map(Algorithm).collect()
}
