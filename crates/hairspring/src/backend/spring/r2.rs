//! From a unit's exponents to its coefficients in `R2`, without tables.

use core::hint::black_box;

use crate::backend::macros::unroll;

/// `Π (1 + Y^(2t+1))^exponents[t]` with `Y = 1 + X`; bit `j` is the coefficient of `X^j`.
///
/// Squaring is linear, so bit `k` of `exponents[t]` selects the factor `1 + Y^j` with
/// `j = (2t+1) 2^k`. In powers of `Y`, where `Y^128 = 0`, such a factor is a shift and a sum.
pub(crate) fn from_exponents(exponents: &[u8; 64]) -> u128 {
    // `masks[k][t]` is -1 where bit `k` of `exponents[t]` is set.
    let mut masks = [[0i8; 64]; 7];
    unroll!(k in [0, 1, 2, 3, 4, 5, 6] {
        for (mask, &exponent) in masks[k].iter_mut().zip(exponents).take(16.max(64 >> k)) {
            *mask = (exponent << (7 - k)) as i8 >> 7;
        }
    });
    // Now the compiler cannot know that they are masks, and so cannot branch on them.
    let masks = black_box(&mut masks);
    let mask = |j: usize| {
        let k = j.trailing_zeros();
        i64::from(masks[k as usize][j >> (k + 1)]) as u64
    };

    // Working down from the top, the product so far is 1 + O(Y^j). So for `j >= 64` a factor only
    // sets a bit, and for `j >= 32` that is all that it does to the low half.
    let (mut low, mut high) = (0u64, 0u64);
    unroll!(eighth in [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0] {
        unroll!(r in [7, 6, 5, 4, 3, 2, 1, 0] {
            let (j, shift) = (8 * eighth + r, (8 * eighth + r) as u32 % 64);
            if j >= 64 {
                high |= mask(j) & 1 << shift;
            } else if j > 0 {
                high ^= mask(j) & (high << shift ^ low.wrapping_shr(64 - shift));
                low ^= mask(j) & if j >= 32 { 1 } else { low | 1 } << shift;
            }
        });
    });

    // Substitute Y = 1 + X: the coefficient of X^j is the sum over the supersets of j's bits.
    let [low, high] = [(low | 1) ^ high, high].map(|mut half| {
        unroll!(distance in [1, 2, 4, 8, 16, 32] {
            half ^= half >> distance & (u64::MAX / ((1 << distance) + 1));
        });
        u128::from(half)
    });
    high << 64 | low
}
