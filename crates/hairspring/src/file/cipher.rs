//! Sealing and opening single chunks.

use alloc::vec::Vec;

use super::chunk::Chunk;
use super::{CHUNK_LEN, Error, Scheme, chunk_offset, mangling};
use crate::{AnyAead, NONCE_LEN, TAG_LEN};

/// A file's cipher. Each thread has a clone.
#[derive(Clone)]
pub(super) struct ChunkCipher {
    aead: AnyAead,
    scheme: Scheme,
    /// The ciphertext, kept for a second try where the first would destroy it.
    backup: Vec<u8>,
}

impl ChunkCipher {
    pub(super) fn new(scheme: Scheme, key: &[u8]) -> Result<Self, Error> {
        Ok(Self {
            aead: AnyAead::new(scheme.name(), key)?,
            scheme,
            backup: Vec::new(),
        })
    }

    pub(super) fn seal(&self, chunk: &mut Chunk) -> Result<(), Error> {
        let (len, nonce) = (chunk.len, nonce(chunk.index, chunk.last));
        let (body, tag) = chunk.space()[..len + TAG_LEN].split_at_mut(len);
        self.aead.seal_detached(&nonce, &[], body.into(), tag)?;
        chunk.len += TAG_LEN;
        Ok(())
    }

    /// Turns a sealed chunk into its plaintext.
    ///
    /// After an error the chunk holds what can be salvaged: zeros if it is damaged, and its
    /// plaintext if it is authentic but the file ends in the wrong place.
    pub(super) fn open(&mut self, chunk: &mut Chunk) -> Result<(), Error> {
        let (index, sealed_len) = (chunk.index, chunk.len);
        let truncated = Error::Truncated {
            len: chunk_offset(index) + sealed_len as u64,
        };
        chunk.len = sealed_len.saturating_sub(TAG_LEN);
        if sealed_len < TAG_LEN {
            return Err(truncated);
        }
        let may_exist = chunk.len > 0 || index == 0;
        if may_exist && self.try_open(chunk, chunk.last) {
            return Ok(());
        }
        if chunk.len == CHUNK_LEN && self.try_open(chunk, !chunk.last) {
            let file_ends_here = core::mem::replace(&mut chunk.last, true);
            return Err(if file_ends_here {
                truncated
            } else {
                Error::TrailingData { index }
            });
        }
        let sealed = &mut chunk.space()[..sealed_len];
        // A conversion to text would have spoiled chunk 0, so later damage has another cause.
        let crlf = index == 0 && mangling::looks_like_crlf(sealed);
        sealed.fill(0);
        Err(Error::DamagedChunk { index, crlf })
    }

    /// Leaves the ciphertext as it was if the tag is bad.
    fn try_open(&mut self, chunk: &mut Chunk, last: bool) -> bool {
        let (len, nonce) = (chunk.len, nonce(chunk.index, last));
        let (body, tag) = chunk.space()[..len + TAG_LEN].split_at_mut(len);
        let destructive = self.scheme.decrypts_before_verifying();
        if destructive {
            self.backup.clear();
            self.backup.extend_from_slice(body);
        }
        let opened = self
            .aead
            .open_detached(&nonce, &[], (&mut *body).into(), tag)
            .is_ok();
        if destructive && !opened {
            body.copy_from_slice(&self.backup);
        }
        opened
    }
}

/// The index as 11 bytes, then whether the chunk is the last.
fn nonce(index: u64, last: bool) -> [u8; NONCE_LEN] {
    let mut nonce = [0; NONCE_LEN];
    nonce[3..11].copy_from_slice(&index.to_be_bytes());
    nonce[11] = last.into();
    nonce
}
