//! Subset sums of key units, for one input.

use core::hint::black_box;

use super::{Exponents, Logs, Step};
use crate::backend::lanes::{Lanes, on_lanes};

/// A key's units, `a` first. `r2` is empty unless the key is for SPRING-CRT.
#[derive(Clone, Copy)]
pub(crate) struct Units<'a> {
    pub(crate) rq: &'a [Logs],
    pub(crate) r2: &'a [Exponents],
}

on_lanes! {
    /// The product at `input`, reading every unit whatever the input is.
    pub(crate) fn at_secret(units: Units<'_>, input: u128, rq: &mut Logs, r2: &mut Exponents) = at_secret_on;
}

on_lanes! {
    /// The product at a nonce and counter, reading only the units that they select.
    pub(crate) fn at_public(units: Units<'_>, input: u128, rq: &mut Logs, r2: &mut Exponents) = at_public_on;
}

on_lanes! {
    /// Writes `product` to `out[n]` and then takes `steps[n]`, for each `n`.
    pub(crate) fn walk(units: &[Logs], steps: &[Step], product: &mut Logs, out: &mut [Logs]) = walk_on;
}

#[inline(always)]
fn walk_on<V: Lanes>(units: &[Logs], steps: &[Step], product: &mut Logs, out: &mut [Logs]) {
    for (step, out) in steps.iter().zip(out) {
        let unit = &units[1 + usize::from(step.bit)];
        // -x is !x + 1.
        let negate = V::splat(u16::from(step.selected).wrapping_sub(1));
        for at in (0..128).step_by(V::BYTES) {
            let (sum, term) = (V::load(&product.0[at..]), V::load(&unit.0[at..]));
            sum.store(&mut out.0[at..]);
            let next = sum.add_bytes((term ^ negate).sub_bytes(negate));
            next.store(&mut product.0[at..]);
        }
    }
}

/// A running sum of units, held in registers. `V::BYTES` decides how many are in use.
struct Sum<V> {
    rq: [V; 8],
    r2: [V; 4],
}

impl<V: Lanes> Sum<V> {
    #[inline(always)]
    fn of_first(units: Units<'_>) -> Self {
        let mut sum = Self {
            rq: [V::zeroed(); 8],
            r2: [V::zeroed(); 4],
        };
        sum.add(units, 0, V::splat(0xffff));
        sum
    }

    #[inline(always)]
    fn add(&mut self, units: Units<'_>, index: usize, mask: V) {
        for (sum, part) in self
            .rq
            .iter_mut()
            .zip(units.rq[index].0.chunks_exact(V::BYTES))
        {
            *sum = sum.add_bytes(V::load(part) & mask);
        }
        if let Some(unit) = units.r2.get(index) {
            for (sum, part) in self.r2.iter_mut().zip(unit.0.chunks_exact(V::BYTES)) {
                *sum = sum.add_bytes(V::load(part) & mask);
            }
        }
    }

    #[inline(always)]
    fn store(&self, rq: &mut Logs, r2: &mut Exponents) {
        for (sum, part) in self.rq.iter().zip(rq.0.chunks_exact_mut(V::BYTES)) {
            sum.store(part);
        }
        for (sum, part) in self.r2.iter().zip(r2.0.chunks_exact_mut(V::BYTES)) {
            sum.store(part);
        }
    }
}

#[inline(always)]
fn at_secret_on<V: Lanes>(units: Units<'_>, input: u128, rq: &mut Logs, r2: &mut Exponents) {
    // Bit `i` of the input, as two words of ones or zeros.
    static BITS: [[u8; 4]; 16] = {
        let (mut bits, mut i) = ([[0; 4]; 16], 0);
        while i < 16 {
            bits[i] = (0x1_0001u32 << i).to_le_bytes();
            i += 1;
        }
        bits
    };
    let mut masks = [[0; 4]; 128];
    for (n, masks) in masks.as_flattened_mut().chunks_exact_mut(64).enumerate() {
        let unset = V::splat(!(input >> (16 * n)) as u16);
        for (masks, bits) in masks
            .chunks_exact_mut(V::BYTES)
            .zip(BITS.as_flattened().chunks_exact(V::BYTES))
        {
            (unset & V::load(bits)).zero_words().store(masks);
        }
    }
    // Now the compiler cannot know that they are masks, and so cannot branch on them.
    let masks = black_box(&mut masks);

    let mut sum = Sum::of_first(units);
    for (mask, index) in masks.iter().zip(1..units.rq.len()) {
        sum.add(units, index, V::repeat_pair(mask));
    }
    sum.store(rq, r2);
}

#[inline(always)]
fn at_public_on<V: Lanes>(units: Units<'_>, input: u128, rq: &mut Logs, r2: &mut Exponents) {
    let mut sum = Sum::of_first(units);
    for (first, mut bits) in [(1, input as u64), (65, (input >> 64) as u64)] {
        while bits != 0 {
            sum.add(
                units,
                first + bits.trailing_zeros() as usize,
                V::splat(0xffff),
            );
            bits &= bits - 1;
        }
    }
    sum.store(rq, r2);
}
