//! The loops over messages, which are the same for us and for every peer.

use std::hint::black_box;

use anyhow::{Result, ensure};
use aws_lc_rs::aead::{Aad, LessSafeKey, Nonce};
use hairspring::AnyAead;
use hairspring::aead::inout::InOutBuf;

use super::{Workload, timed};
use crate::peer::openssl;

/// An AEAD under one key, without associated data.
pub trait Aead: 'static {
    fn seal(&mut self, nonce: &[u8; 12], buffer: &mut [u8], tag: &mut [u8; 16]) -> Result<()>;
    fn open(
        &mut self,
        nonce: &[u8; 12],
        input: &[u8],
        tag: &[u8; 16],
        output: &mut [u8],
    ) -> Result<()>;
}

impl Aead for AnyAead {
    fn seal(&mut self, nonce: &[u8; 12], buffer: &mut [u8], tag: &mut [u8; 16]) -> Result<()> {
        Ok(self.seal_detached(nonce, &[], buffer.into(), tag)?)
    }

    fn open(
        &mut self,
        nonce: &[u8; 12],
        input: &[u8],
        tag: &[u8; 16],
        output: &mut [u8],
    ) -> Result<()> {
        let buffer = InOutBuf::new(input, output).expect("buffers of one length");
        Ok(self.open_detached(nonce, &[], buffer, tag)?)
    }
}

impl Aead for openssl::Context {
    fn seal(&mut self, nonce: &[u8; 12], buffer: &mut [u8], tag: &mut [u8; 16]) -> Result<()> {
        self.encrypt(nonce, buffer, tag)
    }

    fn open(
        &mut self,
        nonce: &[u8; 12],
        input: &[u8],
        tag: &[u8; 16],
        output: &mut [u8],
    ) -> Result<()> {
        self.decrypt(nonce, input, *tag, output)
    }
}

impl Aead for LessSafeKey {
    fn seal(&mut self, nonce: &[u8; 12], buffer: &mut [u8], tag: &mut [u8; 16]) -> Result<()> {
        let made = self.seal_in_place_separate_tag(Nonce::from(nonce), Aad::empty(), buffer)?;
        tag.copy_from_slice(made.as_ref());
        Ok(())
    }

    fn open(
        &mut self,
        nonce: &[u8; 12],
        input: &[u8],
        tag: &[u8; 16],
        output: &mut [u8],
    ) -> Result<()> {
        Ok(self.open_separate_gather(Nonce::from(nonce), Aad::empty(), input, tag, output)?)
    }
}

/// Zeros that start at a cache line, so that the allocator's luck favours nobody.
struct Buffer {
    storage: Vec<u8>,
    start: usize,
}

impl Buffer {
    fn new(len: usize) -> Self {
        let mut storage = vec![0; len + 64];
        let start = storage.as_ptr().align_offset(64);
        storage.truncate(start + len);
        Self { storage, start }
    }

    fn bytes(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..]
    }
}

/// Nonces count up, as in TLS.
fn nonce(message: u64) -> [u8; 12] {
    let mut nonce = [0x5a; 12];
    nonce[4..].copy_from_slice(&message.to_be_bytes());
    nonce
}

/// Encrypts one buffer again and again, under a new nonce each time.
pub fn encrypting(
    len: usize,
    mut encrypt: impl FnMut(&[u8; 12], &mut [u8]) -> Result<()> + 'static,
) -> Workload {
    let mut buffer = Buffer::new(len);
    timed(move |message| encrypt(&nonce(message), black_box(buffer.bytes())))
}

pub fn sealing(len: usize, mut aead: impl Aead) -> Workload {
    encrypting(len, move |nonce, buffer| {
        aead.seal(nonce, buffer, black_box(&mut [0; 16]))
    })
}

/// Opens genuine messages in turn: as many as fit a second-level cache, from 2 to 256.
pub fn opening(len: usize, mut aead: impl Aead) -> Result<Workload> {
    let count = ((256 << 10) / len).clamp(2, 256) as u64;
    let mut sealed = Vec::new();
    for message in 0..count {
        let (mut buffer, mut tag) = (Buffer::new(len), [0; 16]);
        aead.seal(&nonce(message), buffer.bytes(), &mut tag)?;
        sealed.push((nonce(message), buffer, tag));
    }

    let mut output = Buffer::new(len);
    let (nonce, input, tag) = &mut sealed[0];
    let forged = aead.open(nonce, input.bytes(), &tag.map(|byte| !byte), output.bytes());
    ensure!(forged.is_err(), "it accepts a wrong tag");
    aead.open(nonce, input.bytes(), tag, output.bytes())?;
    ensure!(output.bytes() == vec![0; len], "it decrypts wrongly");

    let mut turns = (0..sealed.len()).cycle();
    Ok(timed(move |_| {
        let (nonce, input, tag) = &mut sealed[turns.next().expect("a cycle never ends")];
        aead.open(nonce, input.bytes(), tag, black_box(output.bytes()))
    }))
}
