//! Lanes in SSSE3, AVX2 and AVX-512 registers.

use core::arch::x86_64::*;
use core::ops::{Shl, Shr};

use bytemuck::{Pod, Zeroable, cast};

use super::{Lanes, MAX_GROUPS};
use crate::backend::macros::{intrinsics, operators};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Ssse3(__m128i);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Avx2(__m256i);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Avx512(__m512i);

operators! { Ssse3:
    Add::add = _mm_add_epi16;
    Sub::sub = _mm_sub_epi16;
    BitAnd::bitand = _mm_and_si128;
    BitOr::bitor = _mm_or_si128;
    BitXor::bitxor = _mm_xor_si128;
}
operators! { Avx2:
    Add::add = _mm256_add_epi16;
    Sub::sub = _mm256_sub_epi16;
    BitAnd::bitand = _mm256_and_si256;
    BitOr::bitor = _mm256_or_si256;
    BitXor::bitxor = _mm256_xor_si256;
}
operators! { Avx512:
    Add::add = _mm512_add_epi16;
    Sub::sub = _mm512_sub_epi16;
    BitAnd::bitand = _mm512_and_si512;
    BitOr::bitor = _mm512_or_si512;
    BitXor::bitxor = _mm512_xor_si512;
}

macro_rules! shifts {
    ($($vector:ty: $operator:ident::$method:ident = $intrinsic:ident;)*) => {$(
        impl $operator<usize> for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, count: usize) -> Self {
                // SAFETY: vector types are named only by dispatchers, which have checked the processor.
                Self(unsafe { $intrinsic(self.0, _mm_cvtsi32_si128(count as i32)) })
            }
        }
    )*};
}
shifts! {
    Ssse3: Shl::shl = _mm_sll_epi16;
    Ssse3: Shr::shr = _mm_srl_epi16;
    Avx2: Shl::shl = _mm256_sll_epi16;
    Avx2: Shr::shr = _mm256_srl_epi16;
    Avx512: Shl::shl = _mm512_sll_epi16;
    Avx512: Shr::shr = _mm512_srl_epi16;
}

/// The methods that differ between widths only in their intrinsics' names.
macro_rules! shared_methods {
    ($set1:ident, $packus:ident, $($size:pat => $low:ident $high:ident),*) => {
        const PAIRED_FACTORS: bool = true;

        #[inline(always)]
        fn repeat_pair(words: &[u8; 4]) -> Self {
            // SAFETY: vector types are named only by dispatchers, which have checked the processor.
            Self(unsafe { $set1(i32::from_le_bytes(*words)) })
        }

        #[inline(always)]
        fn pack_high_bytes(self, other: Self) -> Self {
            // SAFETY: as above.
            Self(unsafe { $packus((self >> 8).0, (other >> 8).0) })
        }

        #[inline(always)]
        fn zip<const SIZE: usize>(self, other: Self) -> [Self; 2] {
            // SAFETY: as above.
            unsafe {
                match SIZE {
                    $($size => [Self($low(self.0, other.0)), Self($high(self.0, other.0))],)*
                }
            }
        }
    };
}

impl Lanes for Ssse3 {
    shared_methods!(_mm_set1_epi32, _mm_packus_epi16,
        1 => _mm_unpacklo_epi8 _mm_unpackhi_epi8,
        2 => _mm_unpacklo_epi16 _mm_unpackhi_epi16,
        4 => _mm_unpacklo_epi32 _mm_unpackhi_epi32,
        _ => _mm_unpacklo_epi64 _mm_unpackhi_epi64);

    intrinsics! {
        mul_low(other) = _mm_mullo_epi16;
        mul_high(other) = _mm_mulhi_epu16;
        mul_high_signed(other) = _mm_mulhi_epi16;
        twiddle(factor) = _mm_maddubs_epi16;
        merge_zeros(other) = _mm_min_epu8;
        add_bytes(other) = _mm_add_epi8;
        sub_bytes(other) = _mm_sub_epi8;
        lookup(indices) = _mm_shuffle_epi8;
    }

    #[inline(always)]
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self {
        cast(*groups[0])
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        Self(unsafe { _mm_cmpeq_epi16(self.0, _mm_setzero_si128()) })
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm_cmpeq_epi8(self.0, _mm_setzero_si128()) })
    }

    #[inline(always)]
    fn push_top_bit(self, other: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm_avg_epu8(self.0, _mm_cmpgt_epi8(_mm_setzero_si128(), other.0)) })
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: as above.
        u64::from(unsafe { _mm_movemask_epi8(self.0) } as u32)
    }
}

impl Lanes for Avx2 {
    shared_methods!(_mm256_set1_epi32, _mm256_packus_epi16,
        1 => _mm256_unpacklo_epi8 _mm256_unpackhi_epi8,
        2 => _mm256_unpacklo_epi16 _mm256_unpackhi_epi16,
        4 => _mm256_unpacklo_epi32 _mm256_unpackhi_epi32,
        _ => _mm256_unpacklo_epi64 _mm256_unpackhi_epi64);

    intrinsics! {
        mul_low(other) = _mm256_mullo_epi16;
        mul_high(other) = _mm256_mulhi_epu16;
        mul_high_signed(other) = _mm256_mulhi_epi16;
        twiddle(factor) = _mm256_maddubs_epi16;
        merge_zeros(other) = _mm256_min_epu8;
        add_bytes(other) = _mm256_add_epi8;
        sub_bytes(other) = _mm256_sub_epi8;
        lookup(indices) = _mm256_shuffle_epi8;
    }

    #[inline(always)]
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        Self(unsafe { _mm256_setr_m128i(cast(*groups[0]), cast(*groups[1])) })
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_cmpeq_epi16(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_cmpeq_epi8(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn push_top_bit(self, other: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_avg_epu8(self.0, _mm256_cmpgt_epi8(_mm256_setzero_si256(), other.0)) })
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: as above.
        u64::from(unsafe { _mm256_movemask_epi8(self.0) } as u32)
    }

    #[inline(always)]
    fn zip_high_bytes(vectors: &[Self], low: usize, high: usize) -> Self {
        // A load that starts a byte late does the shift.
        let shifted = Self::load(&bytemuck::cast_slice(&vectors[low..low + 2])[1..]);
        // SAFETY: as above.
        Self(unsafe { _mm256_blendv_epi8(vectors[high].0, shifted.0, Self::splat(0x00ff).0) })
    }
}

impl Avx512 {
    #[inline(always)]
    fn compress(self, keep: u8) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        // The form that compresses straight to memory is microcoded on Zen 4.
        Self(unsafe { _mm512_maskz_compress_epi64(keep, self.0) })
    }
}

impl Lanes for Avx512 {
    const COMPRESS: Option<fn(Self, u8) -> Self> = Some(Self::compress);

    shared_methods!(_mm512_set1_epi32, _mm512_packus_epi16,
        1 => _mm512_unpacklo_epi8 _mm512_unpackhi_epi8,
        2 => _mm512_unpacklo_epi16 _mm512_unpackhi_epi16,
        4 => _mm512_unpacklo_epi32 _mm512_unpackhi_epi32,
        _ => _mm512_unpacklo_epi64 _mm512_unpackhi_epi64);

    intrinsics! {
        mul_low(other) = _mm512_mullo_epi16;
        mul_high(other) = _mm512_mulhi_epu16;
        mul_high_signed(other) = _mm512_mulhi_epi16;
        twiddle(factor) = _mm512_maddubs_epi16;
        merge_zeros(other) = _mm512_min_epu8;
        add_bytes(other) = _mm512_add_epi8;
        sub_bytes(other) = _mm512_sub_epi8;
        lookup(indices) = _mm512_shuffle_epi8;
    }

    #[inline(always)]
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self {
        // SAFETY: vector types are named only by dispatchers, which have checked the processor.
        unsafe {
            let low = _mm256_setr_m128i(cast(*groups[0]), cast(*groups[1]));
            let high = _mm256_setr_m128i(cast(*groups[2]), cast(*groups[3]));
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_movm_epi16(_mm512_testn_epi16_mask(self.0, self.0)) })
    }

    #[inline(always)]
    fn zero_bytes(self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_movm_epi8(_mm512_testn_epi8_mask(self.0, self.0)) })
    }

    #[inline(always)]
    fn push_top_bit(self, other: Self) -> Self {
        Self::splat(0x8080).select(other, self >> 1)
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        // SAFETY: as above.
        unsafe { _mm512_movepi8_mask(self.0) }
    }

    #[inline(always)]
    fn zip_high_bytes(vectors: &[Self], low: usize, high: usize) -> Self {
        const PLACES: [u8; 64] = {
            let (mut places, mut i) = ([0; 64], 0);
            while i < 64 {
                places[i] = (i | 1 | (i & 1) << 6) as u8;
                i += 1;
            }
            places
        };
        // SAFETY: as above.
        Self(unsafe { _mm512_permutex2var_epi8(vectors[low].0, cast(PLACES), vectors[high].0) })
    }
}
