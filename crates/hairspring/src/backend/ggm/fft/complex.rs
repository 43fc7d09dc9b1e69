//! Complex lanes and small Fourier transforms.
//!
//! Each routine states its rounding error as a multiple of `u·Σ|input|`, for every output, where
//! `u = 2^-52` bounds one rounding in any direction. A twiddle is within `u/2` of its value. The
//! figures hold with and without fused multiplication.

use core::ops::{Add, Sub};

use super::reals::{Reals, kernel};

#[derive(Clone, Copy)]
pub(super) struct Complex<V> {
    pub(super) re: V,
    pub(super) im: V,
}

/// Error: 1.
impl<V: Reals> Add for Complex<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.re + other.re, self.im + other.im)
    }
}

/// Error: 1.
impl<V: Reals> Sub for Complex<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.re - other.re, self.im - other.im)
    }
}

impl<V: Reals> Complex<V> {
    #[inline(always)]
    pub(super) fn new(re: V, im: V) -> Self {
        Self { re, im }
    }

    /// Error, by a twiddle: 3, as `√2` for the products, 1 for the sums and 1/2 for the twiddle.
    #[inline(always)]
    pub(super) fn times(self, w: Self) -> Self {
        kernel!(V, {
            let re = (self.re * w.re).sub_product(self.im, w.im);
            Self::new(re, (self.im * w.re).add_product(self.re, w.im))
        })
    }

    /// `self + a·b`.
    #[inline(always)]
    pub(super) fn add_product(self, a: Self, b: Self) -> Self {
        kernel!(V, {
            Self::new(
                self.re.add_product(a.re, b.re).sub_product(a.im, b.im),
                self.im.add_product(a.im, b.re).add_product(a.re, b.im),
            )
        })
    }

    /// `self·(1 + i)`. Error: 1.
    #[inline(always)]
    pub(super) fn turned_left(self) -> Self {
        Self::new(self.re - self.im, self.re + self.im)
    }

    /// `self·(1 - i)`. Error: 1.
    #[inline(always)]
    pub(super) fn turned_right(self) -> Self {
        Self::new(self.re + self.im, self.im - self.re)
    }

    /// `self ± scale·b`, for a real `scale`. Error: 2.5, for the constant, the product and the sum.
    #[inline(always)]
    pub(super) fn butterfly(self, b: Self, scale: V) -> [Self; 2] {
        kernel!(V, {
            let Self { re, im } = self;
            [
                Self::new(re.add_product(b.re, scale), im.add_product(b.im, scale)),
                Self::new(re.sub_product(b.re, scale), im.sub_product(b.im, scale)),
            ]
        })
    }
}

/// `y[k] = Σ x[n]·i^(nk)`. Error: 2.
#[inline(always)]
pub(super) fn dft4<V: Reals>([a, b, c, d]: [Complex<V>; 4]) -> [Complex<V>; 4] {
    kernel!(V, {
        let (even_sum, even, odd_sum, odd) = (a + c, a - c, b + d, b - d);
        [
            even_sum + odd_sum,
            Complex::new(even.re - odd.im, even.im + odd.re),
            even_sum - odd_sum,
            Complex::new(even.re + odd.im, even.im - odd.re),
        ]
    })
}

/// [`dft4`] after multiplying `x[n]` by `w[n - 1]`. Error: 3 + 2.
#[inline(always)]
pub(super) fn twiddled_dft4<V: Reals>(x: [Complex<V>; 4], w: [Complex<V>; 3]) -> [Complex<V>; 4] {
    dft4([x[0], x[1].times(w[0]), x[2].times(w[1]), x[3].times(w[2])])
}
