//! What follows the rounding: the product in `R2` for SPRING-CRT, and the code for SPRING-BCH.

use super::r2::multiply;
use crate::backend::carryless::{Block, Carryless, on_carryless};
use crate::backend::macros::unroll;

/// The generator polynomial of the BCH code.
const GENERATOR: u128 = 0xa401_37e3_da81_d585;

on_carryless! {
    /// SPRING-BCH's output for one block's rounded bits.
    pub(crate) fn bch_code(rounded: u128) -> u64 = bch_code_on;
}

on_carryless! {
    /// SPRING-BCH's keystream for a wide step: 8 bytes a block.
    pub(crate) fn bch_step(rounded: &[Block], out: &mut [u8]) = bch_step_on;
}

on_carryless! {
    /// SPRING-CRT's keystream for a wide step: 127 bytes for every eight blocks.
    ///
    /// Block `c`'s product in `R2` is its batch's base times its entry of `factors`. Both that and
    /// its rounded bits must already be rotated left by `c % 8 - lead`, which is where they fall in
    /// the output when `lead` bits, 0 or 1, come before them. Those bits are the top of `out[0]`,
    /// and the byte after the step is left to start with the bits that remain.
    pub(crate) fn crt_step(
        rounded: &[Block],
        bases: &[u128; 2],
        factors: &[Block],
        lead: u32,
        out: &mut [u8],
    ) = crt_step_on;
}

/// Each block's code word, in its high half.
#[inline(always)]
fn encode<C: Carryless>(rounded: C) -> C {
    let generator = C::splat(GENERATOR << 64 | GENERATOR);
    let r_64 = (rounded & C::splat(1 << 64)).negate_halves();
    rounded.mul_lows(generator).swap_halves() ^ rounded.mul_highs(generator) ^ r_64
}

#[inline(always)]
fn bch_code_on<C: Carryless>(rounded: u128) -> u64 {
    (encode(C::Single::splat(rounded)).first() >> 64) as u64
}

#[inline(always)]
fn bch_step_on<C: Carryless>(rounded: &[Block], out: &mut [u8]) {
    let groups = rounded.len() / 16;
    for batch in 0..2 {
        let (rounded, out) = (
            &rounded[8 * groups * batch..],
            &mut out[64 * groups * batch..],
        );
        // The usual case is compiled apart, with its indices known.
        if groups == C::BLOCKS {
            bch_batch::<C>(C::BLOCKS, rounded, out);
        } else {
            bch_batch::<C>(groups, rounded, out);
        }
    }
}

#[inline(always)]
fn bch_batch<C: Carryless>(groups: usize, rounded: &[Block], out: &mut [u8]) {
    let rounded = &rounded[..8 * groups];
    for first in (0..groups).step_by(C::BLOCKS) {
        let out = &mut out[64 * first..][..64 * C::BLOCKS];
        unroll!(l in [0, 2, 4, 6] {
            let earlier = encode(C::load(&rounded[l * groups + first..]));
            let later = encode(C::load(&rounded[(l + 1) * groups + first..]));
            let pairs = later.zip_highs(earlier).reverse_bytes();
            for (g, pair) in pairs.blocks().iter().enumerate() {
                out[64 * g + 8 * l..][..16].copy_from_slice(pair);
            }
        });
    }
}

#[inline(always)]
fn crt_step_on<C: Carryless>(
    rounded: &[Block],
    bases: &[u128; 2],
    factors: &[Block],
    lead: u32,
    out: &mut [u8],
) {
    let groups = rounded.len() / 16;
    for (batch, &base) in bases.iter().enumerate() {
        let (rounded, factors) = (
            &rounded[8 * groups * batch..],
            &factors[8 * groups * batch..],
        );
        let (base, out) = (C::splat(base), &mut out[127 * groups * batch..]);
        // The usual case is compiled apart, with its indices known.
        if groups == C::BLOCKS {
            crt_batch(C::BLOCKS, rounded, base, factors, lead, out);
        } else {
            crt_batch(groups, rounded, base, factors, lead, out);
        }
    }
}

#[inline(always)]
fn crt_batch<C: Carryless>(
    groups: usize,
    rounded: &[Block],
    base: C,
    factors: &[Block],
    lead: u32,
    out: &mut [u8],
) {
    // `BORROWED[n]`: the lowest `n` bits.
    static BORROWED: [Block; 9] = {
        let (mut masks, mut n) = ([[0; 16]; 9], 0);
        while n < 9 {
            masks[n] = ((1u128 << n) - 1).to_le_bytes();
            n += 1;
        }
        masks
    };
    let (rounded, factors) = (&rounded[..8 * groups], &factors[..8 * groups]);
    let borrowed = &BORROWED[1 - lead as usize..][..8];
    let lead_mask = !(0xff >> lead);
    for first in (0..groups).step_by(C::BLOCKS) {
        let mut blocks = [C::zeroed(); 8];
        unroll!(l in [0, 1, 2, 3, 4, 5, 6, 7] {
            let at = l * groups + first;
            blocks[l] = C::load(&rounded[at..]) ^ multiply(base, C::load(&factors[at..]));
        });
        // The rotation has moved the bits that each block owes to the one before to its bottom.
        unroll!(l in [0, 1, 2, 3, 4, 5, 6] {
            blocks[l] = blocks[l] ^ (blocks[l] ^ blocks[l + 1]) & C::repeat(&borrowed[l]);
        });
        unroll!(l in [0, 1, 2, 3, 4, 5, 6, 7] {
            blocks[l] = blocks[l].reverse_bytes();
        });
        for g in 0..C::BLOCKS {
            let out = &mut out[127 * (first + g)..][..128];
            let earlier = out[0] & lead_mask;
            unroll!(l in [0, 1, 2, 3, 4, 5, 6, 7] {
                out[16 * l..][..16].copy_from_slice(&blocks[l].blocks()[g]);
            });
            out[0] = earlier | blocks[0].blocks()[g][0] & !lead_mask;
        }
    }
}
