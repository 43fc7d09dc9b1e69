//! 128-bit Arm vectors.

use core::arch::aarch64::*;

use super::{Halves, Reals, packed_bytes};
use crate::backend::macros::operators;

#[derive(Clone, Copy)]
pub(crate) struct F64x2(float64x2_t);

#[derive(Clone, Copy)]
pub(crate) struct U32x4(uint32x4_t);

operators! { F64x2:
    Add::add = vaddq_f64;
    Sub::sub = vsubq_f64;
    Mul::mul = vmulq_f64;
}
operators! { U32x4: Sub::sub = vsubq_u32; }

impl core::ops::BitAnd for F64x2 {
    type Output = Self;

    methods! {
        fn bitand(self, other: Self) -> Self {
            let (a, b) = (vreinterpretq_u64_f64(self.0), vreinterpretq_u64_f64(other.0));
            Self(vreinterpretq_f64_u64(vandq_u64(a, b)))
        }
    }
}

impl Reals for F64x2 {
    type Halves = U32x4;

    run_with!("neon");

    methods! {
        fn splat(value: f64) -> Self {
            Self(vdupq_n_f64(value))
        }

        fn load(values: &[f64]) -> Self {
            Self(vld1q_f64(values[..2].as_ptr()))
        }

        fn store(self, out: &mut [f64]) {
            vst1q_f64(out[..2].as_mut_ptr(), self.0);
        }

        fn store_columns([a, b, c, d]: [Self; 4], out: &mut [f64], stride: usize) {
            Self(vzip1q_f64(a.0, b.0)).store(out);
            Self(vzip1q_f64(c.0, d.0)).store(&mut out[2..]);
            Self(vzip2q_f64(a.0, b.0)).store(&mut out[stride..]);
            Self(vzip2q_f64(c.0, d.0)).store(&mut out[stride + 2..]);
        }

        fn add_product(self, a: Self, b: Self) -> Self {
            Self(vfmaq_f64(self.0, a.0, b.0))
        }

        fn sub_product(self, a: Self, b: Self) -> Self {
            Self(vfmsq_f64(self.0, a.0, b.0))
        }

        fn without_fraction(self) -> Self {
            Self(vreinterpretq_f64_u64(vshrq_n_u64(vreinterpretq_u64_f64(self.0), 4)))
        }

        fn low_halves(self, other: Self) -> U32x4 {
            U32x4(vuzp1q_u32(vreinterpretq_u32_f64(self.0), vreinterpretq_u32_f64(other.0)))
        }

        fn high_halves(self, other: Self) -> U32x4 {
            U32x4(vuzp2q_u32(vreinterpretq_u32_f64(self.0), vreinterpretq_u32_f64(other.0)))
        }
    }
}

impl Halves for U32x4 {
    methods! {
        fn load(values: &[u32]) -> Self {
            Self(vld1q_u32(values[..4].as_ptr()))
        }

        fn store(self, out: &mut [u32]) {
            vst1q_u32(out[..4].as_mut_ptr(), self.0);
        }

        fn shift_left(self, bits: i32) -> Self {
            Self(vshlq_u32(self.0, vdupq_n_s32(bits)))
        }

        fn shift_right(self, bits: i32) -> Self {
            Self(vshlq_u32(self.0, vdupq_n_s32(-bits)))
        }

        fn pack_twelve_bits(even: Self, odd: Self, out: &mut [u8]) {
            let pairs = vreinterpretq_u8_u32(vsliq_n_u32(odd.0, even.shift_right(8).0, 20));
            let bytes = vqtbl1q_u8(pairs, bytemuck::cast(const { packed_bytes::<16>() }));
            vst1_u8(out[..8].as_mut_ptr(), vget_low_u8(bytes));
            let last = vgetq_lane_u32(vreinterpretq_u32_u8(bytes), 2);
            out[8..12].copy_from_slice(&last.to_le_bytes());
        }
    }
}
