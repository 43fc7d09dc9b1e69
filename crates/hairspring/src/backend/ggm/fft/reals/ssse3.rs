//! 128-bit x86 vectors, without fused multiplication.

use core::arch::x86_64::*;

use super::{Halves, Reals, packed_bytes};
use crate::backend::macros::operators;

#[derive(Clone, Copy)]
pub(crate) struct F64x2(__m128d);

#[derive(Clone, Copy)]
pub(crate) struct U32x4(__m128i);

operators! { F64x2:
    Add::add = _mm_add_pd;
    Sub::sub = _mm_sub_pd;
    Mul::mul = _mm_mul_pd;
    BitAnd::bitand = _mm_and_pd;
}
operators! { U32x4: Sub::sub = _mm_sub_epi32; }

impl Reals for F64x2 {
    type Halves = U32x4;

    run_with!("ssse3");

    methods! {
        fn splat(value: f64) -> Self {
            Self(_mm_set1_pd(value))
        }

        fn load(values: &[f64]) -> Self {
            Self(_mm_loadu_pd(values[..2].as_ptr()))
        }

        fn store(self, out: &mut [f64]) {
            _mm_storeu_pd(out[..2].as_mut_ptr(), self.0);
        }

        fn store_columns([a, b, c, d]: [Self; 4], out: &mut [f64], stride: usize) {
            Self(_mm_unpacklo_pd(a.0, b.0)).store(out);
            Self(_mm_unpacklo_pd(c.0, d.0)).store(&mut out[2..]);
            Self(_mm_unpackhi_pd(a.0, b.0)).store(&mut out[stride..]);
            Self(_mm_unpackhi_pd(c.0, d.0)).store(&mut out[stride + 2..]);
        }

        fn add_product(self, a: Self, b: Self) -> Self {
            Self(_mm_add_pd(self.0, _mm_mul_pd(a.0, b.0)))
        }

        fn sub_product(self, a: Self, b: Self) -> Self {
            Self(_mm_sub_pd(self.0, _mm_mul_pd(a.0, b.0)))
        }

        fn without_fraction(self) -> Self {
            Self(_mm_castsi128_pd(_mm_srli_epi64(_mm_castpd_si128(self.0), 4)))
        }

        fn low_halves(self, other: Self) -> U32x4 {
            let (a, b) = (_mm_castpd_ps(self.0), _mm_castpd_ps(other.0));
            U32x4(_mm_castps_si128(_mm_shuffle_ps(a, b, 0x88)))
        }

        fn high_halves(self, other: Self) -> U32x4 {
            let (a, b) = (_mm_castpd_ps(self.0), _mm_castpd_ps(other.0));
            U32x4(_mm_castps_si128(_mm_shuffle_ps(a, b, 0xdd)))
        }
    }
}

impl Halves for U32x4 {
    methods! {
        fn load(values: &[u32]) -> Self {
            Self(_mm_loadu_si128(values[..4].as_ptr().cast()))
        }

        fn store(self, out: &mut [u32]) {
            _mm_storeu_si128(out[..4].as_mut_ptr().cast(), self.0);
        }

        fn shift_left(self, bits: i32) -> Self {
            Self(_mm_sll_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn shift_right(self, bits: i32) -> Self {
            Self(_mm_srl_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn pack_twelve_bits(even: Self, odd: Self, out: &mut [u8]) {
            let low = _mm_set1_epi32((1 << 20) - 1);
            let even = _mm_andnot_si128(low, even.shift_left(12).0);
            let pairs = _mm_or_si128(even, _mm_and_si128(low, odd.0));
            let bytes = _mm_shuffle_epi8(pairs, bytemuck::cast(const { packed_bytes::<16>() }));
            _mm_storeu_si64(out[..8].as_mut_ptr(), bytes);
            _mm_storeu_si32(out[8..12].as_mut_ptr(), _mm_srli_si128(bytes, 8));
        }
    }
}
