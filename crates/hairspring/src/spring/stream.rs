//! A place in a SPRING keystream, from which any number of bytes can be read.

use core::ops::Range;

use inout::InOutBuf;

use super::Rounding;
use super::counter::StreamKey;
use super::generator::Generator;
use crate::backend::{Cpu, xor};
use crate::secret::SecretSlice;
use crate::{Error, NONCE_LEN};

/// Where keystream goes.
pub(crate) enum Sink<'i, 'o> {
    /// XORed with data.
    Xor(InOutBuf<'i, 'o, u8>),
    /// Written as it is.
    Write(&'o mut [u8]),
    /// This many bytes are passed over.
    Skip(usize),
}

impl Sink<'_, '_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Xor(buffer) => buffer.len(),
            Self::Write(out) => out.len(),
            Self::Skip(len) => *len,
        }
    }

    /// Takes `keystream` at offset `at`.
    fn put(&mut self, cpu: Cpu, at: usize, keystream: &[u8]) {
        match self {
            Self::Xor(buffer) => {
                let rest = buffer.reborrow().split_at(at).1;
                xor(cpu, rest.split_at(keystream.len()).0, keystream);
            }
            Self::Write(out) => out[at..][..keystream.len()].copy_from_slice(keystream),
            Self::Skip(_) => {}
        }
    }
}

fn nonce_value(nonce: &[u8; NONCE_LEN]) -> u128 {
    let mut bytes = [0; 16];
    bytes[16 - NONCE_LEN..].copy_from_slice(nonce);
    u128::from_be_bytes(bytes)
}

/// Every method must be given the key that the stream was made with.
#[derive(Clone)]
pub(crate) struct Stream {
    generator: Generator,
    buffer: SecretSlice<u8>,
    unread: Range<usize>,
    nonce: u128,
    first_block: u128,
    /// Bytes read since the start of `first_block`.
    offset: u128,
    /// The total that will be read, if the caller knows it.
    planned: Option<usize>,
}

impl Stream {
    /// The nonce is zero for the variants that take none.
    pub(crate) fn new(key: &StreamKey, nonce: &[u8; NONCE_LEN]) -> Self {
        let nonce = nonce_value(nonce);
        Self {
            generator: Generator::new(key, nonce),
            buffer: SecretSlice::zeroed(0),
            unread: 0..0,
            nonce,
            first_block: 0,
            offset: 0,
            planned: None,
        }
    }

    pub(crate) fn restart(&mut self, key: &StreamKey, nonce: &[u8; NONCE_LEN]) {
        self.nonce = nonce_value(nonce);
        self.move_to(key, 0);
    }

    /// Starts again at `block`, keeping the working memory.
    fn move_to(&mut self, key: &StreamKey, block: u128) {
        self.generator.restart(key, self.nonce, block);
        (self.unread, self.first_block, self.offset) = (0..0, block, 0);
    }

    /// Says that `total` bytes will be read in all, so that the first read can plan for them.
    pub(crate) fn expect_total(&mut self, total: usize) {
        self.planned = Some(total);
    }

    /// In bytes, rounded down. SPRING-RS counts from the block that it started at.
    pub(crate) fn position(&self, key: &StreamKey) -> u128 {
        let block_bits = key.variant().rounding.block_bits().unwrap_or(0);
        self.first_block * block_bits as u128 / 8 + self.offset
    }

    pub(crate) fn seek_block(&mut self, key: &StreamKey, block: u128) -> Result<(), Error> {
        if block >= key.variant().blocks() {
            return Err(Error::KeystreamExhausted);
        }
        self.move_to(key, block);
        Ok(())
    }

    /// Only for blocks of a fixed size.
    pub(crate) fn seek(&mut self, key: &StreamKey, byte: u128) -> Result<(), Error> {
        // Eight blocks are as many bytes as one is bits.
        let eight_blocks = key.variant().rounding.max_block_bits() as u128;
        if byte > key.variant().blocks() / 8 * eight_blocks {
            return Err(Error::KeystreamExhausted);
        }
        self.move_to(key, byte / eight_blocks * 8);
        self.read_up_to(key, &mut Sink::Skip((byte % eight_blocks) as usize));
        Ok(())
    }

    /// Whether `len` more bytes exist. Only a contrived SPRING-RS key can make a yes untrue.
    pub(crate) fn has(&self, key: &StreamKey, len: usize) -> bool {
        let needed = len.saturating_sub(self.unread.len()) as u128;
        let most = self.generator.max_bytes_left(key);
        if needed == 0 || !matches!(key.variant().rounding, Rounding::Rs { .. }) {
            return needed <= most;
        }
        // A run survives with probability 0.939 or more. By Hoeffding's bound, fewer than half
        // of the runs in 64 blocks or more survive with probability under 2^-280.
        const MARGIN: u128 = 64 * 64;
        if 2 * needed + MARGIN <= most {
            return true;
        }
        // Near the end, only a dry run can tell. The margin covers a step's backlog.
        needed <= most + MARGIN && self.clone().read_up_to(key, &mut Sink::Skip(len)) == len
    }

    /// Fills `sink`, or fails and leaves both it and the position as they were.
    pub(crate) fn read(&mut self, key: &StreamKey, mut sink: Sink<'_, '_>) -> Result<(), Error> {
        if !self.has(key, sink.len()) {
            return Err(Error::KeystreamExhausted);
        }
        let (start, done) = (self.offset, self.read_up_to(key, &mut sink));
        if done < sink.len() {
            self.undo(key, start, sink, done);
            return Err(Error::KeystreamExhausted);
        }
        Ok(())
    }

    /// Takes back the `done` bytes read from `start`, after a contrived key's keystream has ended
    /// without warning. Data in place is restored; what was overwritten cannot be.
    #[cold]
    fn undo(&mut self, key: &StreamKey, start: u128, sink: Sink<'_, '_>, done: usize) {
        self.move_to(key, self.first_block);
        while self.offset < start {
            let skip = usize::try_from(start - self.offset).unwrap_or(usize::MAX);
            self.read_up_to(key, &mut Sink::Skip(skip));
        }
        match sink {
            Sink::Xor(buffer) => {
                let written = &mut buffer.into_out()[..done];
                self.clone().read_up_to(key, &mut Sink::Xor(written.into()));
            }
            Sink::Write(out) => out.fill(0),
            Sink::Skip(_) => {}
        }
    }

    /// Fills as much of `sink` as the keystream allows, and returns how much that was.
    pub(crate) fn read_up_to(&mut self, key: &StreamKey, sink: &mut Sink<'_, '_>) -> usize {
        let len = sink.len();
        // Without a plan, expect as much again as has been read, so that many small reads soon
        // reach the wide kernel.
        let earlier = usize::try_from(self.offset).unwrap_or(usize::MAX);
        let expected = self
            .planned
            .map_or(earlier, |total| total.saturating_sub(earlier));
        // Writing straight to the sink leaves junk ahead, so it needs the rest to be sure to come.
        let direct = 4 * len as u128 + (1 << 16) < self.generator.max_bytes_left(key);

        let mut done = 0;
        loop {
            let take = self.unread.len().min(len - done);
            if take > 0 {
                sink.put(key.key.cpu, done, &self.buffer[self.unread.start..][..take]);
                self.unread.start += take;
                done += take;
            }
            let wanted = len.max(expected) - done;
            let Some(task) = (done < len)
                .then(|| self.generator.plan(key, wanted))
                .flatten()
            else {
                break;
            };
            let room = Generator::room(key, task);
            match sink {
                Sink::Write(out) if direct && len - done >= room => {
                    done += self.generator.run(key, task, &mut out[done..]);
                }
                _ => {
                    if self.buffer.len() < room {
                        self.buffer = SecretSlice::zeroed(room);
                    }
                    self.unread = 0..self.generator.run(key, task, &mut self.buffer);
                }
            }
        }
        self.offset += done as u128;
        done
    }
}
