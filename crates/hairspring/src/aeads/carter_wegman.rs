//! `lae-rs` and `lae-mlwr`: a keystream, and POLYVAL under a key that is new for each nonce.

use alloc::boxed::Box;
use alloc::sync::Arc;

use spin::mutex::SpinMutex;

use super::hash::{HashKey, padded};
use super::{Buffer, Mode, Nonce, verify};
use crate::backend::{Block, Cpu};
use crate::secret::Secret;
use crate::spring::{self, Rounding, Sink, StreamKey, Variant};
use crate::{Error, TAG_LEN, ggm};

pub(super) const RS_VARIANT: Variant = Variant {
    input_bits: 128,
    rounding: Rounding::RS_P16_D16,
};

/// The keystream's first bytes are the hash key and the tag's mask.
const PREFIX_LEN: usize = 32;

/// XORs the next bytes of one message's keystream into a buffer.
type Apply<'a> = &'a mut dyn FnMut(Buffer<'_, '_>) -> Result<(), Error>;

/// A family of keystreams, one for each nonce.
pub(super) trait Cipher: Send + Sync + Sized {
    /// Calls `work` with the keystream for `nonce`, of which it will use `len` bytes.
    fn with_keystream<T>(&self, nonce: &Nonce, len: usize, work: impl FnOnce(Apply<'_>) -> T) -> T;

    /// A copy with a cache of its own, if there is a cache.
    fn fork(&self) -> Option<Self> {
        None
    }
}

impl Cipher for StreamKey {
    fn with_keystream<T>(&self, nonce: &Nonce, len: usize, work: impl FnOnce(Apply<'_>) -> T) -> T {
        let mut stream = spring::Stream::for_message(self, nonce, len);
        work(&mut |buffer| stream.read(self, Sink::Xor(buffer)))
    }
}

/// A GGM key that remembers its last path through the tree, of which the next nonce is likely to
/// share most.
pub(super) struct CachedGgm {
    key: ggm::Key,
    /// Only ever tried, so nobody spins: a thread that finds it taken starts from the root.
    last: SpinMutex<Option<Box<ggm::Stream>>>,
}

impl CachedGgm {
    pub(super) fn new(key: ggm::Key) -> Self {
        Self {
            key,
            last: SpinMutex::new(None),
        }
    }
}

impl Cipher for CachedGgm {
    fn with_keystream<T>(&self, nonce: &Nonce, _: usize, work: impl FnOnce(Apply<'_>) -> T) -> T {
        let (mut cache, mut uncached) = (self.last.try_lock(), None);
        let stream = cache.as_deref_mut().unwrap_or(&mut uncached);
        let stream =
            stream.get_or_insert_with(|| Box::new(ggm::Stream::new(self.key.clone(), nonce)));
        stream.restart(nonce);
        // The longest message is a small part of the keystream, so it cannot run out.
        work(&mut |buffer| {
            stream.apply(buffer);
            Ok(())
        })
    }

    fn fork(&self) -> Option<Self> {
        Some(Self::new(self.key.clone()))
    }
}

pub(super) struct CarterWegman<C> {
    pub(super) cpu: Cpu,
    pub(super) cipher: C,
}

impl<C> CarterWegman<C> {
    fn tag(&self, [key, mask]: &[Block; 2], associated: &[u8], ciphertext: &[u8]) -> [u8; TAG_LEN] {
        let len = associated.len().saturating_add(ciphertext.len());
        let (key, mut state) = (HashKey::polyval(self.cpu, key, len), Secret([0; 16]));
        for bytes in [associated, ciphertext] {
            let (whole, tail) = bytes.as_chunks();
            key.absorb(&mut state, whole);
            if !tail.is_empty() {
                key.absorb(&mut state, &[padded(tail)]);
            }
        }
        let bits = |bytes: &[u8]| 8 * bytes.len() as u128;
        key.absorb(
            &mut state,
            &[(bits(ciphertext) << 64 | bits(associated)).to_le_bytes()],
        );
        (u128::from_ne_bytes(*state) ^ u128::from_ne_bytes(*mask)).to_ne_bytes()
    }
}

fn read_prefix(apply: Apply<'_>) -> Result<Secret<[Block; 2]>, Error> {
    let mut prefix = Secret::<[Block; 2]>::zeroed();
    apply(prefix.as_flattened_mut().into())?;
    Ok(prefix)
}

impl<C: Cipher + 'static> Mode for CarterWegman<C> {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error> {
        self.cipher
            .with_keystream(nonce, PREFIX_LEN + buffer.len(), |apply| {
                let prefix = read_prefix(apply)?;
                apply(buffer.reborrow())?;
                Ok(self.tag(&prefix, associated, buffer.into_out()))
            })
    }

    fn open(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        buffer: Buffer<'_, '_>,
        tag: &[u8],
    ) -> Result<(), Error> {
        self.cipher
            .with_keystream(nonce, PREFIX_LEN + buffer.len(), |apply| {
                let prefix = read_prefix(apply)?;
                verify(self.tag(&prefix, associated, buffer.get_in()), tag)?;
                apply(buffer)
            })
    }

    fn fork(&self) -> Option<Arc<dyn Mode>> {
        let (cpu, cipher) = (self.cpu, self.cipher.fork()?);
        Some(Arc::new(Self { cpu, cipher }))
    }
}
