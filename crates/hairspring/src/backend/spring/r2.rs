//! The ring `R2 = Z_2[X]/(X^128 + 1)`. Bit `j` of an element is its coefficient of `X^j`.

use core::hint::black_box;

use super::Step;
use crate::backend::carryless::{Carryless, on_carryless};
use crate::backend::macros::unroll;

on_carryless! {
    pub(crate) fn product(a: u128, b: u128) -> u128 = product_on;
}

on_carryless! {
    /// Writes `product` to `out[n]` and then takes `steps[n]`, for each `n`. `factors` has each
    /// unit's inverse and then the unit.
    pub(crate) fn walk(factors: &[[u128; 2]], steps: &[Step], product: &mut u128, out: &mut [u128]) = walk_on;
}

on_carryless! {
    /// `Π (1 + Y^(2t+1))^exponents[t]` with `Y = 1 + X`, without tables.
    ///
    /// Squaring is linear, so bit `k` of `exponents[t]` selects the factor `1 + Y^j` with
    /// `j = (2t+1) 2^k`. In powers of `Y`, where `Y^128 = 0`, such a factor is a shift and a sum.
    /// The factors with even `j` are a square, whose root needs only 64 bits.
    pub(crate) fn from_exponents(exponents: &[u8; 64]) -> u128 = from_exponents_on;
}

/// Karatsuba, whose middle term wraps around.
#[inline(always)]
pub(super) fn multiply<C: Carryless>(a: C, b: C) -> C {
    let outer = a.mul_lows(b) ^ a.mul_highs(b);
    outer ^ (outer ^ a.fold().mul_lows(b.fold())).swap_halves()
}

#[inline(always)]
fn product_on<C: Carryless>(a: u128, b: u128) -> u128 {
    multiply(C::Single::splat(a), C::Single::splat(b)).first()
}

#[inline(always)]
fn walk_on<C: Carryless>(
    factors: &[[u128; 2]],
    steps: &[Step],
    product: &mut u128,
    out: &mut [u128],
) {
    let mut running = C::Single::splat(*product);
    for (step, out) in steps.iter().zip(out) {
        *out = running.first();
        let factor = factors[usize::from(step.bit)][usize::from(step.selected)];
        running = multiply(running, C::Single::splat(factor));
    }
    *product = running.first();
}

#[inline(always)]
fn from_exponents_on<C: Carryless>(exponents: &[u8; 64]) -> u128 {
    let (odd, root) = odd_factors_and_root(exponents);
    let root = C::Single::splat(root.into());
    multiply(C::Single::splat(odd), root.mul_lows(root)).first()
}

/// The product of the factors with odd `j`, and the square root of that of the others.
#[inline(never)]
fn odd_factors_and_root(exponents: &[u8; 64]) -> (u128, u64) {
    // `masks[k][t]` is -1 where bit `k` of `exponents[t]` is set. Hidden from the compiler, which
    // then cannot know that they are masks, and so cannot branch on them.
    let mut masks = [[0i8; 32]; 7];
    unroll!(k in [0, 1, 2, 3, 4, 5, 6] {
        for (mask, &exponent) in masks[k].iter_mut().zip(exponents) {
            *mask = (exponent << (7 - k)) as i8 >> 7;
        }
    });
    let masks = black_box(&mut masks);
    let mask = |j: usize| {
        let k = j.trailing_zeros();
        i64::from(masks[k as usize][j >> (k + 1)]) as u64
    };

    // Working down from the top, a product so far is 1 + O(Y^j). So in its upper half a factor
    // only sets a bit.
    let (mut low, mut high, mut root) = (1u64, 0, 1);
    for (n, &bytes) in exponents[32..].as_chunks().0.iter().enumerate() {
        let mut bits = u64::from_le_bytes(bytes) & 0x0101_0101_0101_0101;
        bits |= bits >> 6;
        bits = (bits | bits >> 12) & 0x55_0000_0055;
        high |= ((bits | bits >> 24) & 0x5555) << (16 * n + 1);
    }
    unroll!(eighth in [7, 6, 5, 4] {
        unroll!(r in [0, 1, 2, 3, 4, 5, 6, 7] {
            root |= mask(2 * (8 * eighth + r)) & 1 << (8 * eighth + r);
        });
    });
    unroll!(eighth in [3, 2, 1, 0] {
        unroll!(r in [7, 6, 5, 4, 3, 2, 1, 0] {
            let (t, j) = (8 * eighth + r, 2 * (8 * eighth + r) + 1);
            high ^= mask(j) & (high << j ^ low >> (64 - j));
            low ^= mask(j) & if j >= 32 { 1 } else { low } << j;
            if t > 0 {
                root ^= mask(2 * t) & root << t;
            }
        });
    });

    let (low, high) = (in_powers_of_x(low ^ high), in_powers_of_x(high));
    (
        u128::from(high) << 64 | u128::from(low),
        in_powers_of_x(root),
    )
}

/// Substitutes `Y = 1 + X`: the coefficient of `X^j` is the sum over the supersets of `j`'s bits.
#[inline(always)]
fn in_powers_of_x(mut polynomial: u64) -> u64 {
    unroll!(distance in [1, 2, 4, 8, 16, 32] {
        polynomial ^= polynomial >> distance & (u64::MAX / ((1 << distance) + 1));
    });
    polynomial
}
