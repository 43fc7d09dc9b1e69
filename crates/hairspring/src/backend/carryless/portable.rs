//! Carry-less products from integer ones, for processors without the instruction.

use core::ops::{BitAnd, BitXor};

use bytemuck::{Pod, Zeroable};

use super::{Block, Carryless};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(in crate::backend) struct Portable(Block);

impl Portable {
    #[inline]
    fn new(value: u128) -> Self {
        Self(value.to_le_bytes())
    }

    #[inline]
    fn value(self) -> u128 {
        u128::from_le_bytes(self.0)
    }

    #[inline]
    fn high(self) -> u64 {
        (self.value() >> 64) as u64
    }
}

/// Splits each operand into four sets of bits, four places apart. In an integer product of two
/// sets, at most 15 terms meet at a place, so their sum stays short of the next place and its
/// lowest bit is their parity. Sixteen would not, so `a`'s top four bits are multiplied apart.
fn multiply(a: u64, b: u64) -> u128 {
    const PLACES: u128 = u128::MAX / 15;
    let set = |x: u64, n: usize| u128::from(x & (PLACES as u64) << n);
    let (rest, top) = (a & u64::MAX >> 4, u128::from(a & !(u64::MAX >> 4)));
    let mut product = 0;
    for place in 0..4 {
        let mut sum = 0;
        for n in 0..4 {
            sum ^= set(rest, n).wrapping_mul(set(b, (place + 4 - n) % 4));
        }
        // Four adjacent bits times a set: no two terms meet.
        product ^= sum & PLACES << place ^ top.wrapping_mul(set(b, place));
    }
    product
}

impl BitAnd for Portable {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self::new(self.value() & other.value())
    }
}

impl BitXor for Portable {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self::new(self.value() ^ other.value())
    }
}

impl Carryless for Portable {
    type Single = Self;

    #[inline]
    fn repeat(block: &Block) -> Self {
        Self(*block)
    }

    #[inline]
    fn mul_lows(self, other: Self) -> Self {
        Self::new(multiply(self.value() as u64, other.value() as u64))
    }

    #[inline]
    fn mul_highs(self, other: Self) -> Self {
        Self::new(multiply(self.high(), other.high()))
    }

    #[inline]
    fn swap_halves(self) -> Self {
        Self::new(self.value().rotate_left(64))
    }

    #[inline]
    fn zip_highs(self, other: Self) -> Self {
        Self::new(u128::from(other.high()) << 64 | u128::from(self.high()))
    }

    #[inline]
    fn negate_halves(self) -> Self {
        let (low, high) = (self.value() as u64, self.high());
        Self::new(u128::from(high.wrapping_neg()) << 64 | u128::from(low.wrapping_neg()))
    }

    #[inline]
    fn reverse_bytes(self) -> Self {
        Self::new(self.value().swap_bytes())
    }
}
