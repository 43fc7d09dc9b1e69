//! Lanes in NEON registers.

use core::arch::aarch64::*;
use core::arch::asm;
use core::ops::{Shl, Shr};

use bytemuck::{Pod, Zeroable, cast};

use super::{Lanes, MAX_GROUPS};
use crate::backend::macros::{intrinsics, operators};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Neon(uint16x8_t);

operators! { Neon:
    Add::add = vaddq_u16;
    Sub::sub = vsubq_u16;
    BitAnd::bitand = vandq_u16;
    BitOr::bitor = vorrq_u16;
    BitXor::bitxor = veorq_u16;
}

impl Shl<usize> for Neon {
    type Output = Self;

    #[inline(always)]
    fn shl(self, count: usize) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        Self(unsafe { vshlq_u16(self.0, vdupq_n_s16(count as i16)) })
    }
}

impl Shr<usize> for Neon {
    type Output = Self;

    #[inline(always)]
    fn shr(self, count: usize) -> Self {
        // SAFETY: as above.
        Self(unsafe { vshlq_u16(self.0, vdupq_n_s16(-(count as i16))) })
    }
}

/// Implements methods that are each one intrinsic on the vectors' bytes.
macro_rules! byte_intrinsics {
    ($($method:ident($($other:ident)?) = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            // SAFETY: vector types are named only by dispatchers, which have checked the processor.
            cast(unsafe { $intrinsic(cast(self) $(, cast($other))?) })
        }
    )*};
}

impl Lanes for Neon {
    intrinsics! {
        mul_low(other) = vmulq_u16;
        zero_words() = vceqzq_u16;
    }

    byte_intrinsics! {
        zero_bytes() = vceqzq_u8;
        merge_zeros(other) = vminq_u8;
        add_bytes(other) = vaddq_u8;
        sub_bytes(other) = vsubq_u8;
        lookup(indices) = vqtbl1q_u8;
        pack_high_bytes(other) = vuzp2q_u8;
    }

    #[inline(always)]
    fn repeat_pair(words: &[u8; 4]) -> Self {
        // From the intrinsic, the compiler makes two 16-bit loads and a select.
        let vector;
        // SAFETY: it reads the four bytes of `words`. Vector types are named only by dispatchers,
        // which have checked the processor.
        unsafe {
            asm!(
                "ld1r {{{vector:v}.4s}}, [{words}]",
                vector = out(vreg) vector,
                words = in(reg) words,
                options(pure, readonly, nostack, preserves_flags),
            );
        }
        Self(vector)
    }

    #[inline(always)]
    fn splat(word: u16) -> Self {
        // SAFETY: as above.
        Self(unsafe { vdupq_n_u16(word) })
    }

    #[inline(always)]
    fn twiddle(self, factor: Self) -> Self {
        // The low byte less the high one, in a shift and a multiply-subtract.
        (self - (self >> 8).mul_low(Self::splat(257))).mul_low(factor)
    }

    #[inline(always)]
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self {
        cast(*groups[0])
    }

    #[inline(always)]
    fn mul_high(self, other: Self) -> Self {
        // SAFETY: as above.
        unsafe {
            let low = vmull_u16(vget_low_u16(self.0), vget_low_u16(other.0));
            Self(vuzp2q_u16(cast(low), cast(vmull_high_u16(self.0, other.0))))
        }
    }

    #[inline(always)]
    fn mul_high_signed(self, other: Self) -> Self {
        let (a, b): (int16x8_t, int16x8_t) = (cast(self), cast(other));
        // SAFETY: as above.
        unsafe {
            let low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
            Self(vuzp2q_u16(cast(low), cast(vmull_high_s16(a, b))))
        }
    }

    #[inline(always)]
    fn push_top_bit(self, other: Self) -> Self {
        // SAFETY: as above.
        cast(unsafe { vsriq_n_u8::<1>(cast(other), cast(self)) })
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: as above.
        unsafe {
            // Each shift-and-add doubles the bits that an element has collected.
            let twos: uint16x8_t = cast(vshrq_n_u8::<7>(cast(self)));
            let fours: uint32x4_t = cast(vsraq_n_u16::<7>(twos, twos));
            let eights: uint64x2_t = cast(vsraq_n_u32::<14>(fours, fours));
            let bytes: uint8x16_t = cast(vsraq_n_u64::<28>(eights, eights));
            u64::from(vgetq_lane_u8::<0>(bytes)) | u64::from(vgetq_lane_u8::<8>(bytes)) << 8
        }
    }

    #[inline(always)]
    fn zip_high_bytes(vectors: &[Self], low: usize, high: usize) -> Self {
        // SAFETY: as above.
        cast(unsafe { vtrn2q_u8(cast(vectors[low]), cast(vectors[high])) })
    }

    #[inline(always)]
    fn zip<const SIZE: usize>(self, other: Self) -> [Self; 2] {
        macro_rules! both {
            ($low:ident, $high:ident) => {
                [
                    cast($low(cast(self), cast(other))),
                    cast($high(cast(self), cast(other))),
                ]
            };
        }
        // SAFETY: as above.
        unsafe {
            match SIZE {
                1 => both!(vzip1q_u8, vzip2q_u8),
                2 => both!(vzip1q_u16, vzip2q_u16),
                4 => both!(vzip1q_u32, vzip2q_u32),
                _ => both!(vzip1q_u64, vzip2q_u64),
            }
        }
    }
}
