//! One block in each group of a vector. It needs no table, and costs nothing to start.

use super::constants::{Plan, row};
use super::transform::{dft16, exp_scaled, reduce_less_one, round_to_top_bit, twisted_dft8};
use super::{Logs, Symbols};
use crate::backend::lanes::{self, Lanes, MAX_GROUPS, on_lanes, transpose};
use crate::backend::macros::unroll;
use crate::backend::{Cpu, declassify};

/// The number of blocks that cost as little as one.
pub(crate) fn batch_len(cpu: Cpu) -> usize {
    lanes::groups(cpu)
}

on_lanes! {
    /// `Σ r_j 2^j` for each prepared product, where `r_j` says whether `65 <= b_j <= 192`.
    pub(crate) fn round(products: &[Logs], rounded: &mut [u128]) = round_on;
}

on_lanes! {
    /// The symbols of each prepared product.
    pub(crate) fn symbols(products: &[Logs], symbols: &mut [Symbols]) = symbols_on;
}

/// Vector `j2` of the result has the high bytes of `t_j` for `j` in `16 j2..16 j2 + 16`.
/// Groups beyond `products` repeat the last one.
#[inline(always)]
fn interpolate<V: Lanes>(products: &[Logs]) -> [V; 8] {
    let plan = Plan::of::<V>();
    let mut pieces: [&[[u8; 16]]; MAX_GROUPS] = [&[]; MAX_GROUPS];
    unroll!(g in [0, 1, 2, 3] {
        pieces[g] = products[g.min(products.len() - 1)].0.as_chunks().0;
    });

    // The lanes are i1 for the first transform, and j1 for the second.
    let (mut inputs, mut columns) = ([V::zeroed(); 16], [V::zeroed(); 16]);
    unroll!(n in [0, 1, 2, 3, 4, 5, 6, 7] {
        let logs = V::gather([&pieces[0][n], &pieces[1][n], &pieces[2][n], &pieces[3][n]]);
        let [even, odd] = exp_scaled(logs);
        inputs[row(2 * n)] = reduce_less_one(even);
        inputs[row(2 * n + 1)] = reduce_less_one(odd);
    });
    dft16(plan, &mut inputs, &mut columns);
    let mut halves = [[[V::zeroed(); 8]]; 2];
    unroll!(h in [0, 1] {
        halves[h] = [transpose(columns.as_chunks().0[h])];
        twisted_dft8(&plan.across[h], &mut halves[h], 0, 1);
    });

    let mut runs = [V::zeroed(); 8];
    unroll!(j2 in [0, 1, 2, 3, 4, 5, 6, 7] {
        runs[j2] = halves[0][0][j2].pack_high_bytes(halves[1][0][j2]);
    });
    runs
}

/// Group `g`'s 128 bits, from the `top_bits` of its eight runs.
#[inline(always)]
fn join_runs(runs: &[u64; 8], g: usize) -> u128 {
    let mut bits = 0;
    unroll!(j2 in [0, 1, 2, 3, 4, 5, 6, 7] {
        bits |= u128::from((runs[j2] >> (16 * g)) as u16) << (16 * j2);
    });
    bits
}

#[inline(always)]
fn round_on<V: Lanes>(products: &[Logs], rounded: &mut [u128]) {
    for (products, rounded) in products
        .chunks(V::GROUPS)
        .zip(rounded.chunks_mut(V::GROUPS))
    {
        let (runs, mut bits) = (interpolate::<V>(products), [0; 8]);
        unroll!(j2 in [0, 1, 2, 3, 4, 5, 6, 7] {
            bits[j2] = round_to_top_bit(runs[j2]).top_bits();
        });
        for (g, rounded) in rounded.iter_mut().enumerate() {
            *rounded = join_runs(&bits, g);
        }
    }
}

#[inline(always)]
fn symbols_on<V: Lanes>(products: &[Logs], symbols: &mut [Symbols]) {
    for (products, symbols) in products
        .chunks(V::GROUPS)
        .zip(symbols.chunks_mut(V::GROUPS))
    {
        let runs = interpolate::<V>(products);
        let (mut rejected, mut pairs) = ([0; 8], runs);
        unroll!(j2 in [0, 1, 2, 3, 4, 5, 6, 7] {
            rejected[j2] = runs[j2].zero_bytes().top_bits();
            let bytes = V::zeroed().sub_bytes(runs[j2]);
            pairs[j2] = V::splat(0xf000).select(bytes << 8, bytes >> 4);
        });
        declassify::rejections(&mut rejected);
        let mut quarters = [V::zeroed(); 4];
        unroll!(q in [0, 1, 2, 3] {
            quarters[q] = pairs[2 * q].pack_high_bytes(pairs[2 * q + 1]);
        });
        for (g, symbols) in symbols.iter_mut().enumerate() {
            symbols.rejected = join_runs(&rejected, g);
            unroll!(q in [0, 1, 2, 3] {
                let quarter = &bytemuck::bytes_of(&quarters[q])[16 * g..][..16];
                symbols.nibbles[16 * q..][..16].copy_from_slice(quarter);
            });
        }
    }
}
