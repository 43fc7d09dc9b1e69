//! Interpolation in `Rq`, in 16-bit lanes.
//!
//! With `z = 1/41`, `i = i1 + 8 i2` and `j = j1 + 16 j2`, the coefficients
//! `b_j = 1/128 Σ v_i z^((2i+1) j)` take a 16-point transform over `i2`, whose root is 2, and then
//! an 8-point transform over `i1` for each column `j1`.
//!
//! The result is a word `t_j` whose high byte is `256 - b_j`, or 255 for `b_j = 0`. That byte is
//! enough for every rounding: it is zero exactly for `b_j = 256`, its negation has `b_j`'s top
//! nibble, and it is in `64..=191` exactly for `b_j` in `65..=192`.

use super::constants::{HIGH_POWERS_LESS_ONE, LAYER_6, LAYER_7, LOW_POWERS, OFFSET, Plan, TWIST};
use crate::backend::lanes::{Lanes, transpose};
use crate::backend::macros::unroll;

/// A batch's 128 vectors, and a spare one for `zip_high_bytes`.
pub(super) type Work<V> = [V; 129];

/// `255 P Q mod 2^16` for each byte `e`, where `P Q = 3^e` and `P`, `Q` are in `1..=256`.
/// The first vector has each group's bytes 0 to 7, the second its bytes 8 to 15.
#[inline(always)]
pub(super) fn exp_scaled<V: Lanes>(logs: V) -> [V; 2] {
    let nibbles = V::splat(0x0f0f);
    let p = V::repeat(&LOW_POWERS).lookup(logs & nibbles);
    let q = V::repeat(&HIGH_POWERS_LESS_ONE).lookup(logs >> 4 & nibbles);
    // The bytes (255 - q, q) are the word 255 (q + 1).
    let (p, q) = (p.zip::<1>(V::zeroed()), (q ^ V::splat(0xffff)).zip::<1>(q));
    [p[0].mul_low(q[0]), p[1].mul_low(q[1])]
}

/// `3^e` in `1..=256`, in the order of [`exp_scaled`].
#[inline(always)]
pub(super) fn exp<V: Lanes>(logs: V) -> [V; 2] {
    let ([low, high], one) = (exp_scaled(logs), V::splat(1));
    [
        low.mul_high(V::splat(257)) + one,
        high.mul_high(V::splat(257)) + one,
    ]
}

/// From `255 P Q mod 2^16`, for `P` and `Q` in `1..=256`, to `P Q - 1` in `-129..=128`.
///
/// If `P Q = 257 k + r`, the input is `255 r - k`, with `r` in `1..=256` and `k` in `0..=255`.
/// Times 257 that is `65536 r - (r + 257 k)`, whose high half is `r - 1`; reading the input as
/// signed takes off 257 where it is large.
#[inline(always)]
pub(super) fn reduce_less_one<V: Lanes>(scaled: V) -> V {
    scaled.mul_high_signed(V::splat(257))
}

/// The 8-point transform with root 4, whose odd inputs come multiplied by 4. Outputs 0 and 4 are
/// four times too big.
///
/// Each input is one too small and in `-129..=128`. Even outputs are within 2580 of `OFFSET`,
/// and odd ones within 8738.
#[inline(always)]
fn dft8<V: Lanes>(x: [V; 8]) -> [V; 8] {
    let x0 = x[0] + V::splat(OFFSET);
    let (s0, s1, s2, s3) = (x0 + x[4], x[1] + x[5], x[2] + x[6], x[3] + x[7]);
    let (d0, d1, d2, d3) = (x0 - x[4], x[1] - x[5], x[2] - x[6], x[3] - x[7]);
    // The missing ones cancel in every difference. The two sums put theirs back, and the first
    // also restores `OFFSET` after its shift.
    let restore = V::splat(16u16.wrapping_sub(OFFSET.wrapping_mul(3)));
    let a = [
        ((s0 + s2) << 2) + restore,
        d0 + (d2 << 4),
        s0 - s2,
        d0 - (d2 << 4),
    ];
    let b = [
        s1 + s3 + V::splat(4),
        d1 + (d3 << 4),
        (s1 - s3) << 2,
        (d1 << 4) + d3,
    ];
    [
        a[0] + b[0],
        a[1] + b[1],
        a[2] + b[2],
        a[3] + b[3],
        a[0] - b[0],
        a[1] - b[1],
        a[2] - b[2],
        a[3] - b[3],
    ]
}

/// The 16 inputs of a row's transform, as from [`reduce_less_one`].
pub(super) trait Row<V> {
    fn input(&self, m: usize) -> V;

    /// Runs after each half of the row: a place for scalar work to hide behind vector work.
    #[inline(always)]
    fn meanwhile(&mut self) {}
}

impl<V: Lanes> Row<V> for [V; 16] {
    #[inline(always)]
    fn input(&self, m: usize) -> V {
        self[m]
    }
}

/// Layers 1 to 4. The outputs are within `8738 + 255 * 85 = 30413` of `OFFSET` (odd columns), or
/// `2580 + 255 * 107 = 29865` (even ones).
#[inline(always)]
pub(super) fn dft16<V: Lanes>(plan: &Plan, row: &mut impl Row<V>, out: &mut [V; 16]) {
    let mut halves = [[V::zeroed(); 8]; 2];
    unroll!(half in [1, 0] {
        unroll!(n in [3, 7, 1, 5, 2, 6, 0, 4] {
            halves[half][n] = row.input(2 * n + half);
        });
        halves[half] = dft8(halves[half]);
        row.meanwhile();
    });
    unroll!(k in [0, 4, 2, 6, 1, 5, 3, 7] {
        let odd = halves[1][k].twiddle(V::repeat_pair(&plan.join[k]));
        (out[k], out[k + 8]) = (halves[0][k] + odd, halves[0][k] - odd);
    });
}

/// One of a column's constants, as `Plan` stores it.
pub(super) trait Constant {
    fn vector<V: Lanes>(&self) -> V;
}

impl Constant for [u8; 4] {
    #[inline(always)]
    fn vector<V: Lanes>(&self) -> V {
        V::repeat_pair(self)
    }
}

impl Constant for [u8; 16] {
    #[inline(always)]
    fn vector<V: Lanes>(&self) -> V {
        V::repeat(self)
    }
}

/// Layers 5 to 7 and the final twist, in place on `set[first + stride * i1]` for each of the
/// `SETS`, which share the loads of the constants. `constants::column` has the bounds.
///
/// The twist is a product modulo `65535 = 255 * 257`: for `y > 0`, the sum of the halves of
/// `y * 255 w` is `255 r` or one less, where `r = y w = -b` is taken in `1..=257`.
#[inline(always)]
pub(super) fn twisted_dft8<V: Lanes, const LEN: usize, const SETS: usize>(
    constants: &[impl Constant; 24],
    sets: &mut [[V; LEN]; SETS],
    first: usize,
    stride: usize,
) {
    let mut halves = [[[V::zeroed(); 4]; 2]; SETS];
    unroll!(half in [1, 0] {
        for s in 0..SETS {
            let mut y = [V::zeroed(); 4];
            unroll!(m in [1, 3, 0, 2] {
                let i1 = half + 2 * m;
                y[m] = sets[s][first + stride * i1].twiddle(constants[i1].vector());
            });
            let (y0, y1) = (y[0] + V::splat(OFFSET), y[1] + V::splat(OFFSET));
            let (a0, a1) = (y0 + y[2], y0 - y[2]);
            let b0 = (y1 + y[3]).twiddle(constants[LAYER_6 + 2 * half].vector());
            let b1 = (y1 - y[3]).twiddle(constants[LAYER_6 + 2 * half + 1].vector());
            halves[s][half] = [a0 + b0, a1 + b1, a0 - b0, a1 - b1];
        }
    });
    unroll!(k in [0, 2, 1, 3] {
        for s in 0..SETS {
            let even = halves[s][0][k];
            let odd = halves[s][1][k].twiddle(constants[LAYER_7 + k].vector());
            unroll!(upper in [0, 1] {
                let (j2, y) = (k + 4 * upper, if upper == 0 { even + odd } else { even - odd });
                let twist = constants[TWIST + j2].vector();
                sets[s][first + stride * j2] = y.mul_low(twist) + y.mul_high(twist);
            });
        }
    });
}

/// Layers 5 to 7 on two batches in which `work[16 i1 + j1]` has been through [`dft16`].
#[inline(always)]
pub(super) fn transform_columns<V: Lanes>(plan: &Plan, work: &mut [Work<V>; 2]) {
    for (j1, constants) in plan.columns.iter().enumerate() {
        twisted_dft8(constants, work, j1, 16);
    }
}

/// Moves a high byte's verdict on `65 <= b <= 192` to its top bit.
#[inline(always)]
pub(super) fn round_to_top_bit<V: Lanes>(high_bytes: V) -> V {
    high_bytes.add_bytes(V::splat(0x4040))
}

/// The rounded bits of a transformed batch: vector `w` has bits `16 w..16 w + 16` of each lane.
#[inline(always)]
pub(super) fn round_to_words<V: Lanes>(work: &Work<V>) -> [V; 8] {
    let mut words = [V::zeroed(); 8];
    for (w, word) in words.iter_mut().enumerate() {
        unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
            let bytes = V::zip_high_bytes(work, 16 * w + bit, 16 * w + bit + 8);
            *word = word.push_top_bit(round_to_top_bit(bytes));
        });
    }
    words
}

/// The same, transposed: group `g` of vector `l` is `Σ r_j 2^j` for lane `8 g + l`.
#[inline(always)]
pub(super) fn round_to_blocks<V: Lanes>(work: &Work<V>) -> [V; 8] {
    transpose(round_to_words(work))
}
