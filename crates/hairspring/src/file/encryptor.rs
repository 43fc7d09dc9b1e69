//! The writer of encrypted files.

use core::fmt;
use core::num::NonZeroUsize;
use std::io::{self, Read, Write};

use super::chunk::{Chunk, Chunker};
use super::cipher::ChunkCipher;
use super::{CHUNK_LEN, Error, Header, Scheme, Secret, pipeline};

/// Encrypts what is written to it.
///
/// End with [`finish`](Self::finish) or [`finish_from`](Self::finish_from). If it is dropped
/// instead, the file has no last chunk and never decrypts, so an interrupted job cannot pass for
/// a whole one. Once a call has failed, every later call fails with the same error.
#[must_use = "the file is incomplete until `finish` is called"]
pub struct Encryptor<W> {
    output: W,
    cipher: ChunkCipher,
    /// Plaintext that waits until it is known whether more follows.
    pending: Chunk,
    failure: Option<Error>,
}

impl<W: Write> Encryptor<W> {
    /// Starts a file with a fresh random salt, and writes its header.
    pub fn new<'a>(
        output: W,
        secret: impl Into<Secret<'a>>,
        scheme: Scheme,
    ) -> Result<Self, Error> {
        Self::with_salt(output, secret.into(), scheme, &*crate::generate_key()?)
    }

    pub(super) fn with_salt(
        mut output: W,
        secret: Secret<'_>,
        scheme: Scheme,
        salt: &[u8; 32],
    ) -> Result<Self, Error> {
        let (header, cipher) = Header::create(secret, scheme, salt)?;
        output.write_all(&header)?;
        Ok(Self {
            output,
            cipher,
            pending: Chunk::new(),
            failure: None,
        })
    }

    /// Seals the last chunk, flushes the output and returns it.
    pub fn finish(mut self) -> Result<W, Error> {
        self.pending.last = true;
        self.unless_failed(Self::write_pending)?;
        self.output.flush()?;
        Ok(self.output)
    }

    /// Encrypts all of `input`, after whatever has been written, and finishes.
    ///
    /// This saves the copy that `write` makes, and can use [threads](super#threads).
    pub fn finish_from(mut self, input: impl Read + Send, threads: NonZeroUsize) -> Result<W, Error>
    where
        W: Send,
    {
        self.unless_failed(|_| Ok(()))?;
        let input = self.pending.bytes().chain(input);
        pipeline::run(
            Chunker::new(input, CHUNK_LEN, self.pending.index),
            self.cipher,
            threads,
            |cipher, chunk| cipher.seal(chunk),
            |chunk, sealed| sealed.and_then(|()| Ok(self.output.write_all(chunk.bytes())?)),
        )?;
        self.output.flush()?;
        Ok(self.output)
    }

    fn write_pending(&mut self) -> Result<(), Error> {
        self.cipher.seal(&mut self.pending)?;
        self.output.write_all(self.pending.bytes())?;
        self.pending.index += 1;
        self.pending.len = 0;
        Ok(())
    }

    fn unless_failed(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.failure.is_none() {
            self.failure = step(self).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }
}

impl<W: Write> Write for Encryptor<W> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.unless_failed(|this| match this.pending.len {
            CHUNK_LEN.. if !data.is_empty() => this.write_pending(),
            _ => Ok(()),
        })?;
        let start = self.pending.len;
        let count = data.len().min(CHUNK_LEN - start);
        self.pending.space()[start..][..count].copy_from_slice(&data[..count]);
        self.pending.len += count;
        Ok(count)
    }

    /// Flushes the chunks sealed so far. The current one has to wait until it is full or the last.
    fn flush(&mut self) -> io::Result<()> {
        Ok(self.unless_failed(|this| Ok(this.output.flush()?))?)
    }
}

impl<W> fmt::Debug for Encryptor<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encryptor").finish_non_exhaustive()
    }
}
