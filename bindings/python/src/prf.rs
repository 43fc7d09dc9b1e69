//! Pseudorandom functions.

use hairspring::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::algorithm::{Algorithm, describe, resolve};
use crate::arguments::Object;
use crate::buffer::{View, new_bytes};
use crate::detach_if_long;
use crate::errors::OrRaise;

/// A pseudorandom function under a 32-byte key, such as "ggm-mlwr" or "spring-crt-128".
///
/// A GGM PRF takes a public 32-byte matrix_seed, which is zeros by default. An algorithm's keystream
/// is its PRF at a run of inputs, so use a key for only one of the two. Threads may share one object.
#[pyclass(module = "hairspring", frozen)]
pub struct Prf(pub hairspring::Prf);

type Evaluation = fn(&hairspring::Prf, &[u8], &mut [u8]) -> Result<(), Error>;

impl Prf {
    fn run<'py>(
        &self,
        py: Python<'py>,
        evaluation: Evaluation,
        inputs: &[u8],
        count: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let len = count.saturating_mul(self.0.output_len());
        // One walk down a GGM tree is already a long call.
        let is_tree = self.0.algorithm().name().starts_with("ggm");
        let work = if is_tree { usize::MAX } else { len };
        new_bytes(py, len, |outputs| {
            detach_if_long(py, work, || evaluation(&self.0, inputs, outputs)).or_raise()
        })
    }
}

#[pymethods]
impl Prf {
    #[new]
    #[pyo3(signature = (name, key, *, matrix_seed=None))]
    fn new(
        py: Python<'_>,
        name: &Object<'_>,
        key: &Object<'_>,
        matrix_seed: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let (key, seed) = (
            View::new("key", key)?,
            View::optional("matrix_seed", matrix_seed)?,
        );
        let (name, key, seed) = (resolve(name)?, key.bytes(), seed.as_ref().map(View::bytes));
        let prf = py.detach(|| match seed {
            Some(seed) => hairspring::Prf::with_matrix_seed(name, key, seed),
            None => hairspring::Prf::new(name, key),
        });
        prf.map(Self).or_raise()
    }

    /// The algorithm in use.
    #[getter]
    fn algorithm(&self) -> Algorithm {
        Algorithm(self.0.algorithm())
    }

    /// The length of an input, in bytes.
    #[getter]
    fn input_length(&self) -> usize {
        self.0.input_len()
    }

    /// The length of an output, in bytes. Spare bits at its end are zero.
    #[getter]
    fn output_length(&self) -> usize {
        self.0.output_len()
    }

    /// Return the value at input, a big-endian number of input_length bytes.
    ///
    /// A GGM PRF treats the input as public: it picks rows of its matrix by it.
    fn evaluate<'py>(&self, input: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let view = View::new("input", input)?;
        self.run(input.py(), hairspring::Prf::evaluate, view.bytes(), 1)
    }

    /// Like evaluate, with no branch or address that depends on the input. Slower for a GGM PRF.
    fn evaluate_secret<'py>(&self, input: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let view = View::new("input", input)?;
        self.run(
            input.py(),
            hairspring::Prf::evaluate_secret,
            view.bytes(),
            1,
        )
    }

    /// Like evaluate, for inputs laid end to end or one to a row. Return the outputs end to end.
    fn evaluate_many<'py>(&self, inputs: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let (view, len) = (View::new("inputs", inputs)?, self.0.input_len());
        if !view.has_rows_of(len) {
            return Err(PyValueError::new_err(format!(
                "each row of inputs must be {len} bytes"
            )));
        }
        self.run(
            inputs.py(),
            hairspring::Prf::evaluate_many,
            view.bytes(),
            view.len() / len,
        )
    }

    fn __repr__(&self) -> String {
        describe("Prf", self.0.algorithm())
    }
}
