//! SPRING-RS's rounding of a wide batch, and its rejections for `P = 16` and `D = 16`.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::Symbols;
use super::transform::Work;
use super::wide::Chore;
use crate::backend::declassify;
use crate::backend::lanes::{Lanes, transpose};
use crate::backend::macros::unroll;

/// The size of [`Runs`], in vectors.
pub(super) const RUNS_LEN: usize = 37;
/// A 16-byte store at any offset that fits a byte stays inside this, so it needs no check.
pub(super) const WINDOW: usize = 255 + 16;

/// In each word, the symbols of coefficients `j..j + 4` as two bytes; and bytes that are zero if
/// one of those is rejected.
#[inline(always)]
fn four_symbols<V: Lanes>(work: &Work<V>, j: usize) -> (V, V) {
    let even = V::zip_high_bytes(work, j, j + 2);
    let odd = V::zip_high_bytes(work, j + 1, j + 3);
    let (high, low) = (V::zeroed().sub_bytes(even), V::zeroed().sub_bytes(odd));
    (
        V::splat(0xf0f0).select(high, low >> 4),
        even.merge_zeros(odd),
    )
}

/// Rounds a transformed batch for any `P` and `D`.
#[inline(always)]
pub(super) fn round_to_symbols<V: Lanes>(work: &Work<V>, symbols: &mut [Symbols]) {
    let mut words = [V::zeroed(); 8];
    for quarter in 0..4 {
        unroll!(w in [0, 1, 2, 3, 4, 5, 6, 7] {
            words[w] = four_symbols(work, 32 * quarter + 4 * w).0;
        });
        let blocks = transpose(words);
        for (b, symbols) in symbols.iter_mut().enumerate() {
            symbols.nibbles.as_chunks_mut().0[quarter] = block::<V>(&blocks, b);
        }
    }
    for (w, word) in words.iter_mut().enumerate() {
        *word = V::zeroed();
        unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
            let bytes = V::zip_high_bytes(work, 16 * w + bit, 16 * w + bit + 8);
            *word = word.push_top_bit(bytes.zero_bytes());
        });
    }
    declassify::rejections(&mut words);
    let blocks = transpose(words);
    for (b, symbols) in symbols.iter_mut().enumerate() {
        symbols.rejected = u128::from_le_bytes(block::<V>(&blocks, b));
    }
}

/// Lane `b`'s eight words, after a transposition.
#[inline(always)]
fn block<V: Lanes>(transposed: &[V; 8], b: usize) -> [u8; 16] {
    cast_slice(transposed)[b % 8 * V::GROUPS + b / 8]
}

/// A batch's output before the rejected runs are dropped. A run is 8 bytes, and a block has four
/// pairs of them.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Runs<V> {
    /// `pairs[p][l]`, group `g`: pair `p` of block `8 g + l`. Without a compress instruction, a
    /// rejected first run has already been replaced by the second.
    pairs: [[V; 8]; 4],
    /// `ends[p]`, word `b`: how many bytes block `b` keeps, up to the end of pair `p`.
    ends: [V; 4],
    /// With a compress instruction, word `b` has a bit for each run that block `b` keeps.
    kept: V,
}

// SAFETY: it is `repr(C)` and holds only `V`s, so it has no padding and no invalid value.
unsafe impl<V: Pod> Pod for Runs<V> {}

impl<V: Lanes> Runs<V> {
    /// Rounds a transformed batch, and returns its empty blocks as a bit mask.
    #[inline(always)]
    pub(super) fn round(&mut self, work: &Work<V>) -> u64 {
        const { assert!(size_of::<Self>() == RUNS_LEN * V::BYTES) };
        let (mut end, mut kept) = (V::zeroed(), V::zeroed());
        for p in 0..4 {
            let (mut words, mut accepted) = ([V::zeroed(); 8], [V::zeroed(); 2]);
            unroll!(run in [0, 1] {
                let mut zeros = V::splat(0xffff);
                unroll!(w in [0, 1, 2, 3] {
                    let (symbols, rejected) = four_symbols(work, 32 * p + 16 * run + 4 * w);
                    (words[4 * run + w], zeros) = (symbols, zeros.merge_zeros(rejected));
                });
                accepted[run] = zeros.zero_bytes().zero_words();
            });
            declassify::rejections(&mut accepted);
            if V::COMPRESS.is_some() {
                kept = kept | accepted[0] & V::splat(1 << (2 * p));
                kept = kept | accepted[1] & V::splat(2 << (2 * p));
            } else {
                unroll!(w in [0, 1, 2, 3] {
                    words[w] = accepted[0].select(words[w], words[w + 4]);
                });
            }
            self.pairs[p] = transpose(words);
            // An accepted run's mask is -1.
            end = end - ((accepted[0] + accepted[1]) << 3);
            self.ends[p] = end;
        }
        self.kept = kept;
        let empty = end.zero_words().top_bits();
        if empty == 0 { 0 } else { even_bits(empty) }
    }
}

/// Bits 0, 2, 4, … of `bits`, side by side. A random block is empty once in 2^32.
#[cold]
fn even_bits(bits: u64) -> u64 {
    (0..32).map(|i| (bits >> (2 * i) & 1) << i).sum()
}

/// Copies out the accepted runs of a step. Addresses depend on where the rejections fell.
pub(super) struct Compactor<'a, V> {
    runs: &'a [Runs<V>; 2],
    out: &'a mut [u8],
    written: usize,
}

impl<'a, V: Lanes> Compactor<'a, V> {
    #[inline(always)]
    pub(super) fn new(runs: &'a [Runs<V>; 2], out: &'a mut [u8]) -> Self {
        Self {
            runs,
            out,
            written: 0,
        }
    }

    #[inline(always)]
    pub(super) fn written(&self) -> usize {
        self.written
    }

    #[inline(always)]
    fn append(&mut self, batch: usize, b: usize) {
        let Runs { pairs, ends, kept } = &self.runs[batch];
        let (ends, kept): (&[u8], &[u8]) = (cast_slice(ends), bytemuck::bytes_of(kept));
        let window = &mut self.out[self.written..self.written + WINDOW];
        let pair = |p: usize| block(&pairs[p], b);
        let end = |p: usize| usize::from(ends[p * V::BYTES + 2 * b]);
        if let Some(compress) = V::COMPRESS {
            let runs = V::gather([&pair(0), &pair(1), &pair(2), &pair(3)]);
            compress(runs, kept[2 * b]).store(window);
        } else {
            unroll!(p in [0, 1, 2, 3] {
                let start = p.checked_sub(1).map_or(0, end);
                window[start..start + 16].copy_from_slice(&pair(p));
            });
        }
        self.written += end(3);
    }
}

impl<V: Lanes> Chore for Compactor<'_, V> {
    #[inline(always)]
    fn advance(&mut self, batch: usize, part: usize) {
        // A batch has 8, 16 or 32 blocks for the 16 parts.
        if V::GROUPS > 1 {
            for n in 0..V::GROUPS / 2 {
                self.append(batch, part * (V::GROUPS / 2) + n);
            }
        } else if part.is_multiple_of(2) {
            self.append(batch, part / 2);
        }
    }
}
