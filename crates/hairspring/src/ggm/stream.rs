//! The keystream: the outputs at `nonce ‖ counter`, joined as one bit string.

use inout::InOutBuf;

use super::tree::Tree;
use super::{Key, Parameters};
use crate::NONCE_LEN;
use crate::backend::ggm::bits;
use crate::backend::{Cpu, xor};
use crate::secret::{Secret, SecretSlice};

/// A seekable keystream. It computes nothing until it is read, and at first no more than is read.
pub(crate) struct Stream {
    parameters: Parameters,
    cpu: Cpu,
    tree: Tree,
    /// The input of block 0.
    origin: u128,
    /// In bits. An output has under 2^28, so this cannot overflow.
    position: u64,
    /// The bits read by finished calls since the last jump. The stream works up to as far ahead,
    /// so that small reads soon get whole batches, and at most half of the work is wasted.
    streak: u64,
    /// The outputs of `held.count` blocks, each starting on a byte.
    outputs: SecretSlice<u8>,
    held: Held,
}

/// The blocks whose leaves are in the tree's multiplier, and how much of them is computed.
#[derive(Clone, Copy, Default)]
struct Held {
    first: u64,
    count: u64,
    /// All of them, unless `count` is 1.
    rows: usize,
}

impl Stream {
    pub(crate) fn new(key: Key, nonce: &[u8; NONCE_LEN]) -> Self {
        let tree = Tree::new(&key);
        let mut stream = Self {
            outputs: SecretSlice::zeroed(tree.multiplier.batch() * key.parameters.output_len()),
            parameters: key.parameters,
            cpu: key.cpu,
            tree,
            origin: 0,
            position: 0,
            streak: 0,
            held: Held::default(),
        };
        stream.restart(nonce);
        stream
    }

    /// Goes to the start of another nonce's keystream, keeping the levels that the two share.
    pub(crate) fn restart(&mut self, nonce: &[u8; NONCE_LEN]) {
        let mut input = [0; 16];
        input[..NONCE_LEN].copy_from_slice(nonce);
        self.origin = u128::from_be_bytes(input);
        self.held = Held::default();
        self.jump(0);
    }

    /// The length in whole bytes.
    pub(crate) fn len(&self) -> u128 {
        u128::from(self.block_bits() << 32) / 8
    }

    /// The whole bytes before the next bit to be read.
    pub(crate) fn position(&self) -> u128 {
        u128::from(self.position / 8)
    }

    /// The whole bytes that can still be read.
    pub(crate) fn remaining(&self) -> u128 {
        u128::from((self.block_bits() << 32) - self.position) / 8
    }

    /// `byte` is at most [`len`](Self::len).
    pub(crate) fn seek(&mut self, byte: u128) {
        assert!(byte <= self.len(), "the caller checks the position");
        self.jump(8 * byte as u64);
    }

    /// Goes to the first bit of an output, which need not start a byte.
    pub(crate) fn seek_block(&mut self, block: u32) {
        self.jump(u64::from(block) * self.block_bits());
    }

    /// XORs the next bytes, at most [`remaining`](Self::remaining), into `buffer`.
    pub(crate) fn apply(&mut self, mut buffer: InOutBuf<'_, '_, u8>) {
        let cpu = self.cpu;
        self.read(buffer.len(), &mut |offset, bytes| {
            let rest = buffer.reborrow().split_at(offset).1;
            xor(cpu, rest.split_at(bytes.len()).0, bytes);
        });
    }

    /// Writes the next bytes, at most [`remaining`](Self::remaining).
    pub(crate) fn fill(&mut self, out: &mut [u8]) {
        self.read(out.len(), &mut |offset, bytes| {
            out[offset..][..bytes.len()].copy_from_slice(bytes);
        });
    }

    fn block_bits(&self) -> u64 {
        self.parameters.output_bits() as u64
    }

    fn jump(&mut self, position: u64) {
        (self.position, self.streak) = (position, 0);
    }

    /// Hands the next `len` bytes to `sink` in pieces, each with its offset.
    fn read(&mut self, len: usize, sink: &mut dyn FnMut(usize, &[u8])) {
        assert!(len as u128 <= self.remaining(), "the caller checks this");
        let horizon = self.position + self.streak.max(8 * len as u64);
        let mut shifted = Secret([0; 256]);
        let mut done = 0;
        while done < len {
            let (start, available) = self.locate(horizon);
            let whole = (available / 8).min(len - done);
            let piece = if whole == 0 {
                shifted[0] = self.straddling_byte(horizon);
                &shifted[..1]
            } else if start.is_multiple_of(8) {
                &self.outputs[start / 8..][..whole]
            } else {
                let piece = &mut shifted[..whole.min(256)];
                bits::extract(&self.outputs, start, piece);
                piece
            };
            sink(done, piece);
            done += piece.len();
            self.position += 8 * piece.len() as u64;
        }
        self.streak += 8 * len as u64;
    }

    /// The byte at the position, bit by bit, for when it spans two computed pieces.
    fn straddling_byte(&mut self, horizon: u64) -> u8 {
        let mut byte = 0;
        for _ in 0..8 {
            let (bit, _) = self.locate(horizon);
            byte = byte << 1 | self.outputs[bit / 8] >> (7 - bit % 8) & 1;
            self.position += 1;
        }
        self.position -= 8;
        byte
    }

    /// The bit of `outputs` that is at the position, and how many of its block are ready from there
    /// on: one at least. Work that is shared with the bits before `horizon` is done for them too.
    fn locate(&mut self, horizon: u64) -> (usize, usize) {
        let (parameters, block_bits) = (self.parameters, self.block_bits());
        let (shape, output_len) = (parameters.shape, parameters.output_len());
        let block = self.position / block_bits;
        let offset = (self.position % block_bits) as usize;
        let wanted_bits = horizon - block * block_bits;

        if !(self.held.first..self.held.first + self.held.count).contains(&block) {
            let wanted = wanted_bits.div_ceil(block_bits).min((1 << 32) - block);
            let wanted = usize::try_from(wanted).unwrap_or(usize::MAX);
            let input = self.origin | u128::from(block);
            self.held = Held {
                first: block,
                count: self.tree.load_leaves(input, wanted) as u64,
                rows: 0,
            };
        }
        let held = &mut self.held;
        if offset >= held.rows * shape.row_bits() {
            let multiplier = &mut self.tree.multiplier;
            let end = match held.count {
                1 => (wanted_bits.min(block_bits) as usize)
                    .div_ceil(shape.row_bits())
                    .next_multiple_of(multiplier.granule())
                    .min(shape.rows),
                _ => shape.rows,
            };
            let out = shape.rows_len(held.rows)..held.count as usize * shape.rows_len(end);
            multiplier.rows(held.rows..end, &mut self.outputs[out]);
            held.rows = end;
        }
        let start = 8 * output_len * (block - held.first) as usize + offset;
        (start, held.rows * shape.row_bits() - offset)
    }
}
