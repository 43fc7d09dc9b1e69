//! The reader of encrypted files.

use core::fmt;
use core::num::NonZeroUsize;
use core::ops::Range;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};

use super::chunk::{Chunk, Chunker};
use super::cipher::ChunkCipher;
use super::{CHUNK_LEN, Error, Header, SEALED_LEN, Secret, pipeline};

/// Decrypts a file as it is read, releasing each chunk only once its tag has verified.
///
/// Only the end of the plaintext, where `read` returns 0, shows that the file is whole. Once a
/// call has failed, every later call fails with the same error, even after a seek.
///
/// If the input can seek, so can this. It then verifies only the chunks that are read.
/// [`SeekFrom::End`] verifies the last chunk, so the length that it gives is authentic.
pub struct Decryptor<R> {
    header: Header,
    chunker: Chunker<R>,
    cipher: ChunkCipher,
    chunk: Chunk,
    /// Whether `chunk` is verified plaintext, and `chunker` stands just after it.
    loaded: bool,
    position: u64,
    failure: Option<Error>,
}

/// A fault that [`Decryptor::salvage`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// [`Error::DamagedChunk`], [`Error::Truncated`] or [`Error::TrailingData`].
    pub error: Error,
    /// The plaintext that was replaced with zeros. Empty if the fault is only in where the file ends.
    pub zeroed: Range<u64>,
}

impl<R: Read> Decryptor<R> {
    /// Reads the header and checks the secret against it.
    pub fn new<'a>(mut input: R, secret: impl Into<Secret<'a>>) -> Result<Self, Error> {
        Self::with_header(Header::read(&mut input)?, input, secret)
    }

    /// Carries on after [`Header::read`], for callers who choose the secret by the header.
    pub fn with_header<'a>(
        header: Header,
        mut rest: R,
        secret: impl Into<Secret<'a>>,
    ) -> Result<Self, Error> {
        Ok(Self {
            cipher: header.unlock(secret.into(), &mut rest)?,
            header,
            chunker: Chunker::new(rest, SEALED_LEN, 0),
            chunk: Chunk::new(),
            loaded: false,
            position: 0,
            failure: None,
        })
    }

    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Decrypts the rest of the file into `output`, flushes it, and returns the bytes written.
    ///
    /// This can use [threads](super#threads). After an error, `output` holds only verified
    /// bytes, but not all of them.
    pub fn copy_to(self, output: impl Write + Send, threads: NonZeroUsize) -> Result<u64, Error>
    where
        R: Send,
    {
        self.drain(output, threads, |damage| Err(damage.error))
    }

    /// Like [`copy_to`](Self::copy_to), but writes zeros in place of each damaged chunk, passes
    /// each fault to `report` in the file's order, and carries on.
    ///
    /// **`Ok` does not mean that the file is whole**: that is so only if `report` was never
    /// called. To check a file without keeping it, salvage it into [`io::sink`].
    pub fn salvage(
        self,
        output: impl Write + Send,
        threads: NonZeroUsize,
        mut report: impl FnMut(Damage) + Send,
    ) -> Result<u64, Error>
    where
        R: Send,
    {
        self.drain(output, threads, |damage| {
            report(damage);
            Ok(())
        })
    }

    fn drain(
        mut self,
        mut output: impl Write + Send,
        threads: NonZeroUsize,
        mut on_damage: impl FnMut(Damage) -> Result<(), Error> + Send,
    ) -> Result<u64, Error>
    where
        R: Send,
    {
        self.unless_failed(|_| Ok(()))?;
        let (start, mut written) = (self.position, 0);
        let mut deliver = |chunk: &Chunk, opened: Result<(), Error>| {
            let bytes = from_position(chunk, start);
            if let Err(error) = opened {
                let end = chunk.position() + chunk.len as u64;
                let zeroed = match error {
                    Error::DamagedChunk { .. } => end - bytes.len() as u64..end,
                    _ => end..end,
                };
                on_damage(Damage { error, zeroed })?;
            }
            written += bytes.len() as u64;
            Ok(output.write_all(bytes)?)
        };
        if self.loaded {
            deliver(&self.chunk, Ok(()))?;
        }
        if !self.chunker.ended {
            pipeline::run(
                self.chunker,
                self.cipher,
                threads,
                ChunkCipher::open,
                deliver,
            )?;
        }
        output.flush()?;
        Ok(written)
    }

    fn load_next(&mut self) -> Result<(), Error> {
        self.loaded = false;
        self.chunker.read_into(&mut self.chunk)?;
        self.cipher.open(&mut self.chunk)?;
        self.loaded = true;
        Ok(())
    }

    fn unless_failed<T>(
        &mut self,
        step: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }
        step(self).inspect_err(|error| self.failure = Some(error.clone()))
    }
}

/// The part of an opened chunk that lies at or after `position` in the plaintext.
fn from_position(chunk: &Chunk, position: u64) -> &[u8] {
    let skipped = position
        .saturating_sub(chunk.position())
        .min(chunk.len as u64);
    &chunk.bytes()[skipped as usize..]
}

impl<R: Read> BufRead for Decryptor<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.unless_failed(|this| {
            while !this.loaded
                || !this.chunk.last && from_position(&this.chunk, this.position).is_empty()
            {
                this.load_next()?;
            }
            Ok(())
        })?;
        Ok(from_position(&self.chunk, self.position))
    }

    fn consume(&mut self, amount: usize) {
        if self.loaded {
            self.position += amount.min(from_position(&self.chunk, self.position).len()) as u64;
        }
    }
}

impl<R: Read> Read for Decryptor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: Read + Seek> Decryptor<R> {
    /// Makes chunk `index` the current or the next one; or the last, if the file has fewer,
    /// since only the last chunk can show that there is nothing to read.
    fn go_to_chunk(&mut self, index: u64) -> Result<(), Error> {
        if self.loaded && (self.chunk.index == index || self.chunk.last && self.chunk.index < index)
        {
            return Ok(());
        }
        let input = &mut self.chunker.input;
        // The file need not start at the input's byte 0.
        let first_chunk = input.stream_position()?.saturating_sub(self.chunker.offset);
        let body_len = input.seek(SeekFrom::End(0))?.saturating_sub(first_chunk);
        let index = index.min(body_len.saturating_sub(1) / SEALED_LEN as u64);
        input.seek(SeekFrom::Start(first_chunk + index * SEALED_LEN as u64))?;
        self.chunker.restart_at(index);
        self.loaded = false;
        Ok(())
    }

    fn authenticated_len(&mut self) -> Result<u64, Error> {
        self.go_to_chunk(u64::MAX)?;
        while !(self.loaded && self.chunk.last) {
            self.load_next()?;
        }
        Ok(self.chunk.position() + self.chunk.len as u64)
    }
}

impl<R: Read + Seek> Seek for Decryptor<R> {
    /// A place past the end reads as empty. A place before the start is refused, and leaves the
    /// decryptor usable where it was.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let target = self.unless_failed(|this| {
            let target = match to {
                SeekFrom::Start(position) => Some(position),
                SeekFrom::Current(step) => this.position.checked_add_signed(step),
                SeekFrom::End(step) => this.authenticated_len()?.checked_add_signed(step),
            };
            this.position = target.unwrap_or(this.position);
            this.go_to_chunk(this.position / CHUNK_LEN as u64)?;
            Ok(target)
        })?;
        target.ok_or_else(|| {
            let reason = "cannot seek before the start of the file, or past 2^64 bytes";
            io::Error::new(io::ErrorKind::InvalidInput, reason)
        })
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        Ok(self.unless_failed(|this| Ok(this.position))?)
    }
}

impl<R> fmt::Debug for Decryptor<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decryptor")
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
