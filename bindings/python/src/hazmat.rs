//! Expanded keys, bootstraps and GGM trees with any parameters.

use hairspring::hazmat;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::aead::Aead;
use crate::algorithm::resolve;
use crate::arguments::{Object, integer, wrong_type};
use crate::buffer::{View, new_bytes, or_empty};
use crate::errors::OrRaise;
use crate::keystream::{Keystream, Shared};
use crate::prf::Prf;

/// Return the expanded key that the algorithm derives from a 32-byte key.
#[pyfunction]
pub fn expand_key<'py>(name: &Object<'py>, key: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
    let key = View::new("key", key)?;
    let expanded = hazmat::expand_key(resolve(name)?, key.bytes()).or_raise()?;
    Ok(PyBytes::new(name.py(), &expanded))
}

/// Return the Prf under an expanded key, which must be uniformly random.
#[pyfunction]
pub fn prf(py: Python<'_>, name: &Object<'_>, expanded_key: &Object<'_>) -> PyResult<Prf> {
    let key = View::new("expanded_key", expanded_key)?;
    let (name, key) = (resolve(name)?, key.bytes());
    py.detach(|| hazmat::prf(name, key)).map(Prf).or_raise()
}

/// Return the Keystream under an expanded key, which must be uniformly random.
#[pyfunction]
#[pyo3(signature = (name, expanded_key, nonce=None))]
pub fn keystream(
    py: Python<'_>,
    name: &Object<'_>,
    expanded_key: &Object<'_>,
    nonce: Option<&Object<'_>>,
) -> PyResult<Keystream> {
    let (key, nonce) = (
        View::new("expanded_key", expanded_key)?,
        View::optional("nonce", nonce)?,
    );
    let (name, key, nonce) = (resolve(name)?, key.bytes(), or_empty(&nonce));
    py.detach(|| hazmat::keystream(name, key, nonce))
        .map(Keystream::from)
        .or_raise()
}

/// Return the Aead under an expanded key, which must be uniformly random.
#[pyfunction]
#[pyo3(
    signature = (name, expanded_key, *, tag_length=None),
    text_signature = "(name, expanded_key, *, tag_length=16)"
)]
pub fn aead(
    py: Python<'_>,
    name: &Object<'_>,
    expanded_key: &Object<'_>,
    tag_length: Option<&Object<'_>>,
) -> PyResult<Aead> {
    let key = View::new("expanded_key", expanded_key)?;
    let (name, key, tag_len) = (
        resolve(name)?,
        key.bytes(),
        crate::aead::tag_length(tag_length)?,
    );
    py.detach(|| hazmat::aead(name, key, tag_len))
        .map(Aead)
        .or_raise()
}

/// Move a Keystream to the first bit of a block.
///
/// If that bit does not start a byte of the keystream, what follows is shifted against it, and tell
/// rounds down. SPRING-RS cannot know its position, and counts from zero.
#[pyfunction]
pub fn seek_block(stream: &Object<'_>, block: &Object<'_>) -> PyResult<()> {
    let Ok(keystream) = stream.cast::<Keystream>() else {
        return Err(wrong_type("stream", "a Keystream", stream));
    };
    let block = integer("block", block)?;
    keystream
        .get()
        .stream
        .with(stream.py(), 0, |stream| hazmat::seek_block(stream, block))
}

/// Return the expanded key of a SPRING algorithm, grown from a 640-byte master key without SHAKE.
///
/// The name only sets the length, so a master key must serve one algorithm alone.
#[pyfunction]
pub fn chain_bootstrap<'py>(
    name: &Object<'py>,
    master_key: &Object<'py>,
) -> PyResult<Bound<'py, PyBytes>> {
    let master = View::new("master_key", master_key)?;
    let expanded = hazmat::chain_bootstrap(resolve(name)?, master.bytes()).or_raise()?;
    Ok(PyBytes::new(name.py(), &expanded))
}

/// A "spring-rs-64-pP-dD" keystream whose key is grown from a 384-byte master key by its own first
/// blocks. Those blocks are the key, so it cannot be exported or rewound.
#[pyclass(module = "hairspring.hazmat", frozen)]
pub struct CircularKeystream {
    name: &'static str,
    /// The counter at which the keystream starts.
    #[pyo3(get)]
    first_block: u64,
    stream: Shared<hazmat::CircularKeystream>,
}

#[pymethods]
impl CircularKeystream {
    #[new]
    fn new(name: &Object<'_>, master_key: &Object<'_>) -> PyResult<Self> {
        let (master, name) = (View::new("master_key", master_key)?, resolve(name)?);
        let stream = hazmat::CircularKeystream::new(name, master.bytes()).or_raise()?;
        Ok(Self {
            name,
            first_block: stream.first_block(),
            stream: Shared::new(stream),
        })
    }

    /// Return the next size bytes.
    fn read<'py>(&self, size: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        self.stream.read(size, hazmat::CircularKeystream::fill)
    }

    /// Fill buffer with the next bytes, and return its length in bytes.
    fn readinto(&self, buffer: &Object<'_>) -> PyResult<usize> {
        self.stream
            .read_into(buffer, hazmat::CircularKeystream::fill)
    }

    /// Return data XOR the next bytes.
    fn apply<'py>(&self, data: &Object<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let (py, view) = (data.py(), View::new("data", data)?);
        let data = view.bytes();
        new_bytes(py, data.len(), |out| {
            self.stream.with(py, data.len(), |stream| {
                out.copy_from_slice(data);
                stream.apply(out)
            })
        })
    }

    fn __repr__(&self) -> String {
        format!("<hairspring.hazmat.CircularKeystream {}>", self.name)
    }
}

/// The parameters of a GGM PRF. A valid set defines a function; it need not define a secure one.
///
/// The matrix has rows by rank polynomials modulo X^degree + 1 and 2^16, a secret's coefficients
/// have secret_bits bits, and each node of the tree has tree_width children.
#[pyclass(module = "hairspring.hazmat", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct GgmParameters(hazmat::GgmParameters);

#[pymethods]
impl GgmParameters {
    #[new]
    fn new(
        degree: &Object<'_>,
        rank: &Object<'_>,
        rows: &Object<'_>,
        secret_bits: &Object<'_>,
        tree_width: &Object<'_>,
    ) -> PyResult<Self> {
        let parameters = hazmat::GgmParameters::new(
            integer("degree", degree)?,
            integer("rank", rank)?,
            integer("rows", rows)?,
            integer("secret_bits", secret_bits)?,
            integer("tree_width", tree_width)?,
        );
        parameters.map(Self).or_raise()
    }

    /// The length of an expanded key, in bytes.
    #[getter]
    fn expanded_key_length(&self) -> usize {
        self.0.expanded_key_len()
    }

    /// The length of one output, in bits.
    #[getter]
    fn output_bits(&self) -> usize {
        self.0.output_bits()
    }

    fn __repr__(&self) -> String {
        format!("<hairspring.hazmat.GgmParameters {}>", self.0)
    }
}

/// The parameters, and the matrix seed or its default.
fn tree(
    parameters: &Object<'_>,
    seed: Option<&Object<'_>>,
) -> PyResult<(hazmat::GgmParameters, [u8; 32])> {
    let Ok(checked) = parameters.cast::<GgmParameters>() else {
        return Err(wrong_type("parameters", "a GgmParameters", parameters));
    };
    let seed = View::optional("matrix_seed", seed)?;
    Ok((
        checked.get().0,
        seed.map_or(Ok([0; 32]), |seed| seed.array().copied())?,
    ))
}

/// Return a GGM Prf with any parameters, under an expanded key.
#[pyfunction]
#[pyo3(signature = (parameters, expanded_key, *, matrix_seed=None))]
pub fn ggm_prf(
    py: Python<'_>,
    parameters: &Object<'_>,
    expanded_key: &Object<'_>,
    matrix_seed: Option<&Object<'_>>,
) -> PyResult<Prf> {
    let (parameters, seed) = tree(parameters, matrix_seed)?;
    let key = View::new("expanded_key", expanded_key)?;
    let key = key.bytes();
    py.detach(|| hazmat::ggm_prf(parameters, &seed, key))
        .map(Prf)
        .or_raise()
}

/// Return the Keystream of ggm_prf.
#[pyfunction]
#[pyo3(signature = (parameters, expanded_key, nonce, *, matrix_seed=None))]
pub fn ggm_keystream(
    py: Python<'_>,
    parameters: &Object<'_>,
    expanded_key: &Object<'_>,
    nonce: &Object<'_>,
    matrix_seed: Option<&Object<'_>>,
) -> PyResult<Keystream> {
    let (parameters, seed) = tree(parameters, matrix_seed)?;
    let (key, nonce) = (
        View::new("expanded_key", expanded_key)?,
        View::new("nonce", nonce)?,
    );
    let (key, nonce) = (key.bytes(), nonce.bytes());
    let stream = py.detach(|| hazmat::ggm_keystream(parameters, &seed, key, nonce));
    stream.map(Keystream::from).or_raise()
}
