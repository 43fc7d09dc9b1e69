//! Rejection sampling for every `P` and `D`. Branches depend only on where rejections fall.

use crate::backend::spring::Symbols;
use crate::bits::{BitWriter, Pending};
use crate::secret::Secret;

/// This many empty blocks in a row end a keystream.
const EMPTY_LIMIT: u32 = 64;
/// How far past its output [`Sampler::write`] may reach.
pub(super) const SLACK: usize = 64 + BitWriter::SLACK;
/// The length of SPRING-RS-PRF's output.
pub(super) const PRF_SYMBOLS: usize = 96;

/// The top `BITS` bits of each of 16 nibbles, side by side at the top of a word.
fn squeeze<const BITS: u32>(mut nibbles: u64) -> u64 {
    if BITS < 4 {
        // Each round joins neighbouring fields, whose kept bits are at their tops.
        for field in [4, 8, 16, 32] {
            let kept = BITS * field / 4;
            let pairs = (u128::from(u64::MAX) / ((1 << (2 * field)) - 1)) as u64;
            let tops = pairs * (((1 << kept) - 1) << (2 * field - kept));
            nibbles = nibbles & tops | (nibbles << field & tops) >> kept;
        }
    }
    nibbles
}

/// Appends the symbols of a block's runs of 8 or 16, which are whole bytes, and returns their
/// length. A rejected run is written too, and then written over.
fn write_runs<const BITS: u32>(block: &Symbols, run_len: u32, out: &mut [u8]) -> usize {
    let (out, mut len) = (&mut out[..SLACK], 0);
    for (n, &nibbles) in block.nibbles.as_chunks().0.iter().enumerate() {
        let symbols = squeeze::<BITS>(u64::from_be_bytes(nibbles));
        let [first, second] = ((block.rejected >> (16 * n)) as u16).to_le_bytes();
        out[len..][..8].copy_from_slice(&symbols.to_be_bytes());
        if run_len == 16 {
            len += 2 * BITS as usize * usize::from(first | second == 0);
        } else {
            len += BITS as usize * usize::from(first == 0);
            out[len..][..8].copy_from_slice(&(symbols << (8 * BITS)).to_be_bytes());
            len += BITS as usize * usize::from(second == 0);
        }
    }
    len
}

/// Appends a block's accepted symbols for `D = 1`.
fn write_singly<const BITS: u32>(block: &Symbols, writer: &mut BitWriter<'_>) {
    for (n, &nibbles) in block.nibbles.as_chunks().0.iter().enumerate() {
        let (mut symbols, mut count) = (squeeze::<BITS>(u64::from_be_bytes(nibbles)), 16);
        let mut rejected = (block.rejected >> (16 * n)) as u16;
        while rejected != 0 {
            // Close the last gap, which leaves the earlier ones where they are.
            let last = rejected.ilog2();
            let after = u64::MAX >> (last * BITS);
            symbols = symbols & !after | symbols << BITS & after;
            (rejected, count) = (rejected ^ 1 << last, count - 1);
        }
        if count > 0 {
            writer.push(symbols, count * BITS);
        }
    }
}

/// What carries over from one block of a keystream to the next.
#[derive(Clone, Default)]
pub(super) struct Sampler {
    /// The number of empty blocks since the last that gave anything.
    empty_run: u32,
}

impl Sampler {
    /// Whether empty blocks have ended the keystream.
    pub(super) fn stalled(&self) -> bool {
        self.empty_run >= EMPTY_LIMIT
    }

    /// Writes the blocks' accepted symbols after `pending`, and returns the number of whole bytes.
    /// `out` needs [`SLACK`] bytes beyond the symbols.
    pub(super) fn write(
        &mut self,
        blocks: &[Symbols],
        symbol_bits: u32,
        run_len: u32,
        pending: &mut Pending,
        out: &mut [u8],
    ) -> usize {
        match symbol_bits {
            1 => self.write_as::<1>(blocks, run_len, pending, out),
            2 => self.write_as::<2>(blocks, run_len, pending, out),
            3 => self.write_as::<3>(blocks, run_len, pending, out),
            _ => self.write_as::<4>(blocks, run_len, pending, out),
        }
    }

    fn write_as<const BITS: u32>(
        &mut self,
        blocks: &[Symbols],
        run_len: u32,
        pending: &mut Pending,
        out: &mut [u8],
    ) -> usize {
        if run_len == 1 {
            let mut writer = BitWriter::new(out, pending);
            for block in blocks {
                if self.stalled() {
                    break;
                }
                write_singly::<BITS>(block, &mut writer);
                self.note(u64::from(block.rejected == u128::MAX), 1);
            }
            return writer.finish();
        }
        let mut written = 0;
        for block in blocks {
            if self.stalled() {
                break;
            }
            let len = write_runs::<BITS>(block, run_len, &mut out[written..]);
            self.note(u64::from(len == 0), 1);
            written += len;
        }
        written
    }

    /// Notes `blocks` blocks, at most 64, of which those in the mask `empty` gave nothing.
    ///
    /// A run of empty blocks that reaches the limit among them starts them, so if the stream has
    /// now stalled, all of their output lies beyond its end.
    pub(super) fn note(&mut self, empty: u64, blocks: u32) {
        self.empty_run += empty.trailing_ones();
        if empty.trailing_ones() < blocks && !self.stalled() {
            self.empty_run = (empty << (64 - blocks)).leading_ones();
        }
    }
}

/// Fills `output` with a block's first accepted symbols, and zeros if they run out.
pub(super) fn write_prf(block: &Symbols, symbol_bits: u32, output: &mut [u8]) {
    let mut all = Secret([0; 64 + 2 * BitWriter::SLACK]);
    let (blocks, mut pending) = (core::slice::from_ref(block), Pending::new(0));
    Sampler::default().write(blocks, symbol_bits, 1, &mut pending, &mut *all);
    output.copy_from_slice(&all[..output.len()]);
}
