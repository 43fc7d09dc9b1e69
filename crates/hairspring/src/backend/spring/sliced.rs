//! SPRING-CRT at many secret inputs at once, one in each byte of a vector.
//!
//! For each byte of a unit and each nibble of the input, the key has a table of that nibble's 16
//! subset sums. A byte shuffle looks it up for the whole batch, in a register, so no address
//! depends on an input.

use bytemuck::{cast_slice, cast_slice_mut};

use super::constants::{Plan, row};
use super::subset::Units;
use super::transform::{
    Work, dft16, exp_scaled, reduce_less_one, round_to_words, transform_columns,
};
use super::wide::{MAX_STEP_LEN, vectors};
use crate::backend::lanes::{self, Lanes, Line, on_lanes, transpose};
use crate::backend::macros::unroll;
use crate::backend::{Backend, Cpu};
use crate::secret::SecretSlice;

/// The number of inputs in a full batch.
pub(crate) fn batch_len(cpu: Cpu) -> usize {
    16 * lanes::groups(cpu)
}

/// The fewest inputs for which a batch is faster than one call each. The portable back end has
/// no byte shuffle, so there it never is.
pub(crate) fn break_even(cpu: Cpu) -> usize {
    match cpu.backend() {
        Backend::Portable => usize::MAX,
        Backend::Ssse3 | Backend::Neon => 7,
        Backend::Avx2 => 11,
        Backend::Avx512 => 13,
    }
}

/// The 16 subset sums of each nibble, for eight bytes of a unit: `[nibble][byte]`.
type Strip = [[[u8; 16]; 8]; 32];

/// A 128-bit key's strips, 96 KiB in all: 16 for `Rq`, then 8 for `R2`.
pub(crate) struct Table(SecretSlice<Strip>);

impl Table {
    pub(crate) fn new(units: Units<'_>) -> Self {
        let mut strips = SecretSlice::<Strip>::zeroed(24);
        for (s, strip) in strips.iter_mut().enumerate() {
            let bytes = |unit: usize| match s {
                ..16 => &units.rq[unit].0[8 * s..][..8],
                _ => &units.r2[unit].0[8 * (s - 16)..][..8],
            };
            for (nibble, tables) in strip.iter_mut().enumerate() {
                // The first nibble's tables carry `a`.
                let first = if nibble == 0 { bytes(0) } else { &[0; 8] };
                let terms = [1, 2, 3, 4].map(|bit| bytes(4 * nibble + bit));
                for (byte, table) in tables.iter_mut().enumerate() {
                    *table = subset_sums(first[byte], terms.map(|term| term[byte]));
                }
            }
        }
        Self(strips)
    }
}

fn subset_sums(first: u8, terms: [u8; 4]) -> [u8; 16] {
    let mut sums = [first; 16];
    for (bit, term) in terms.into_iter().enumerate() {
        for (subset, sum) in sums.iter_mut().enumerate() {
            *sum = sum.wrapping_add(term & 0u8.wrapping_sub(subset as u8 >> bit & 1));
        }
    }
    sums
}

/// Working memory for batches.
pub(crate) struct Scratch(SecretSlice<Line>);

impl Scratch {
    pub(crate) fn new(cpu: Cpu) -> Self {
        Self(vectors(cpu, 2 * 129 + 32 + 64))
    }
}

on_lanes! {
    /// Replaces each input, of at most [`batch_len`], by `Σ r_j 2^j` with its lowest bit cleared.
    pub(crate) fn evaluate(table: &Table, scratch: &mut Scratch, blocks: &mut [u128]) = evaluate_on;
}

#[inline(always)]
fn evaluate_on<V: Lanes>(table: &Table, scratch: &mut Scratch, blocks: &mut [u128]) {
    // This keeps a large kernel that would never run out of the portable build.
    assert!(V::FAST_LOOKUP, "`break_even` rules this back end out");
    let (work, rest) = cast_slice_mut::<_, V>(&mut scratch.0).split_at_mut(2 * 129);
    let work: &mut [Work<V>; 2] = bytemuck::from_bytes_mut(cast_slice_mut(work));
    let (nibbles, rest) = rest.split_first_chunk_mut().expect("scratch has room");
    let exponents: &mut [V; 64] = rest.first_chunk_mut().expect("scratch has room");
    let (rq, r2) = table.0.split_at(16);
    slice_inputs(blocks, nibbles);

    for (i2, strip) in rq.iter().enumerate() {
        let logs = sum_strip(strip, nibbles);
        unroll!(i1 in [0, 1, 2, 3, 4, 5, 6, 7] {
            let [low, high] = exp_scaled(logs[i1]);
            work[0][16 * i1 + row(i2)] = reduce_less_one(low);
            work[1][16 * i1 + row(i2)] = reduce_less_one(high);
        });
    }
    for (strip, exponents) in r2.iter().zip(exponents.as_chunks_mut().0) {
        *exponents = sum_strip(strip, nibbles);
    }

    let plan = Plan::of::<V>();
    for work in work.iter_mut() {
        for row in work.as_chunks_mut().0 {
            dft16(plan, &mut { *row }, row);
        }
    }
    transform_columns(plan, work);

    let units = r2_units(exponents);
    for (half, work) in work.iter().enumerate() {
        let mut words = round_to_words(work);
        unroll!(w in [0, 1, 2, 3, 4, 5, 6, 7] {
            words[w] = words[w] ^ units[2 * w].zip::<1>(units[2 * w + 1])[half];
        });
        let transposed = transpose(words);
        let outputs: &[[u8; 16]] = cast_slice(&transposed);
        for (g, blocks) in blocks.chunks_mut(8).skip(half).step_by(2).enumerate() {
            for (l, block) in blocks.iter_mut().enumerate() {
                *block = u128::from_le_bytes(outputs[l * V::GROUPS + g]) & !1;
            }
        }
    }
}

/// Puts nibble `n` of input `i` in byte `i` of `nibbles[n]`.
#[inline(always)]
fn slice_inputs<V: Lanes>(inputs: &[u128], nibbles: &mut [V; 32]) {
    // Row `l` has input `16 g + l` in group `g`.
    let mut rows = [V::zeroed(); 16];
    let groups: &mut [[u8; 16]] = cast_slice_mut(&mut rows);
    for (i, input) in inputs[..inputs.len().min(MAX_STEP_LEN)].iter().enumerate() {
        groups[i % 16 * V::GROUPS + i / 16] = input.to_le_bytes();
    }
    // Four perfect shuffles transpose 16 by 16 bytes.
    for _ in 0..4 {
        let before = rows;
        unroll!(n in [0, 1, 2, 3, 4, 5, 6, 7] {
            [rows[2 * n], rows[2 * n + 1]] = before[n].zip::<1>(before[n + 8]);
        });
    }
    for (row, nibbles) in rows.into_iter().zip(nibbles.as_chunks_mut().0) {
        *nibbles = [row & V::splat(0x0f0f), row >> 4 & V::splat(0x0f0f)];
    }
}

#[inline(always)]
fn sum_strip<V: Lanes>(strip: &Strip, nibbles: &[V; 32]) -> [V; 8] {
    let mut sums = [V::zeroed(); 8];
    for (tables, &nibble) in strip.iter().zip(nibbles) {
        unroll!(byte in [0, 1, 2, 3, 4, 5, 6, 7] {
            sums[byte] = sums[byte].add_bytes(V::repeat(&tables[byte]).lookup(nibble));
        });
    }
    sums
}

/// [`super::r2::from_exponents`] for every byte lane: vector `n` has bits `8 n..8 n + 8` of each unit.
#[inline(always)]
fn r2_units<V: Lanes>(exponents: &[V; 64]) -> [V; 16] {
    let each_byte = |byte: u8| u16::from_le_bytes([byte; 2]);
    let mut unit = [V::zeroed(); 16];
    unit[0] = V::splat(0x0101);
    // Multiply by 1 + Y^j for j = 8 q + r, from the top down.
    unroll!(q in [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] {
        for r in (usize::from(q == 0)..8).rev() {
            let power = (8 * q + r).trailing_zeros();
            let bit = V::splat(each_byte(1 << power));
            let used = (exponents[(8 * q + r) >> (power + 1)] & bit ^ bit).zero_bytes();
            let upper = used & V::splat(each_byte(0xff << r));
            let lower = used ^ upper;
            // So far the unit is 1 + O(Y^j), so bytes 1 to q - 1 are zero and have nothing to give.
            for n in (2 * q + 1..16).rev() {
                unit[n] = unit[n] ^ unit[n - q] << r & upper ^ unit[n - q - 1] >> (8 - r) & lower;
            }
            if q > 0 && q < 8 {
                unit[2 * q] = unit[2 * q] ^ unit[q] << r & upper;
            }
            unit[q] = unit[q] ^ unit[0] << r & upper;
        }
    });
    // Substitute Y = 1 + X.
    for byte in &mut unit {
        for (shift, mask) in [(1, 0x5555), (2, 0x3333), (4, 0x0f0f)] {
            *byte = *byte ^ *byte >> shift & V::splat(mask);
        }
    }
    unroll!(distance in [1, 2, 4, 8] {
        for n in 0..16 {
            if n & distance == 0 {
                unit[n] = unit[n] ^ unit[n + distance];
            }
        }
    });
    unit
}
