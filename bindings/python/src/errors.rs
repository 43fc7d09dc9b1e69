//! The package's exceptions, and the library's errors as exceptions.

use hairspring::{Error, file};
use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyValueError};
use pyo3::{PyErr, PyResult, create_exception};

create_exception!(
    hairspring,
    InvalidTag,
    PyException,
    "The message was changed, or the key, nonce or associated data is wrong."
);
create_exception!(
    hairspring,
    KeystreamExhausted,
    PyValueError,
    "The keystream ends before the place asked for."
);
create_exception!(
    hairspring,
    InvalidFile,
    PyValueError,
    "The input is not an encrypted file, or is damaged or cut short."
);
create_exception!(
    hairspring,
    WrongSecret,
    InvalidFile,
    "The key or passphrase is not this file's, or the file's header is damaged."
);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

impl<T> OrRaise<T> for Result<T, file::Error> {
    fn or_raise(self) -> PyResult<T> {
        use file::Error::*;

        self.map_err(|error| match error {
            Cipher(error) => exception(error),
            Io(_) => PyOSError::new_err(error.to_string()),
            OutOfMemory(_) => PyMemoryError::new_err(error.to_string()),
            Secret(_) | UnknownScheme(_) => PyValueError::new_err(error.to_string()),
            NeedsKey | NeedsPassphrase | WrongSecret { .. } => {
                self::WrongSecret::new_err(error.to_string())
            }
            _ => InvalidFile::new_err(error.to_string()),
        })
    }
}

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::InvalidTag | Error::CiphertextTooShort => InvalidTag::new_err(message),
        Error::KeystreamExhausted => KeystreamExhausted::new_err(message),
        Error::Random(_) => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
