//! 512-bit x86 vectors.

use core::arch::x86_64::*;

use super::{Halves, Reals, packed_bytes};
use crate::backend::macros::operators;

#[derive(Clone, Copy)]
pub(crate) struct F64x8(__m512d);

#[derive(Clone, Copy)]
pub(crate) struct U32x16(__m512i);

operators! { F64x8:
    Add::add = _mm512_add_pd;
    Sub::sub = _mm512_sub_pd;
    Mul::mul = _mm512_mul_pd;
    BitAnd::bitand = _mm512_and_pd;
}
operators! { U32x16: Sub::sub = _mm512_sub_epi32; }

impl Reals for F64x8 {
    type Halves = U32x16;

    run_with!("avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi");

    methods! {
        fn splat(value: f64) -> Self {
            Self(_mm512_set1_pd(value))
        }

        fn load(values: &[f64]) -> Self {
            Self(_mm512_loadu_pd(values[..8].as_ptr()))
        }

        fn load_repeating(values: &[f64]) -> Self {
            Self(_mm512_broadcast_f64x4(_mm256_loadu_pd(values[..4].as_ptr())))
        }

        fn store(self, out: &mut [f64]) {
            _mm512_storeu_pd(out[..8].as_mut_ptr(), self.0);
        }

        fn store_columns([a, b, c, d]: [Self; 4], out: &mut [f64], stride: usize) {
            let even = (_mm512_unpacklo_pd(a.0, b.0), _mm512_unpacklo_pd(c.0, d.0));
            let odd = (_mm512_unpackhi_pd(a.0, b.0), _mm512_unpackhi_pd(c.0, d.0));
            let low = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
            let high = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
            let columns = [(0, even, low), (1, odd, low), (4, even, high), (5, odd, high)];
            for &(lane, (a, b), order) in &columns {
                let both = _mm512_permutex2var_pd(a, order, b);
                let first = out[lane * stride..][..4].as_mut_ptr();
                _mm256_storeu_pd(first, _mm512_castpd512_pd256(both));
                let second = out[(lane + 2) * stride..][..4].as_mut_ptr();
                _mm256_storeu_pd(second, _mm512_extractf64x4_pd(both, 1));
            }
        }

        fn add_product(self, a: Self, b: Self) -> Self {
            Self(_mm512_fmadd_pd(a.0, b.0, self.0))
        }

        fn sub_product(self, a: Self, b: Self) -> Self {
            Self(_mm512_fnmadd_pd(a.0, b.0, self.0))
        }

        fn without_fraction(self) -> Self {
            Self(_mm512_castsi512_pd(_mm512_srli_epi64(_mm512_castpd_si512(self.0), 4)))
        }

        fn low_halves(self, other: Self) -> U32x16 {
            let (a, b) = (_mm512_castpd_ps(self.0), _mm512_castpd_ps(other.0));
            U32x16(_mm512_castps_si512(_mm512_shuffle_ps(a, b, 0x88)))
        }

        fn high_halves(self, other: Self) -> U32x16 {
            let (a, b) = (_mm512_castpd_ps(self.0), _mm512_castpd_ps(other.0));
            U32x16(_mm512_castps_si512(_mm512_shuffle_ps(a, b, 0xdd)))
        }
    }
}

impl Halves for U32x16 {
    methods! {
        fn load(values: &[u32]) -> Self {
            Self(_mm512_loadu_si512(values[..16].as_ptr().cast()))
        }

        fn store(self, out: &mut [u32]) {
            _mm512_storeu_si512(out[..16].as_mut_ptr().cast(), self.0);
        }

        fn shift_left(self, bits: i32) -> Self {
            Self(_mm512_sll_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn shift_right(self, bits: i32) -> Self {
            Self(_mm512_srl_epi32(self.0, _mm_cvtsi32_si128(bits)))
        }

        fn pack_twelve_bits(even: Self, odd: Self, out: &mut [u8]) {
            let low = _mm512_set1_epi32((1 << 20) - 1);
            let even = _mm512_andnot_si512(low, even.shift_left(12).0);
            let pairs = _mm512_or_si512(even, _mm512_and_si512(low, odd.0));
            let order = bytemuck::cast(const { packed_bytes::<64>() });
            let bytes = _mm512_permutexvar_epi8(order, pairs);
            _mm256_storeu_si256(out[..32].as_mut_ptr().cast(), _mm512_castsi512_si256(bytes));
            _mm_storeu_si128(out[32..48].as_mut_ptr().cast(), _mm512_extracti32x4_epi32(bytes, 2));
        }
    }
}
