//! Carry-less products on NEON: the 64-bit PMULL, or the 8-bit one that every processor has.

use core::arch::aarch64::*;
use core::ops::{BitAnd, BitXor};

use bytemuck::{Pod, Zeroable, cast};

use super::{Block, Carryless};
use crate::backend::macros::{intrinsics, unroll};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Neon<const PMULL: bool>(uint64x2_t);

impl<const PMULL: bool> Neon<PMULL> {
    /// The product of half `HALF` of each operand.
    #[inline(always)]
    fn multiply<const HALF: i32>(self, other: Self) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        unsafe {
            let a = vgetq_lane_u64::<HALF>(self.0);
            if PMULL {
                return cast(vmull_p64(a, vgetq_lane_u64::<HALF>(other.0)));
            }
            // Row n is `a` times byte n of the other. Its eight 16-bit products overlap by a
            // byte, so their low and high bytes are summed apart, by Horner's rule.
            let (zero, mut low, mut high) = (vdupq_n_u8(0), vdupq_n_u8(0), vdupq_n_u8(0));
            unroll!(n in [7, 6, 5, 4, 3, 2, 1, 0] {
                let byte = vqtbl1_u8(cast(other), vdup_n_u8(8 * HALF as u8 + n as u8));
                let row: uint8x16_t = cast(vmull_p8(cast(a), cast(byte)));
                low = veorq_u8(vextq_u8::<15>(zero, low), vuzp1q_u8(row, zero));
                high = veorq_u8(vextq_u8::<15>(zero, high), vuzp2q_u8(row, zero));
            });
            cast(veorq_u8(low, vextq_u8::<15>(zero, high)))
        }
    }
}

impl<const PMULL: bool> BitAnd for Neon<PMULL> {
    type Output = Self;
    intrinsics! { bitand(other) = vandq_u64; }
}

impl<const PMULL: bool> BitXor for Neon<PMULL> {
    type Output = Self;
    intrinsics! { bitxor(other) = veorq_u64; }
}

impl<const PMULL: bool> Carryless for Neon<PMULL> {
    type Single = Self;

    intrinsics! { zip_highs(other) = vzip2q_u64; }

    #[inline(always)]
    fn repeat(block: &Block) -> Self {
        cast(*block)
    }

    #[inline(always)]
    fn mul_lows(self, other: Self) -> Self {
        self.multiply::<0>(other)
    }

    #[inline(always)]
    fn mul_highs(self, other: Self) -> Self {
        self.multiply::<1>(other)
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        Self(unsafe { vextq_u64::<1>(self.0, self.0) })
    }

    #[inline(always)]
    fn negate_halves(self) -> Self {
        // SAFETY: as above.
        cast(unsafe { vnegq_s64(cast(self)) })
    }

    #[inline(always)]
    fn reverse_bytes(self) -> Self {
        // SAFETY: as above.
        cast::<_, Self>(unsafe { vrev64q_u8(cast(self)) }).swap_halves()
    }
}
