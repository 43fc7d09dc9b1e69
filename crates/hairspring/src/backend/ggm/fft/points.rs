//! Storage for one polynomial or spectrum.

use bytemuck::{Pod, Zeroable};

use super::complex::Complex;
use super::reals::{Reals, kernel};

pub(super) type Four<V> = [Complex<V>; 4];

/// 128 complex numbers: their real parts, then their imaginary parts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Points(pub(super) [f64; 256]);

/// The order of the digit `n1` among places, which is its own inverse: even coefficients first.
pub(super) const EVENS_FIRST: [usize; 4] = [0, 2, 1, 3];

/// Which coefficient of a polynomial is at this place. Each run of sixteen is transposed.
pub(super) const fn coefficient_at(place: usize) -> usize {
    place / 16 * 16 + place % 4 * 4 + EVENS_FIRST[place / 4 % 4]
}

/// The inverse of [`coefficient_at`].
pub(super) const fn place_of(n: usize) -> usize {
    n / 16 * 16 + EVENS_FIRST[n % 4] * 4 + n / 4 % 4
}

impl Points {
    pub(super) const ZERO: Self = Self([0.0; 256]);

    #[inline(always)]
    pub(super) fn load<V: Reals>(&self, at: usize) -> Complex<V> {
        Complex::new(V::load(&self.0[at..]), V::load(&self.0[128 + at..]))
    }

    /// The vectors at `at + i·stride`, for `i` from 1 to 3.
    #[inline(always)]
    pub(super) fn load3<V: Reals>(&self, at: usize, stride: usize) -> [Complex<V>; 3] {
        [
            self.load(at + stride),
            self.load(at + 2 * stride),
            self.load(at + 3 * stride),
        ]
    }

    /// The same, from 0 to 3.
    #[inline(always)]
    pub(super) fn load4<V: Reals>(&self, at: usize, stride: usize) -> Four<V> {
        let [b, c, d] = self.load3(at, stride);
        [self.load(at), b, c, d]
    }

    /// The three numbers after the one at `at`, each in every lane.
    #[inline(always)]
    pub(super) fn splat3<V: Reals>(&self, at: usize) -> [Complex<V>; 3] {
        let (re, im) = (&self.0[at..], &self.0[128 + at..]);
        [
            Complex::new(V::splat(re[1]), V::splat(im[1])),
            Complex::new(V::splat(re[2]), V::splat(im[2])),
            Complex::new(V::splat(re[3]), V::splat(im[3])),
        ]
    }

    #[inline(always)]
    pub(super) fn store<V: Reals>(&mut self, at: usize, value: Complex<V>) {
        value.re.store(&mut self.0[at..]);
        value.im.store(&mut self.0[128 + at..]);
    }

    #[inline(always)]
    pub(super) fn store4<V: Reals>(
        &mut self,
        at: usize,
        stride: usize,
        [a, b, c, d]: [Complex<V>; 4],
    ) {
        self.store(at, a);
        self.store(at + stride, b);
        self.store(at + 2 * stride, c);
        self.store(at + 3 * stride, d);
    }

    /// Writes lane `i` of the four vectors at `at + i·stride`.
    #[inline(always)]
    pub(super) fn store_columns<V: Reals>(
        &mut self,
        at: usize,
        stride: usize,
        [a, b, c, d]: [Complex<V>; 4],
    ) {
        kernel!(
            V,
            V::store_columns([a.re, b.re, c.re, d.re], &mut self.0[at..], stride)
        );
        kernel!(
            V,
            V::store_columns([a.im, b.im, c.im, d.im], &mut self.0[128 + at..], stride)
        );
    }

    /// A finished spectrum is laid out differently, in the order in which the products read it:
    /// for each vector of `place < 32` and each `k1`, a real part and an imaginary part.
    #[inline(always)]
    pub(super) fn load_frequency<V: Reals>(&self, place: usize, k1: usize) -> Complex<V> {
        let parts = &self.0[8 * place + 2 * V::LANES * k1..];
        Complex::new(V::load(parts), V::load(&parts[V::LANES..]))
    }

    #[inline(always)]
    pub(super) fn store_frequencies<V: Reals>(&mut self, place: usize, values: Four<V>) {
        for (k1, value) in values.iter().enumerate() {
            let parts = &mut self.0[8 * place + 2 * V::LANES * k1..];
            value.re.store(parts);
            value.im.store(&mut parts[V::LANES..]);
        }
    }
}
