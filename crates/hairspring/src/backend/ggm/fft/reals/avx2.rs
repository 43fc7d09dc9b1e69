//! 256-bit x86 vectors.

use core::arch::x86_64::*;

use super::{Halves, Reals, packed_bytes};
use crate::backend::macros::operators;

#[derive(Clone, Copy)]
pub(crate) struct F64x4(__m256d);

#[derive(Clone, Copy)]
pub(crate) struct U32x8(__m256i);

operators! { F64x4:
    Add::add = _mm256_add_pd;
    Sub::sub = _mm256_sub_pd;
    Mul::mul = _mm256_mul_pd;
    BitAnd::bitand = _mm256_and_pd;
}
operators! { U32x8: Sub::sub = _mm256_sub_epi32; }

impl Reals for F64x4 {
    type Halves = U32x8;

    run_with!("avx2,fma");

    methods! {
        fn splat(value: f64) -> Self {
            Self(_mm256_set1_pd(value))
        }

        fn load(values: &[f64]) -> Self {
            Self(_mm256_loadu_pd(values[..4].as_ptr()))
        }

        fn store(self, out: &mut [f64]) {
            _mm256_storeu_pd(out[..4].as_mut_ptr(), self.0);
        }

        fn store_columns([a, b, c, d]: [Self; 4], out: &mut [f64], stride: usize) {
            let even = (_mm256_unpacklo_pd(a.0, b.0), _mm256_unpacklo_pd(c.0, d.0));
            let odd = (_mm256_unpackhi_pd(a.0, b.0), _mm256_unpackhi_pd(c.0, d.0));
            Self(_mm256_permute2f128_pd(even.0, even.1, 0x20)).store(out);
            Self(_mm256_permute2f128_pd(odd.0, odd.1, 0x20)).store(&mut out[stride..]);
            Self(_mm256_permute2f128_pd(even.0, even.1, 0x31)).store(&mut out[2 * stride..]);
            Self(_mm256_permute2f128_pd(odd.0, odd.1, 0x31)).store(&mut out[3 * stride..]);
        }

        fn add_product(self, a: Self, b: Self) -> Self {
            Self(_mm256_fmadd_pd(a.0, b.0, self.0))
        }

        fn sub_product(self, a: Self, b: Self) -> Self {
            Self(_mm256_fnmadd_pd(a.0, b.0, self.0))
        }

        fn without_fraction(self) -> Self {
            Self(_mm256_castsi256_pd(_mm256_srli_epi64(_mm256_castpd_si256(self.0), 4)))
        }

        fn low_halves(self, other: Self) -> U32x8 {
            let (a, b) = (_mm256_castpd_ps(self.0), _mm256_castpd_ps(other.0));
            U32x8(_mm256_castps_si256(_mm256_shuffle_ps(a, b, 0x88)))
        }

        fn high_halves(self, other: Self) -> U32x8 {
            let (a, b) = (_mm256_castpd_ps(self.0), _mm256_castpd_ps(other.0));
            U32x8(_mm256_castps_si256(_mm256_shuffle_ps(a, b, 0xdd)))
        }
    }
}

impl Halves for U32x8 {
    methods! {
        fn load(values: &[u32]) -> Self {
            Self(_mm256_loadu_si256(values[..8].as_ptr().cast()))
        }

        fn store(self, out: &mut [u32]) {
            _mm256_storeu_si256(out[..8].as_mut_ptr().cast(), self.0);
        }

        fn shift_left(self, bits: i32) -> Self {
            Self(_mm256_sll_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn shift_right(self, bits: i32) -> Self {
            Self(_mm256_srl_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn pack_twelve_bits(even: Self, odd: Self, out: &mut [u8]) {
            let low = _mm256_set1_epi32((1 << 20) - 1);
            let even = _mm256_andnot_si256(low, even.shift_left(12).0);
            let pairs = _mm256_or_si256(even, _mm256_and_si256(low, odd.0));
            let order = bytemuck::cast(const { [packed_bytes::<16>(); 2] });
            let bytes = _mm256_shuffle_epi8(pairs, order);
            // Bytes 0 to 15 and 8 to 23, for two stores that overlap.
            let bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 4, 2, 4, 5, 6));
            _mm_storeu_si128(out[..16].as_mut_ptr().cast(), _mm256_castsi256_si128(bytes));
            _mm_storeu_si128(out[8..24].as_mut_ptr().cast(), _mm256_extracti128_si256(bytes, 1));
        }
    }
}
