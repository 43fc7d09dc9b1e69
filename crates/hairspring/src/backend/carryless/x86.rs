//! PCLMUL at 128, 256 and 512 bits.

use core::arch::x86_64::*;
use core::convert::identity;

use bytemuck::{Pod, Zeroable, cast};

use super::{Block, Carryless};
use crate::backend::macros::{intrinsics, operators};

const REVERSED: Block = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

macro_rules! width {
    ($name:ident($register:ty): $and:ident, $xor:ident, $sub:ident, $broadcast:ident, $clmul:ident,
     $shuffle_words:ident, $shuffle_bytes:ident, $unpack_high:ident) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(transparent)]
        pub(in crate::backend) struct $name($register);

        operators! { $name:
            BitAnd::bitand = $and;
            BitXor::bitxor = $xor;
        }

        impl Carryless for $name {
            type Single = Clmul128;

            intrinsics! {
                mul_lows(other) = $clmul::<0x00>;
                mul_highs(other) = $clmul::<0x11>;
                swap_halves() = $shuffle_words::<0x4e>;
                zip_highs(other) = $unpack_high;
            }

            #[inline(always)]
            #[allow(unused_unsafe, reason = "one block needs no broadcast")]
            fn repeat(block: &Block) -> Self {
                // SAFETY: vector types are named only by dispatchers, which have checked the processor.
                Self(unsafe { $broadcast(cast::<_, __m128i>(*block)) })
            }

            #[inline(always)]
            fn negate_halves(self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $sub(Self::zeroed().0, self.0) })
            }

            #[inline(always)]
            fn reverse_bytes(self) -> Self {
                // SAFETY: as above.
                Self(unsafe { $shuffle_bytes(self.0, Self::repeat(&REVERSED).0) })
            }
        }
    };
}

width!(Clmul128(__m128i): _mm_and_si128, _mm_xor_si128, _mm_sub_epi64, identity,
    _mm_clmulepi64_si128, _mm_shuffle_epi32, _mm_shuffle_epi8, _mm_unpackhi_epi64);
width!(Clmul256(__m256i): _mm256_and_si256, _mm256_xor_si256, _mm256_sub_epi64, _mm256_broadcastsi128_si256,
    _mm256_clmulepi64_epi128, _mm256_shuffle_epi32, _mm256_shuffle_epi8, _mm256_unpackhi_epi64);
width!(Clmul512(__m512i): _mm512_and_si512, _mm512_xor_si512, _mm512_sub_epi64, _mm512_broadcast_i32x4,
    _mm512_clmulepi64_epi128, _mm512_shuffle_epi32, _mm512_shuffle_epi8, _mm512_unpackhi_epi64);
