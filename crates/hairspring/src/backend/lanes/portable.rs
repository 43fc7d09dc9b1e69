//! Lanes in plain integer code. Comparisons and look-ups are done with masks, several bytes to
//! an integer, which gives the compiler no choice that it could turn into a branch.
//!
//! The methods are left to the compiler to inline: forcing them all makes very large functions.

use core::array::from_fn;
use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable, cast};

use super::{Lanes, MAX_GROUPS};

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = LOW_BITS << 7;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Portable([u16; 8]);

impl Portable {
    #[inline]
    fn by_words(self, other: Self, f: impl Fn(u16, u16) -> u16) -> Self {
        Self(from_fn(|i| {
            f(u16::from_le(self.0[i]), u16::from_le(other.0[i])).to_le()
        }))
    }

    /// For operations that treat every byte alike, whatever the byte order.
    #[inline]
    fn by_halves(self, other: Self, f: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b): ([u64; 2], [u64; 2]) = (cast(self), cast(other));
        cast([f(a[0], b[0]), f(a[1], b[1])])
    }

    #[inline]
    fn by_bytes(self, other: Self, f: impl Fn(u8, u8) -> u8) -> Self {
        let (a, b): ([u8; 16], [u8; 16]) = (cast(self), cast(other));
        cast(from_fn::<u8, 16, _>(|i| f(a[i], b[i])))
    }
}

/// All ones in each byte whose lowest bit is set.
#[inline]
fn spread(bits: u64) -> u64 {
    let low = bits & LOW_BITS;
    (low << 8).wrapping_sub(low)
}

macro_rules! operators {
    ($($operator:ident::$method:ident = $word:expr;)*) => {$(
        impl $operator for Portable {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.by_words(other, $word)
            }
        }
    )*};
}
operators! {
    Add::add = u16::wrapping_add;
    Sub::sub = u16::wrapping_sub;
    BitAnd::bitand = u16::bitand;
    BitOr::bitor = u16::bitor;
    BitXor::bitxor = u16::bitxor;
}

impl Shl<usize> for Portable {
    type Output = Self;

    #[inline]
    fn shl(self, count: usize) -> Self {
        self.by_words(self, |word, _| (u32::from(word) << count) as u16)
    }
}

impl Shr<usize> for Portable {
    type Output = Self;

    #[inline]
    fn shr(self, count: usize) -> Self {
        self.by_words(self, |word, _| (u32::from(word) >> count) as u16)
    }
}

impl Lanes for Portable {
    const FAST_LOOKUP: bool = false;

    #[inline]
    fn repeat_pair(words: &[u8; 4]) -> Self {
        cast([*words; 4])
    }

    #[inline]
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self {
        cast(*groups[0])
    }

    #[inline]
    fn mul_low(self, other: Self) -> Self {
        self.by_words(other, u16::wrapping_mul)
    }

    #[inline]
    fn mul_high(self, other: Self) -> Self {
        self.by_words(other, |a, b| {
            (u32::from(a).wrapping_mul(u32::from(b)) >> 16) as u16
        })
    }

    #[inline]
    fn mul_high_signed(self, other: Self) -> Self {
        self.by_words(other, |a, b| {
            (i32::from(a as i16).wrapping_mul(i32::from(b as i16)) >> 16) as u16
        })
    }

    #[inline]
    fn zero_words(self) -> Self {
        let bytes = self.zero_bytes();
        bytes.by_words(bytes, |word, _| word & word.swap_bytes())
    }

    #[inline]
    fn zero_bytes(self) -> Self {
        // Adding 127 to a byte's low seven bits carries unless they are all zero.
        self.by_halves(self, |x, _| {
            !spread(((x & !TOP_BITS).wrapping_add(!TOP_BITS) | x) >> 7)
        })
    }

    #[inline]
    fn merge_zeros(self, other: Self) -> Self {
        self.by_halves(other.zero_bytes(), |x, zeros| x & !zeros)
    }

    #[inline]
    fn add_bytes(self, other: Self) -> Self {
        self.by_bytes(other, u8::wrapping_add)
    }

    #[inline]
    fn sub_bytes(self, other: Self) -> Self {
        self.by_bytes(other, u8::wrapping_sub)
    }

    fn lookup(self, indices: Self) -> Self {
        let table: [u8; 16] = cast(self);
        indices.by_halves(indices, |indices, _| {
            // Each bit of an index halves the candidates.
            let mut candidates = table.map(|entry| u64::from_ne_bytes([entry; 8]));
            for bit in (0..4).rev() {
                let upper = spread(indices >> bit);
                for i in 0..1 << bit {
                    candidates[i] ^= upper & (candidates[i] ^ candidates[i + (1 << bit)]);
                }
            }
            candidates[0]
        })
    }

    #[inline]
    fn push_top_bit(self, other: Self) -> Self {
        self.by_halves(other, |bits, new| bits >> 1 | new & TOP_BITS)
    }

    #[inline]
    fn top_bits(self) -> u64 {
        let [low, high] = cast::<_, [u64; 2]>(self).map(|half| {
            let mut bits = u64::from_le(half) >> 7 & LOW_BITS;
            for shift in [7, 14, 28] {
                bits |= bits >> shift;
            }
            bits & 0xff
        });
        high << 8 | low
    }

    #[inline]
    fn pack_high_bytes(self, other: Self) -> Self {
        let bytes: [u8; 32] = cast([self, other]);
        cast(from_fn::<u8, 16, _>(|i| bytes[2 * i + 1]))
    }

    #[inline]
    fn zip<const SIZE: usize>(self, other: Self) -> [Self; 2] {
        let sources: [[u8; 16]; 2] = cast([self, other]);
        let mut zipped = [0u8; 32];
        for (i, element) in zipped.chunks_exact_mut(SIZE).enumerate() {
            element.copy_from_slice(&sources[i % 2][i / 2 * SIZE..][..SIZE]);
        }
        cast(zipped)
    }
}
