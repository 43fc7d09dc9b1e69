//! `hairspring._native`, from which the Python package takes its names. The comments on classes,
//! methods and functions are their docstrings.
//!
//! Arguments arrive as plain objects and are converted here, so that every error names its argument.

mod aead;
mod algorithm;
mod arguments;
mod buffer;
mod errors;
mod file;
mod hazmat;
mod keystream;
mod prf;
mod ring;

use std::env;

use hairspring::Backend;
use pyo3::exceptions::PyValueError;
use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use errors::OrRaise;

/// Runs `work` on `len` bytes, with the GIL released if they are many. For a short call, winning
/// the GIL back from a busy thread would take far longer than the work.
fn detach_if_long<T: Ungil>(py: Python<'_>, len: usize, work: impl FnOnce() -> T + Ungil) -> T {
    if len >= 8192 { py.detach(work) } else { work() }
}

/// Return a new 32-byte key from the system's random source.
#[pyfunction]
fn generate_key(py: Python<'_>) -> PyResult<Bound<'_, PyBytes>> {
    Ok(PyBytes::new(py, &*hairspring::generate_key().or_raise()?))
}

/// Return the name of the back end in use, such as "avx2".
///
/// It is the fastest that the processor can run, unless the environment variable
/// HAIRSPRING_BACKEND named another when the package was imported.
#[pyfunction]
fn backend() -> &'static str {
    Backend::active().name()
}

fn select_backend() -> PyResult<()> {
    const VARIABLE: &str = "HAIRSPRING_BACKEND";
    let Some(name) = env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(());
    };
    let selected = name.to_string_lossy().parse().and_then(Backend::select);
    // Not ImportError, which callers take to mean that the package is absent.
    selected.map_err(|error| PyValueError::new_err(format!("{VARIABLE}: {error}")))
}

/// The compiled part of Hairspring. Import its names from `hairspring` and `hairspring.hazmat`.
#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        aead::Aead,
        algorithm::{Algorithm, algorithms},
        backend,
        errors::{InvalidFile, InvalidTag, KeystreamExhausted, WrongSecret},
        file::{Decryptor, Encryptor, Secret, key_line, read_key},
        generate_key,
        hazmat::{
            CircularKeystream, GgmParameters, aead, chain_bootstrap, expand_key, ggm_keystream,
            ggm_prf, keystream, prf, seek_block,
        },
        keystream::Keystream,
        prf::Prf,
        ring::{
            R2Unit, RqUnit, bch_code, inverse_transform, round_bch, round_crt, round_rs, transform,
        },
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::select_backend()?;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("DEFAULT_SCHEME", hairspring::file::Scheme::default().name())
    }
}
