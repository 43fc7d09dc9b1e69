//! From coefficients to a spectrum. Pass `i` trades the digit `ni` for `ki`, from 4 down to 1:
//!
//! ```text
//! n·(4k + 1) = (64 + 256·k4)·n4 + (16·(4·k4 + 1) + 128·k3)·n3
//!            + (4·(4·(k mod 8) + 1) + 128·k2)·n2 + (4·(k mod 32) + 1 + 128·k1)·n1    (mod 512)
//! ```

use core::f64::consts::FRAC_1_SQRT_2;

use super::complex::{Complex, twiddled_dft4};
use super::points::{EVENS_FIRST, Points};
use super::reals::{Reals, kernel};
use super::{ROW_LEN, tables};

/// From here to twice as far, the low bits of an `f64` are an integer.
const INTEGERS: f64 = (1u64 << 52) as f64;

/// For each polynomial and place, the mask, factor and offset that take a word to its coefficient.
static NIBBLES: [[[f64; 16]; 3]; 3] = {
    let mut table = [[[0.0; 16]; 3]; 3];
    let mut i = 0;
    while i < 48 {
        let (polynomial, place) = (i / 16, i % 16);
        // The first nibble of a byte is its high one.
        let weight = 1u64 << (4 * ((3 * EVENS_FIRST[place / 4] + polynomial) ^ 1));
        table[polynomial][0][place] = f64::from_bits(INTEGERS.to_bits() | (15 * weight));
        table[polynomial][1][place] = 1.0 / weight as f64;
        table[polynomial][2][place] = -8.0 - INTEGERS / weight as f64;
        i += 1;
    }
    table
};

/// Transforms each polynomial in place. `scratch` is as long.
pub(super) fn polynomials<V: Reals>(polynomials: &mut [Points], scratch: &mut [Points]) {
    for points in &mut *polynomials {
        kernel!(V, {
            for vector in 0..64 / V::LANES {
                let at = vector * V::LANES;
                pass4::<V>([points.load(at), points.load(64 + at)], at, points);
            }
        });
    }
    finish::<V>(polynomials, scratch);
}

/// The same for the three polynomials of a secret with 256 four-bit coefficients in each.
pub(super) fn nibbles<V: Reals>(
    secret: &[u8; ROW_LEN],
    out: &mut [Points],
    scratch: &mut [Points],
) {
    let words = &mut scratch[0];
    kernel!(V, unpack_and_pass4::<V>(secret, words, out));
    finish::<V>(out, scratch);
}

fn finish<V: Reals>(polynomials: &mut [Points], scratch: &mut [Points]) {
    kernel!(V, pass3::<V>(polynomials, scratch));
    kernel!(V, pass2::<V>(scratch));
    kernel!(V, pass1::<V>(scratch, polynomials));
}

/// A word is 2^52 plus the 48 bits that hold four coefficients of each polynomial.
#[inline(always)]
fn four_words(bytes: &[u8; 24]) -> [f64; 4] {
    let from = |start| u64::from_le(bytemuck::pod_read_unaligned(&bytes[start..start + 8]));
    let word = |bits| f64::from_bits(INTEGERS.to_bits() | bits & ((1 << 48) - 1));
    [
        word(from(0)),
        word(from(6)),
        word(from(12)),
        word(from(16) >> 16),
    ]
}

/// Unpacking is exact.
#[inline(always)]
fn unpack_and_pass4<V: Reals>(secret: &[u8; ROW_LEN], words: &mut Points, out: &mut [Points]) {
    let groups = words.0.as_chunks_mut().0.iter_mut();
    for (group, bytes) in groups.zip(secret.as_chunks().0) {
        *group = four_words(bytes);
    }
    for (out, [mask, factor, offset]) in out.iter_mut().zip(&NIBBLES) {
        for vector in 0..16 / V::LANES {
            let place = vector * V::LANES;
            let (mask, factor) = (V::load(&mask[place..]), V::load(&factor[place..]));
            let offset = V::load(&offset[place..]);
            for n3 in 0..4 {
                let mut x = [offset; 4];
                for (quarter, x) in x.iter_mut().enumerate() {
                    let word = V::load_repeating(&words.0[16 * quarter + 4 * n3 + place % 4..]);
                    *x = offset.add_product(word & mask, factor);
                }
                let halves = [Complex::new(x[0], x[2]), Complex::new(x[1], x[3])];
                pass4::<V>(halves, 16 * n3 + place, out);
            }
        }
    }
}

/// `ζ^64` is `(1 + i)/√2`. Error: 3.5.
#[inline(always)]
fn pass4<V: Reals>([a, b]: [Complex<V>; 2], at: usize, out: &mut Points) {
    let [sum, difference] = a.butterfly(b.turned_left(), V::splat(FRAC_1_SQRT_2));
    out.store(at, sum);
    out.store(64 + at, difference);
}

/// Also transposes, so that `out` is indexed by `n1`, `n2`, `k4`, `k3`. Error: 5.
#[inline(always)]
fn pass3<V: Reals>(polynomials: &[Points], out: &mut [Points]) {
    for k4 in 0..2 {
        let w = tables::FORWARD_3.splat3::<V>(4 * k4);
        for (points, out) in polynomials.iter().zip(&mut *out) {
            for vector in 0..16 / V::LANES {
                let place = vector * V::LANES;
                let y = twiddled_dft4(points.load4::<V>(64 * k4 + place, 16), w);
                out.store_columns(8 * place + 4 * k4, 8, y);
            }
        }
    }
}

/// Error: 5.
#[inline(always)]
fn pass2<V: Reals>(polynomials: &mut [Points]) {
    for vector in 0..8 / V::LANES {
        let w = tables::FORWARD_2.load3::<V>(vector * V::LANES, 8);
        for points in &mut *polynomials {
            for block in 0..4 {
                let at = 32 * block + vector * V::LANES;
                points.store4(at, 8, twiddled_dft4(points.load4::<V>(at, 8), w));
            }
        }
    }
}

/// Error: 5.
#[inline(always)]
fn pass1<V: Reals>(polynomials: &[Points], out: &mut [Points]) {
    for vector in 0..32 / V::LANES {
        let place = vector * V::LANES;
        let w = tables::FORWARD_1.load3::<V>(place, 32);
        for (points, out) in polynomials.iter().zip(&mut *out) {
            let [x0, x2, x1, x3] = points.load4::<V>(place, 32);
            out.store_frequencies(place, twiddled_dft4([x0, x1, x2, x3], w));
        }
    }
}
