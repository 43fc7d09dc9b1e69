//! From spectra to the coefficients of their product. Pass `i` trades the digit `ki` for `ni`, from
//! 1 up to 4:
//!
//! ```text
//! n·(4k + 1) = 128·n1·k1 + (32·n1 + 128·n2)·k2 + (8·(n mod 16) + 128·n3)·k3
//!            + (4·k4 + 1)·(n mod 64) + (64 + 256·k4)·n4                             (mod 512)
//! ```

use core::f64::consts::FRAC_1_SQRT_2;

use super::complex::{Complex, dft4, twiddled_dft4};
use super::points::{EVENS_FIRST, Points};
use super::reals::{Reals, kernel};
use super::{BIAS, tables};

/// Multiplies each line of spectra in `matrix` by `secret`, as far as the third pass, for as many
/// lines as `out` and `scratch` have places. Taking two lines through each pass in turn lets the
/// stores of one finish while the other is computed.
#[inline(always)]
pub(super) fn multiply<V: Reals>(
    matrix: &[Points],
    secret: &[Points],
    scratch: &mut [Points],
    out: &mut [Points],
) {
    for (i, out) in scratch.iter_mut().enumerate() {
        let line = &matrix[i * secret.len()..][..secret.len()];
        match secret.len() {
            // A copy for a known rank has no inner loop.
            3 => kernel!(V, pass1::<V>(&line[..3], &secret[..3], out)),
            _ => kernel!(V, pass1::<V>(line, secret, out)),
        }
    }
    pass2::<V>(scratch, out);
    kernel!(V, pass3::<V>(out));
}

/// Turns a four-point transform into one in the opposite direction.
#[inline(always)]
fn reversed<T>([a, b, c, d]: [T; 4]) -> [T; 4] {
    [a, d, c, b]
}

/// Sums the products first. `out` is indexed by `n1`, `k2`, `k4`, `k3`. Error: 2, after that sum.
#[inline(always)]
fn pass1<V: Reals>(line: &[Points], secret: &[Points], out: &mut Points) {
    for vector in 0..32 / V::LANES {
        let place = vector * V::LANES;
        let mut sums = [Complex::new(V::splat(0.0), V::splat(0.0)); 4];
        for (k1, sum) in sums.iter_mut().enumerate() {
            let a = line[0].load_frequency::<V>(place, k1);
            *sum = a.times(secret[0].load_frequency(place, k1));
        }
        for (a, s) in line[1..].iter().zip(&secret[1..]) {
            for (k1, sum) in sums.iter_mut().enumerate() {
                let a = a.load_frequency::<V>(place, k1);
                *sum = sum.add_product(a, s.load_frequency(place, k1));
            }
        }
        out.store4(place, 32, reversed(dft4(sums)));
    }
}

/// Also transposes, so that `out` is indexed by `k4`, `k3`, `n1`, `n2`. Error: 5.
#[inline(always)]
fn pass2<V: Reals>(products: &[Points], out: &mut [Points]) {
    for (points, out) in products.iter().zip(out) {
        kernel!(V, {
            for vector in 0..8 / V::LANES {
                let place = vector * V::LANES;
                out.store_columns(16 * place, 16, reversed(dft4(points.load4::<V>(place, 8))));
            }
        });
        kernel!(V, {
            for (n1, column) in (1..4).zip(&EVENS_FIRST[1..]) {
                let w = tables::INVERSE_2.splat3::<V>(4 * n1);
                for vector in 0..8 / V::LANES {
                    let place = vector * V::LANES;
                    let y = twiddled_dft4(points.load4(32 * n1 + place, 8), w);
                    out.store_columns(16 * place + 4 * column, 16, reversed(y));
                }
            }
        });
    }
}

/// Error: 5.
#[inline(always)]
fn pass3<V: Reals>(products: &mut [Points]) {
    for points in products {
        for vector in 0..16 / V::LANES {
            let w = tables::INVERSE_3.load3::<V>(vector * V::LANES, 16);
            for k4 in 0..2 {
                let at = 64 * k4 + vector * V::LANES;
                let y = twiddled_dft4(points.load4::<V>(at, 16), w);
                points.store4(at, 16, reversed(y));
            }
        }
    }
}

/// The coefficients at `at + 64·i`, each plus [`BIAS`]. Error: 3 + 1, then 2.5 for `ζ^-64`, and
/// the rounding of the biased sum.
#[inline(always)]
pub(super) fn pass4<V: Reals>(points: &Points, at: usize) -> [V; 4] {
    kernel!(V, {
        let (w, bias, scale) = (&tables::INVERSE_4, V::splat(BIAS), V::splat(FRAC_1_SQRT_2));
        let even = points.load::<V>(at).times(w.load(at));
        let odd = points.load::<V>(64 + at).times(w.load(64 + at));
        let (low, high) = (even + odd, (even - odd).turned_right());
        let high_re = bias.add_product(high.re, scale);
        let high_im = bias.add_product(high.im, scale);
        [bias + low.re, high_re, bias + low.im, high_im]
    })
}
