//! LAE2: counter-mode encryption, and a polynomial hash of the ciphertext under a long-lived key.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::blocks::{self, GROUP_LEN};
use super::cache::{Cipher, SpringCipher, read};
use super::hash::{HashKey, MAX_POWERS, padded};
use super::{Buffer, Mode, Nonce, verify};
use crate::backend::{Block, Cpu};
use crate::secret::Secret;
use crate::spring::StreamKey;
use crate::{Error, TAG_LEN};

#[derive(Clone)]
pub(super) struct Lae2 {
    cipher: SpringCipher,
    hash: Arc<HashKey>,
}

impl Lae2 {
    pub(super) fn new(cpu: Cpu, expanded: &[u8]) -> Self {
        let (cipher, hash) = expanded
            .split_last_chunk()
            .expect("the length has been checked");
        Self {
            cipher: SpringCipher::new(StreamKey::for_lae(cpu, cipher)),
            hash: Arc::new(HashKey::plain(cpu, u128::from_be_bytes(*hash))),
        }
    }

    /// `block_0` is the keystream's first 16 bytes: a zero bit, and the tag's mask.
    fn tag(&self, block_0: &[u8; 16], associated: &[u8], ciphertext: &[u8]) -> [u8; TAG_LEN] {
        let mut state = Secret([0; 16]);
        // One more than a batch, for the lengths.
        let mut batch: [Block; MAX_POWERS + 1] = [[0; 16]; MAX_POWERS + 1];
        for bytes in associated.chunks(16 * MAX_POWERS) {
            for (block, bytes) in batch.iter_mut().zip(bytes.chunks(16)) {
                let whole = bytes.try_into().unwrap_or_else(|_| padded(bytes));
                *block = u128::from_be_bytes(whole).to_le_bytes();
            }
            self.hash
                .absorb(&mut state, &batch[..bytes.len().div_ceil(16)]);
        }
        let mut filled = 0;
        for bytes in ciphertext.chunks(MAX_POWERS / 8 * GROUP_LEN) {
            self.hash.absorb(&mut state, &batch[..filled]);
            for (group, bytes) in batch
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(bytes.chunks(GROUP_LEN))
            {
                blocks::unpack_group(bytes, group, u128::to_le_bytes);
            }
            filled = blocks::count(bytes.len());
        }
        let bits = |bytes: &[u8]| 8 * bytes.len() as u128;
        batch[filled] = (bits(associated) << 64 | bits(ciphertext)).to_le_bytes();
        self.hash.absorb(&mut state, &batch[..=filled]);
        (u128::from_le_bytes(*state) & !1 ^ u128::from_be_bytes(*block_0) << 1).to_be_bytes()
    }
}

impl Mode for Lae2 {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error> {
        self.cipher
            .with_keystream(nonce, 16 + buffer.len(), |apply| {
                let block_0 = read(apply)?;
                apply(buffer.reborrow())?;
                Ok(self.tag(&block_0, associated, buffer.into_out()))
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
            .with_keystream(nonce, 16 + buffer.len(), |apply| {
                verify(self.tag(&*read(apply)?, associated, buffer.get_in()), tag)?;
                apply(buffer)
            })
    }

    fn fork(&self) -> Box<dyn Mode> {
        Box::new(self.clone())
    }
}
