//! What follows the rounding: the product in `R2` for SPRING-CRT, and the code for SPRING-BCH.

use crate::backend::carryless::{Block, Carryless, on_carryless};
use crate::backend::macros::unroll;

/// The generator polynomial of the BCH code.
const GENERATOR: u128 = 0xa401_37e3_da81_d585;

on_carryless! {
    /// The product of two elements of `R2`.
    pub(crate) fn r2_product(a: u128, b: u128) -> u128 = r2_product_on;
}

on_carryless! {
    /// SPRING-BCH's output for one block's rounded bits.
    pub(crate) fn bch_code(rounded: u128) -> u64 = bch_code_on;
}

on_carryless! {
    /// SPRING-BCH's keystream for a wide batch: 8 bytes a block.
    pub(crate) fn bch_batch(rounded: &[Block], out: &mut [u8]) = bch_batch_on;
}

on_carryless! {
    /// SPRING-CRT's keystream for a wide batch: 127 bytes for every eight blocks.
    ///
    /// Block `c`'s product in `R2` is `base` times its entry of `factors`. Both that and its
    /// rounded bits must already be rotated left by `c % 8 - lead`, which is where they fall in the
    /// output when `lead` bits, 0 or 1, come before them. Those bits are the top of `out[0]`, and the
    /// byte after the batch is left to start with the bits that remain.
    pub(crate) fn crt_batch(
        rounded: &[Block],
        base: u128,
        factors: &[Block],
        lead: u32,
        out: &mut [u8],
    ) = crt_batch_on;
}

/// Karatsuba modulo `X^128 + 1`, where the middle term wraps around.
#[inline(always)]
fn multiply<C: Carryless>(a: C, b: C) -> C {
    let outer = a.mul_lows(b) ^ a.mul_highs(b);
    outer ^ (outer ^ a.fold().mul_lows(b.fold())).swap_halves()
}

#[inline(always)]
fn r2_product_on<C: Carryless>(a: u128, b: u128) -> u128 {
    let product = multiply(C::Single::splat(a), C::Single::splat(b));
    u128::from_le_bytes(product.blocks()[0])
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
    (u128::from_le_bytes(encode(C::Single::splat(rounded)).blocks()[0]) >> 64) as u64
}

#[inline(always)]
fn bch_batch_on<C: Carryless>(rounded: &[Block], out: &mut [u8]) {
    let groups = rounded.len() / 8;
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
fn crt_batch_on<C: Carryless>(
    rounded: &[Block],
    base: u128,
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
    let (groups, base) = (rounded.len() / 8, C::splat(base));
    let (factors, borrowed) = (
        &factors[..rounded.len()],
        &BORROWED[1 - lead as usize..][..8],
    );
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
