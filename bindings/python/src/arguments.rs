//! Integers and text, with errors that name the argument and never show its value.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};

pub type Object<'py> = Bound<'py, PyAny>;

pub fn wrong_type(name: &str, expected: &str, found: &Object<'_>) -> PyErr {
    match found.get_type().name() {
        Ok(found) => PyTypeError::new_err(format!("{name} must be {expected}, not {found}")),
        Err(error) => error,
    }
}

/// Whatever has `__index__`, as NumPy's and SageMath's integers do.
pub fn index<'py>(name: &str, object: &Object<'py>) -> PyResult<Object<'py>> {
    if object.is_instance_of::<PyInt>() {
        return Ok(object.clone());
    }
    let index = object
        .py()
        .import("operator")?
        .call_method1("index", (object,));
    index.map_err(
        |error| match error.is_instance_of::<PyTypeError>(object.py()) {
            true => wrong_type(name, "an integer", object),
            false => error,
        },
    )
}

pub fn integer<'py, T: FromPyObjectOwned<'py>>(name: &str, object: &Object<'py>) -> PyResult<T> {
    let index = index(name, object)?;
    index.extract().or_else(|_| {
        let fault = if index.lt(0)? {
            "must not be negative"
        } else {
            "is too large"
        };
        Err(PyValueError::new_err(format!("{name} {fault}")))
    })
}

pub fn text<'a>(name: &str, object: &'a Object<'_>) -> PyResult<&'a str> {
    let Ok(text) = object.cast::<PyString>() else {
        return Err(wrong_type(name, "a str", object));
    };
    // UnicodeEncodeError would carry the text, which may be a passphrase.
    text.to_str()
        .map_err(|_| PyValueError::new_err(format!("{name} is not valid Unicode")))
}
