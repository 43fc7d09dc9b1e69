//! Authenticated encryption.

use hairspring::{AnyAead, Error, TAG_LEN};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::algorithm::{Algorithm, describe, resolve};
use crate::arguments::{Object, integer};
use crate::buffer::{InOut, Output, View, new_bytes, or_empty};
use crate::detach_if_long;
use crate::errors::OrRaise;

/// An authenticated cipher under a 32-byte key.
///
/// name is "lae-mlwr", "lae-rs", "lae1", "lae2" or "lae3". The last three allow a tag_length from
/// 12 to 16 bytes. Threads may share one object.
#[pyclass(module = "hairspring", frozen)]
pub struct Aead(pub AnyAead);

pub fn tag_length(argument: Option<&Object<'_>>) -> PyResult<usize> {
    argument.map_or(Ok(TAG_LEN), |length| integer("tag_length", length))
}

/// The arguments that every method has.
struct Call<'a, 'py> {
    py: Python<'py>,
    aead: &'a AnyAead,
    nonce: View<'py>,
    data: View<'py>,
    associated: Option<View<'py>>,
}

impl Aead {
    fn call<'py>(
        &self,
        nonce: &Object<'py>,
        data: &Object<'py>,
        associated_data: Option<&Object<'py>>,
    ) -> PyResult<Call<'_, 'py>> {
        let (py, nonce) = (nonce.py(), View::new("nonce", nonce)?);
        // Checked first, so that a short message cannot turn the mistake into InvalidTag.
        nonce.array::<{ hairspring::NONCE_LEN }>()?;
        let data = View::new("data", data)?;
        let associated = View::optional("associated_data", associated_data)?;
        Ok(Call {
            py,
            aead: &self.0,
            nonce,
            data,
            associated,
        })
    }
}

impl<'py> Call<'_, 'py> {
    fn seal(&self, data: InOut<'_>, tag: &mut [u8]) -> PyResult<()> {
        let (aead, nonce, associated) = (self.aead, self.nonce.bytes(), or_empty(&self.associated));
        let seal = || aead.seal_detached(nonce, associated, data.into(), tag);
        detach_if_long(self.py, self.data.len() + associated.len(), seal).or_raise()
    }

    fn open(&self, data: InOut<'_>, tag: &[u8]) -> PyResult<()> {
        let (aead, nonce, associated) = (self.aead, self.nonce.bytes(), or_empty(&self.associated));
        let open = || aead.open_detached(nonce, associated, data.into(), tag);
        detach_if_long(self.py, self.data.len() + associated.len(), open).or_raise()
    }

    fn plaintext_len(&self) -> PyResult<usize> {
        let len = self.data.len().checked_sub(self.aead.tag_len());
        len.ok_or(Error::CiphertextTooShort).or_raise()
    }

    fn others(&self) -> [Option<&View<'py>>; 2] {
        [Some(&self.nonce), self.associated.as_ref()]
    }
}

#[pymethods]
impl Aead {
    #[new]
    #[pyo3(signature = (name, key, *, tag_length=None), text_signature = "(name, key, *, tag_length=16)")]
    fn new(
        py: Python<'_>,
        name: &Object<'_>,
        key: &Object<'_>,
        tag_length: Option<&Object<'_>>,
    ) -> PyResult<Self> {
        let key = View::new("key", key)?;
        let (name, key, tag_len) = (resolve(name)?, key.bytes(), self::tag_length(tag_length)?);
        py.detach(|| AnyAead::with_tag_len(name, key, tag_len))
            .map(Self)
            .or_raise()
    }

    /// The scheme in use.
    #[getter]
    fn algorithm(&self) -> Algorithm {
        Algorithm(self.0.algorithm())
    }

    /// The length of this object's tags, in bytes.
    #[getter]
    fn tag_length(&self) -> usize {
        self.0.tag_len()
    }

    /// Return the ciphertext of data, followed by a tag that also covers associated_data.
    ///
    /// The nonce is 12 bytes. Never use one twice with a key: that exposes plaintext and allows
    /// forgery.
    #[pyo3(signature = (nonce, data, associated_data=None))]
    fn encrypt<'py>(
        &self,
        nonce: &Object<'py>,
        data: &Object<'py>,
        associated_data: Option<&Object<'py>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let call = self.call(nonce, data, associated_data)?;
        new_bytes(call.py, call.data.len() + self.0.tag_len(), |sealed| {
            let (ciphertext, tag) = sealed.split_at_mut(call.data.len());
            call.seal(InOut::Apart(call.data.bytes(), ciphertext), tag)
        })
    }

    /// Return the plaintext of what encrypt returned, or raise InvalidTag.
    #[pyo3(signature = (nonce, data, associated_data=None))]
    fn decrypt<'py>(
        &self,
        nonce: &Object<'py>,
        data: &Object<'py>,
        associated_data: Option<&Object<'py>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let call = self.call(nonce, data, associated_data)?;
        let (ciphertext, tag) = call.data.bytes().split_at(call.plaintext_len()?);
        new_bytes(call.py, ciphertext.len(), |plaintext| {
            call.open(InOut::Apart(ciphertext, plaintext), tag)
        })
    }

    /// Like encrypt, but write to the start of buf and return the number of bytes written.
    ///
    /// To work in place, pass the start of buf as data.
    fn encrypt_into<'py>(
        &self,
        nonce: &Object<'py>,
        data: &Object<'py>,
        associated_data: Option<&Object<'py>>,
        buf: &Object<'py>,
    ) -> PyResult<usize> {
        let (call, mut output) = (
            self.call(nonce, data, associated_data)?,
            Output::new("buf", buf)?,
        );
        let (len, tag_len) = (call.data.len(), self.0.tag_len());
        let (buffer, tag, _) = output.receive(&call.data, len, tag_len, &call.others())?;
        call.seal(buffer, tag).map(|()| len + tag_len)
    }

    /// Like decrypt, but write to the start of buf and return the number of bytes written.
    ///
    /// To work in place, pass buf as data. After InvalidTag, buf holds no plaintext: "lae1" and
    /// "lae3" put zeros where it would be, and the others leave buf as it was.
    fn decrypt_into<'py>(
        &self,
        nonce: &Object<'py>,
        data: &Object<'py>,
        associated_data: Option<&Object<'py>>,
        buf: &Object<'py>,
    ) -> PyResult<usize> {
        let (call, mut output) = (
            self.call(nonce, data, associated_data)?,
            Output::new("buf", buf)?,
        );
        let len = call.plaintext_len()?;
        let (buffer, _, tag) = output.receive(&call.data, len, 0, &call.others())?;
        call.open(buffer, tag).map(|()| len)
    }

    fn __repr__(&self) -> String {
        describe("Aead", self.0.algorithm())
    }
}
