//! An AEAD chosen by name.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use inout::InOutBuf;
use zeroize::ZeroizeOnDrop;

use super::cache::{GgmCipher, SpringCipher};
use super::carter_wegman::{CarterWegman, RS_VARIANT};
use super::{Mode, Nonce, Scheme, lae1, lae2, lae3};
use crate::algorithm::Family;
use crate::backend::Cpu;
use crate::spring::StreamKey;
use crate::{Algorithm, Argument, Error, TAG_LEN, ggm};

/// Any of the five authenticated ciphers, chosen by name, with errors that name their cause.
///
/// Never use a nonce twice with one key: that exposes plaintext and allows forgeries.
///
/// ```
/// use hairspring::{AnyAead, Error};
///
/// let cipher = AnyAead::new("lae-mlwr", &[7; 32])?;
/// let sealed = cipher.seal(b"unique nonce", b"header", b"attack at dawn")?;
/// assert_eq!(cipher.open(b"unique nonce", b"header", &sealed)?, b"attack at dawn");
/// assert_eq!(cipher.open(b"unique nonce", b"other", &sealed), Err(Error::InvalidTag));
/// # Ok::<(), Error>(())
/// ```
///
/// A key keeps working memory from one message to the next, for one caller at a time. Threads may
/// share a key, but are faster with a clone each, which is cheap.
pub struct AnyAead {
    algorithm: Algorithm,
    scheme: Scheme,
    tag_len: usize,
    mode: Box<dyn Mode>,
}

impl AnyAead {
    /// The scheme `name` under a 32-byte key, with 16-byte tags.
    pub fn new(name: &str, key: &[u8]) -> Result<Self, Error> {
        Self::with_tag_len(name, key, TAG_LEN)
    }

    /// The same, with tags of `tag_len` bytes. `lae1`, `lae2` and `lae3` allow 12 to 16.
    pub fn with_tag_len(name: &str, key: &[u8], tag_len: usize) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        Self::from_expanded(algorithm, &algorithm.expand_key(key)?, tag_len)
    }

    pub(crate) fn from_expanded(
        algorithm: Algorithm,
        expanded: &[u8],
        tag_len: usize,
    ) -> Result<Self, Error> {
        let Family::Aead(scheme) = algorithm.family() else {
            return Err(algorithm.unsupported("is not an authenticated cipher"));
        };
        Argument::ExpandedKey.check(scheme.expanded_key_len(), expanded.len())?;
        let shortest = scheme.min_tag_len();
        if !(shortest..=TAG_LEN).contains(&tag_len) {
            return Err(Error::UnsupportedTagLength {
                shortest,
                found: tag_len,
            });
        }
        let cpu = Cpu::active();
        let mode: Box<dyn Mode> = match scheme {
            Scheme::Lae1 => Box::new(lae1::Lae1::new(cpu, expanded)),
            Scheme::Lae2 => Box::new(lae2::Lae2::new(cpu, expanded)),
            Scheme::Lae3 => Box::new(lae3::Lae3::new(cpu, expanded)),
            Scheme::LaeRs => {
                let cipher = SpringCipher::new(StreamKey::new(cpu, RS_VARIANT, expanded));
                Box::new(CarterWegman { cpu, cipher })
            }
            Scheme::LaeMlwr => {
                let key = ggm::Key::new(ggm::Parameters::MLWR, &crate::DEFAULT_SEED, expanded);
                Box::new(CarterWegman {
                    cpu,
                    cipher: GgmCipher::new(key),
                })
            }
        };
        Ok(Self {
            algorithm,
            scheme,
            tag_len,
            mode,
        })
    }

    /// The scheme in use.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The length of this key's tags, in bytes.
    pub fn tag_len(&self) -> usize {
        self.tag_len
    }

    /// Returns the ciphertext followed by the tag.
    pub fn seal(
        &self,
        nonce: &[u8],
        associated: &[u8],
        plaintext: &[u8],
    ) -> Result<Vec<u8>, Error> {
        self.check(nonce, associated, plaintext.len(), self.tag_len)?;
        let mut sealed = vec![0; plaintext.len() + self.tag_len];
        let (ciphertext, tag) = sealed.split_at_mut(plaintext.len());
        let buffer = InOutBuf::new(plaintext, ciphertext).expect("the lengths are equal");
        self.seal_detached(nonce, associated, buffer, tag)?;
        Ok(sealed)
    }

    /// Checks and decrypts what [`seal`](Self::seal) returned.
    pub fn open(&self, nonce: &[u8], associated: &[u8], sealed: &[u8]) -> Result<Vec<u8>, Error> {
        let len = sealed.len().checked_sub(self.tag_len);
        self.check(nonce, associated, len.unwrap_or(0), self.tag_len)?;
        let (ciphertext, tag) = sealed.split_at(len.ok_or(Error::CiphertextTooShort)?);
        let mut plaintext = vec![0; ciphertext.len()];
        let buffer = InOutBuf::new(ciphertext, &mut plaintext).expect("the lengths are equal");
        self.open_detached(nonce, associated, buffer, tag)?;
        Ok(plaintext)
    }

    /// Encrypts `buffer` and writes the tag to `tag`. A mutable slice's `.into()` is a buffer that
    /// is encrypted in place. An error leaves it as it was.
    pub fn seal_detached(
        &self,
        nonce: &[u8],
        associated: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) -> Result<(), Error> {
        let nonce = self.check(nonce, associated, buffer.len(), tag.len())?;
        tag.copy_from_slice(&self.mode.seal(nonce, associated, buffer)?[..self.tag_len]);
        Ok(())
    }

    /// Checks `tag` and decrypts `buffer`.
    ///
    /// An error leaves the buffer as it was, except that `lae1` and `lae3`, which must decrypt
    /// before they can check, fill its output with zeros on [`Error::InvalidTag`].
    pub fn open_detached(
        &self,
        nonce: &[u8],
        associated: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<(), Error> {
        let nonce = self.check(nonce, associated, buffer.len(), tag.len())?;
        self.mode.open(nonce, associated, buffer, tag)
    }

    fn check<'a>(
        &self,
        nonce: &'a [u8],
        associated: &[u8],
        len: usize,
        tag_len: usize,
    ) -> Result<&'a Nonce, Error> {
        let nonce = Argument::Nonce.array(nonce)?;
        Argument::Tag.check(self.tag_len, tag_len)?;
        self.scheme.check_lengths(associated.len(), len)?;
        Ok(nonce)
    }
}

impl Clone for AnyAead {
    fn clone(&self) -> Self {
        let mode = self.mode.fork();
        Self { mode, ..*self }
    }
}

impl fmt::Debug for AnyAead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyAead")
            .field("algorithm", &self.algorithm)
            .field("tag_len", &self.tag_len)
            .finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for AnyAead {}
