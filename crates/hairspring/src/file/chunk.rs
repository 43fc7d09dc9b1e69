//! A chunk's buffer, and the cutting of a stream into chunks.

use std::io::{self, Read};

use super::{CHUNK_LEN, SEALED_LEN};
use crate::secret::SecretSlice;

/// So that no vector load or store straddles two cache lines.
const ALIGNMENT: usize = 64;
/// A sealed chunk, and one byte of the next to show that there is one.
const CAPACITY: usize = SEALED_LEN + 1;

/// One chunk, which is sealed or opened where it lies.
pub(super) struct Chunk {
    storage: SecretSlice<u8>,
    start: usize,
    pub(super) len: usize,
    pub(super) index: u64,
    pub(super) last: bool,
}

impl Chunk {
    pub(super) fn new() -> Self {
        let storage = SecretSlice::<u8>::zeroed(CAPACITY + ALIGNMENT);
        let start = storage.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Self {
            storage,
            start,
            len: 0,
            index: 0,
            last: false,
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.storage[self.start..][..self.len]
    }

    /// The whole buffer, whatever `len` is.
    pub(super) fn space(&mut self) -> &mut [u8] {
        &mut self.storage[self.start..][..CAPACITY]
    }

    /// Where the chunk starts in the plaintext.
    pub(super) fn position(&self) -> u64 {
        self.index * CHUNK_LEN as u64
    }
}

/// Cuts a stream into chunks. The last is the one that the stream's end follows.
pub(super) struct Chunker<R> {
    pub(super) input: R,
    chunk_len: usize,
    next_index: u64,
    /// The first byte of the next chunk, which was read to learn that there is one.
    lookahead: Option<u8>,
    /// How far `input` is from the start of chunk 0.
    pub(super) offset: u64,
    pub(super) ended: bool,
}

impl<R: Read> Chunker<R> {
    /// `input` stands at the start of chunk `index`.
    pub(super) fn new(input: R, chunk_len: usize, index: u64) -> Self {
        Self {
            input,
            chunk_len,
            next_index: index,
            lookahead: None,
            offset: index * chunk_len as u64,
            ended: false,
        }
    }

    /// Takes note that `input` has been moved to the start of chunk `index`.
    pub(super) fn restart_at(&mut self, index: u64) {
        self.next_index = index;
        self.lookahead = None;
        self.offset = index * self.chunk_len as u64;
        self.ended = false;
    }

    pub(super) fn read_into(&mut self, chunk: &mut Chunk) -> io::Result<()> {
        let space = &mut chunk.space()[..=self.chunk_len];
        let mut len = 0;
        if let Some(byte) = self.lookahead.take() {
            space[0] = byte;
            len = 1;
        }
        let fresh = read_fully(&mut self.input, &mut space[len..])?;
        self.offset += fresh as u64;
        len += fresh;
        self.ended = len <= self.chunk_len;
        self.lookahead = (!self.ended).then(|| space[self.chunk_len]);
        chunk.len = len.min(self.chunk_len);
        chunk.index = self.next_index;
        chunk.last = self.ended;
        self.next_index += 1;
        Ok(())
    }
}

/// Fills `buffer`, and stops short only at the input's end.
pub(super) fn read_fully(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut len = 0;
    while len < buffer.len() {
        match input.read(&mut buffer[len..]) {
            Ok(0) => break,
            Ok(count) => len += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(len)
}
