//! LAE1: counter-mode encryption, and a CBC-MAC of the plaintext.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::cache::{Cipher, SpringCipher, read};
use super::{Buffer, Mode, Nonce, SPRING_KEY_LEN, blocks, verify_or_wipe};
use crate::backend::Cpu;
use crate::secret::Secret;
use crate::spring::{Key, StreamKey, Variant};
use crate::{Error, TAG_LEN};

#[derive(Clone)]
pub(super) struct Lae1 {
    cipher: SpringCipher,
    mac: Arc<Key>,
    /// `K3`, which masks the last block.
    last_mask: Secret<u128>,
}

impl Lae1 {
    pub(super) fn new(cpu: Cpu, expanded: &[u8]) -> Self {
        let (cipher, rest) = expanded.split_at(SPRING_KEY_LEN);
        let (mac, mask) = rest
            .split_last_chunk()
            .expect("the length has been checked");
        Self {
            cipher: SpringCipher::new(StreamKey::for_lae(cpu, cipher)),
            mac: Arc::new(Key::new(cpu, Variant::CRT_128, mac)),
            last_mask: Secret(u128::from_be_bytes(*mask) & !1),
        }
    }

    fn apply_keystream(&self, nonce: &Nonce, buffer: Buffer<'_, '_>) -> Result<(), Error> {
        self.cipher
            .with_keystream(nonce, 16 + buffer.len(), |apply| {
                // LAE1 has no use for block 0.
                read::<16>(apply)?;
                apply(buffer)
            })
    }

    fn tag(&self, nonce: &Nonce, associated: &[u8], plaintext: &[u8]) -> [u8; TAG_LEN] {
        let mut chain = self
            .mac
            .crt(blocks::with_nonce(nonce, associated.len() as u32));
        let mut message = blocks::iter(plaintext);
        let all_but_last = message
            .by_ref()
            .take(blocks::count(plaintext.len()).saturating_sub(1));
        for block in blocks::iter(associated).chain(all_but_last) {
            chain = self.mac.crt(chain ^ block);
        }
        let bits = blocks::last_bits(plaintext.len());
        let last = blocks::pad(message.next().unwrap_or(0), bits);
        let mask = match bits {
            127 => blocks::double(*self.last_mask),
            _ => *self.last_mask,
        };
        self.mac.crt(chain ^ last ^ mask).to_be_bytes()
    }
}

impl Mode for Lae1 {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error> {
        let tag = self.tag(nonce, associated, buffer.get_in());
        self.apply_keystream(nonce, buffer)?;
        Ok(tag)
    }

    fn open(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        mut buffer: Buffer<'_, '_>,
        tag: &[u8],
    ) -> Result<(), Error> {
        self.apply_keystream(nonce, buffer.reborrow())?;
        let plaintext = buffer.into_out();
        verify_or_wipe(self.tag(nonce, associated, plaintext), tag, plaintext)
    }

    fn fork(&self) -> Box<dyn Mode> {
        Box::new(self.clone())
    }
}
