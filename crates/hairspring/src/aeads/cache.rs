//! Working state that a keyed scheme keeps from one message to the next.

use alloc::sync::Arc;

use spin::mutex::SpinMutex;

use super::{Buffer, Nonce};
use crate::secret::{Secret, SecretBox};
use crate::spring::{Sink, StreamKey};
use crate::{Error, ggm, spring};

/// Holds a value for one caller at a time. The lock is only ever tried, so nobody waits: a caller
/// who finds it taken does without. A clone starts empty.
pub(super) struct Cache<T>(SpinMutex<Option<SecretBox<T>>>);

impl<T> Cache<T> {
    pub(super) fn with<R>(&self, work: impl FnOnce(&mut Option<SecretBox<T>>) -> R) -> R {
        work(self.0.try_lock().as_deref_mut().unwrap_or(&mut None))
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(SpinMutex::new(None))
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// XORs the next bytes of one message's keystream into a buffer.
pub(super) type Apply<'a> = &'a mut dyn FnMut(Buffer<'_, '_>) -> Result<(), Error>;

/// A key with one keystream for each nonce.
pub(super) trait Cipher {
    /// Calls `work` with the keystream for `nonce`, of which it will use `len` bytes.
    fn with_keystream<R>(&self, nonce: &Nonce, len: usize, work: impl FnOnce(Apply<'_>) -> R) -> R;
}

/// A SPRING key that keeps its working memory, which costs more to make than a short message does.
#[derive(Clone)]
pub(super) struct SpringCipher(Arc<StreamKey>, Cache<spring::Stream>);

impl SpringCipher {
    pub(super) fn new(key: StreamKey) -> Self {
        Self(Arc::new(key), Cache::default())
    }
}

impl Cipher for SpringCipher {
    fn with_keystream<R>(&self, nonce: &Nonce, len: usize, work: impl FnOnce(Apply<'_>) -> R) -> R {
        let key = &*self.0;
        self.1.with(|cached| {
            if let Some(stream) = cached {
                stream.restart(key, nonce);
            }
            let stream =
                cached.get_or_insert_with(|| SecretBox::new(spring::Stream::new(key, nonce)));
            stream.expect_total(len);
            work(&mut |buffer| stream.read(key, Sink::Xor(buffer)))
        })
    }
}

/// A GGM key that keeps its last path through the tree, most of which the next nonce may share.
#[derive(Clone)]
pub(super) struct GgmCipher(ggm::Key, Cache<ggm::Stream>);

impl GgmCipher {
    pub(super) fn new(key: ggm::Key) -> Self {
        Self(key, Cache::default())
    }
}

impl Cipher for GgmCipher {
    fn with_keystream<R>(&self, nonce: &Nonce, _: usize, work: impl FnOnce(Apply<'_>) -> R) -> R {
        self.1.with(|cached| {
            let stream = cached
                .get_or_insert_with(|| SecretBox::new(ggm::Stream::new(self.0.clone(), nonce)));
            stream.restart(nonce);
            // The longest message is a small part of the keystream, so it cannot run out.
            work(&mut |buffer| {
                stream.apply(buffer);
                Ok(())
            })
        })
    }
}

/// The next `LEN` bytes of a keystream.
pub(super) fn read<const LEN: usize>(apply: Apply<'_>) -> Result<Secret<[u8; LEN]>, Error> {
    let mut bytes = Secret([0; LEN]);
    apply(bytes.as_mut_slice().into())?;
    Ok(bytes)
}
