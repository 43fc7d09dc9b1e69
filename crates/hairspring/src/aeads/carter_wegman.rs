//! `lae-rs` and `lae-mlwr`: a keystream, and POLYVAL under a key that is new for each nonce.

use alloc::boxed::Box;

use super::cache::{Cipher, read};
use super::hash::{HashKey, padded};
use super::{Buffer, Mode, Nonce, verify};
use crate::backend::Cpu;
use crate::secret::Secret;
use crate::spring::{Rounding, Variant};
use crate::{Error, TAG_LEN};

pub(super) const RS_VARIANT: Variant = Variant {
    input_bits: 128,
    rounding: Rounding::RS_P16_D16,
};

/// The keystream's first bytes are the hash key and the tag's mask.
const PREFIX_LEN: usize = 32;

#[derive(Clone)]
pub(super) struct CarterWegman<C> {
    pub(super) cpu: Cpu,
    pub(super) cipher: C,
}

impl<C> CarterWegman<C> {
    fn tag(
        &self,
        prefix: &[u8; PREFIX_LEN],
        associated: &[u8],
        ciphertext: &[u8],
    ) -> [u8; TAG_LEN] {
        let [key, mask]: &[[u8; 16]; 2] = bytemuck::cast_ref(prefix);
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

impl<C: Cipher + Clone + Send + Sync + 'static> Mode for CarterWegman<C> {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error> {
        self.cipher
            .with_keystream(nonce, PREFIX_LEN + buffer.len(), |apply| {
                let prefix = read(apply)?;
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
                let prefix = read(apply)?;
                verify(self.tag(&prefix, associated, buffer.get_in()), tag)?;
                apply(buffer)
            })
    }

    fn fork(&self) -> Box<dyn Mode> {
        Box::new(self.clone())
    }
}
