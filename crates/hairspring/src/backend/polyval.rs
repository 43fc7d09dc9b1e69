//! POLYVAL (RFC 8452), with one reduction for many blocks.
//!
//! The `polyval` crate stops at the 128-bit multiply, which would cost the fast ciphers a third
//! of their speed.

use super::carryless::{Block, Carryless, on_carryless};

on_carryless! {
    /// Fills `powers` with `H^n, …, H^2, H` in POLYVAL's own product.
    pub(crate) fn powers(key: &Block, powers: &mut [Block]) = powers_on;
}

on_carryless! {
    /// Continues the hash `state` over `blocks`. `powers` must not be empty.
    pub(crate) fn absorb(powers: &[Block], state: &mut Block, blocks: &[Block]) = absorb_on;
}

/// A sum of unreduced products, as Karatsuba's three parts.
#[derive(Clone, Copy)]
struct Products<C> {
    low: C,
    folded: C,
    high: C,
}

impl<C: Carryless> Products<C> {
    #[inline(always)]
    fn of(a: C, b: C) -> Self {
        Self {
            low: a.mul_lows(b),
            folded: a.fold().mul_lows(b.fold()),
            high: a.mul_highs(b),
        }
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.low = self.low ^ other.low;
        self.folded = self.folded ^ other.folded;
        self.high = self.high ^ other.high;
    }

    /// The sum times `x^-128`, by two steps of Montgomery reduction.
    #[inline(always)]
    fn reduce(self) -> C {
        // The terms x^127 + x^126 + x^121 of the modulus, over x^64.
        let modulus = C::splat(0xc2 << 56);
        let middle = self.folded ^ self.low ^ self.high;
        let middle = middle ^ self.low.swap_halves() ^ self.low.mul_lows(modulus);
        self.high ^ middle.swap_halves() ^ middle.mul_lows(modulus)
    }
}

#[inline(always)]
fn powers_on<C: Carryless>(key: &Block, powers: &mut [Block]) {
    let mut known = powers.len() - 1;
    powers[known] = *key;
    // Each round multiplies the powers at hand by the highest of them.
    while known > 0 {
        let (missing, at_hand) = powers.split_at_mut(known);
        let count = known.min(at_hand.len());
        let (from, to) = (
            &at_hand[at_hand.len() - count..],
            &mut missing[known - count..],
        );
        if count.is_multiple_of(C::BLOCKS) {
            scale::<C>(&at_hand[0], from, to);
        } else {
            scale::<C::Single>(&at_hand[0], from, to);
        }
        known -= count;
    }
}

#[inline(always)]
fn scale<C: Carryless>(factor: &Block, from: &[Block], to: &mut [Block]) {
    for (from, to) in from
        .chunks_exact(C::BLOCKS)
        .zip(to.chunks_exact_mut(C::BLOCKS))
    {
        to.copy_from_slice(
            Products::of(C::load(from), C::repeat(factor))
                .reduce()
                .blocks(),
        );
    }
}

#[inline(always)]
fn absorb_on<C: Carryless>(powers: &[Block], state: &mut Block, blocks: &[Block]) {
    let single = C::Single::repeat;
    let mut hash = single(state);
    for batch in blocks.chunks(powers.len()) {
        let powers = &powers[powers.len() - batch.len()..];
        let (blocks, factors) = (
            batch.chunks_exact(C::BLOCKS),
            powers.chunks_exact(C::BLOCKS),
        );

        // The running hash enters apart from the first block, so that batches overlap in time.
        let mut narrow = Products::of(hash, single(&powers[0]));
        for (block, factor) in blocks.remainder().iter().zip(factors.remainder()) {
            narrow.add(Products::of(single(block), single(factor)));
        }
        let zero = C::zeroed();
        let mut wide = Products {
            low: zero,
            folded: zero,
            high: zero,
        };
        for (blocks, factors) in blocks.zip(factors) {
            wide.add(Products::of(C::load(blocks), C::load(factors)));
        }
        hash = narrow.reduce();
        for part in wide.reduce().blocks() {
            hash = hash ^ single(part);
        }
    }
    *state = hash.blocks()[0];
}
