//! SPRING's steps: the two rings, the transform and the roundings.

use hairspring::hazmat;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::arguments::{Object, index, integer, wrong_type};
use crate::buffer::View;
use crate::errors::OrRaise;

/// Any 128 integers, modulo 257.
fn residues(name: &str, object: &Object<'_>) -> PyResult<[u16; 128]> {
    let items = object
        .try_iter()
        .map_err(|_| wrong_type(name, "128 integers", object))?;
    let each = format!("each of {name}");
    let residue = |item: PyResult<Object<'_>>| index(&each, &item?)?.rem(257)?.extract();
    // One too many is enough to refuse, and the iterable may be endless.
    let residues: Vec<u16> = items.take(129).map(residue).collect::<PyResult<_>>()?;
    let wrong = |_| PyValueError::new_err(format!("{name} must be exactly 128 integers"));
    residues.try_into().map_err(wrong)
}

/// Without this, the oldest protocols would write a pickle that cannot be loaded.
fn refuse_to_pickle() -> PyResult<()> {
    Err(PyTypeError::new_err(
        "cannot pickle a unit, which may be part of a key",
    ))
}

/// An invertible element of Rq = Z_257[X]/(X^128 + 1). Units multiply with * and compare with ==.
#[pyclass(module = "hairspring.hazmat", frozen)]
pub struct RqUnit(hazmat::RqUnit);

#[pymethods]
impl RqUnit {
    /// Return the unit whose value at 41^(2i+1) is 3^logs[i]: the 128 bytes that a key holds.
    #[staticmethod]
    fn from_logs(logs: &Object<'_>) -> PyResult<Self> {
        Ok(Self(hazmat::RqUnit::from_logs(
            *View::new("logs", logs)?.array()?,
        )))
    }

    /// Return the unit with these 128 coefficients modulo 257, constant term first, or raise
    /// ValueError if the element has no inverse.
    #[staticmethod]
    fn from_coefficients(coefficients: &Object<'_>) -> PyResult<Self> {
        hazmat::RqUnit::from_coefficients(&residues("coefficients", coefficients)?)
            .map(Self)
            .or_raise()
    }

    /// The inverse of from_logs.
    fn to_logs<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_logs())
    }

    /// Return its coefficients, from 0 to 256, constant term first.
    fn to_coefficients(&self) -> [u16; 128] {
        self.0.to_coefficients()
    }

    /// Return the unit whose product with this one is 1.
    fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    fn __mul__(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    fn __reduce__(&self) -> PyResult<()> {
        refuse_to_pickle()
    }

    fn __eq__(&self, other: &Self) -> bool {
        let quotient = &self.0 * &other.0.inverse();
        quotient.to_logs().iter().fold(0, |any, log| any | log) == 0
    }
}

/// An invertible element of R2 = Z_2[X]/(X^128 + 1). Units multiply with * and compare with ==.
#[pyclass(module = "hairspring.hazmat", frozen)]
pub struct R2Unit(hazmat::R2Unit);

#[pymethods]
impl R2Unit {
    /// Return the product of (1 + (1+X)^(2t+1))^exponents[t]: the 64 bytes that a key holds.
    #[staticmethod]
    fn from_exponents(exponents: &Object<'_>) -> PyResult<Self> {
        Ok(Self(hazmat::R2Unit::from_exponents(
            View::new("exponents", exponents)?.array()?,
        )))
    }

    /// Return the unit whose coefficient of X^j is bit j, or raise ValueError if an even number
    /// of bits is set.
    #[staticmethod]
    fn from_coefficients(coefficients: &Object<'_>) -> PyResult<Self> {
        hazmat::R2Unit::from_coefficients(integer("coefficients", coefficients)?)
            .map(Self)
            .or_raise()
    }

    /// Return the integer whose bit j is the coefficient of X^j.
    fn to_coefficients(&self) -> u128 {
        self.0.to_coefficients()
    }

    /// Return the unit whose product with this one is 1.
    fn inverse(&self) -> Self {
        Self(self.0.inverse())
    }

    fn __mul__(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    fn __reduce__(&self) -> PyResult<()> {
        refuse_to_pickle()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.to_coefficients() == other.to_coefficients()
    }
}

/// Return the values at the points 41^(2i+1) of any element of Rq, from its 128 coefficients.
#[pyfunction]
pub fn transform(coefficients: &Object<'_>) -> PyResult<[u16; 128]> {
    Ok(hazmat::transform(&residues("coefficients", coefficients)?))
}

/// The inverse of transform: coefficients from 128 values, which may be zero.
#[pyfunction]
pub fn inverse_transform(values: &Object<'_>) -> PyResult<[u16; 128]> {
    Ok(hazmat::inverse_transform(&residues("values", values)?))
}

/// Return SPRING-BCH's rounding, before the code: bit j says whether 65 <= b_j <= 192.
#[pyfunction]
pub fn round_bch(coefficients: &Object<'_>) -> PyResult<u128> {
    Ok(hazmat::round_bch(&residues("coefficients", coefficients)?))
}

/// Return SPRING-BCH's output, as a 64-bit integer, from the 128 bits of round_bch.
#[pyfunction]
pub fn bch_code(rounded: &Object<'_>) -> PyResult<u64> {
    Ok(hazmat::bch_code(integer("rounded", rounded)?))
}

/// Return SPRING-CRT's 16 bytes of output, from the coefficients of its products in Rq and R2.
#[pyfunction]
pub fn round_crt<'py>(
    coefficients: &Object<'py>,
    r2_coefficients: &Object<'py>,
) -> PyResult<Bound<'py, PyBytes>> {
    let rq = residues("coefficients", coefficients)?;
    let output = hazmat::round_crt(&rq, integer("r2_coefficients", r2_coefficients)?);
    Ok(PyBytes::new(coefficients.py(), &output))
}

/// Return SPRING-RS's symbols, each under p, from the runs of d coefficients that hold no 256.
#[pyfunction]
pub fn round_rs<'py>(
    coefficients: &Object<'py>,
    p: &Object<'py>,
    d: &Object<'py>,
) -> PyResult<Bound<'py, PyList>> {
    let rq = residues("coefficients", coefficients)?;
    let symbols = hazmat::round_rs(&rq, integer("p", p)?, integer("d", d)?).or_raise()?;
    PyList::new(coefficients.py(), symbols)
}
