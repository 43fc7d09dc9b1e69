//! From a trio's two products to its packed rows.
//!
//! The representation of a biased product `x` is `16·(x + 2^47 - 2^31)`, plus a fraction under 16 and
//! an exponent from bit 52 up. The last inverse pass keeps three 32-bit pieces of the two.

use bytemuck::{Pod, Zeroable};

use super::ROW_LEN;
use super::inverse::pass4;
use super::points::Points;
use super::reals::{Halves, Reals, half_of_pair, kernel};
use crate::backend::ggm::{Shape, bits};

/// One number for each coefficient: for each run of `4 * LANES`, a vector of the even ones and a
/// vector of the odd ones.
type Piece = [u32; 256];

/// Modulo 2^20, `(second >> 12) - high` is `16·r2 + 8 - r0/2^28`, give or take 1 for the bits that
/// were cut. So it has `r2` from bit 4 up, as `low` has `r0`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Pieces {
    /// The first product's low half.
    low: Piece,
    /// Its high half: `r1/2^12 + r0/2^28 + 2^19 - 8`.
    high: Piece,
    /// The second product without its fraction: `r1 + 2^16·r2 - 2^31`.
    second: Piece,
}

/// The two places of a polynomial whose vectors make up a vector of a piece.
#[inline(always)]
fn sources<V: Reals>(run: usize, parity: usize) -> [usize; 2] {
    let first = 4 * V::LANES * run;
    let at = first / 16 * 16 + first % 16 / 4 + 8 * parity;
    [at, at + if V::LANES == 8 { 16 } else { 4 }]
}

/// Where each coefficient is in a piece.
const fn order(lanes: usize) -> [u8; 256] {
    let (mut order, mut n) = ([0; 256], 0);
    while n < 256 {
        let within = n % (4 * lanes);
        order[n] = (n - within + n % 2 * 2 * lanes + half_of_pair(lanes, within / 2)) as u8;
        n += 1;
    }
    order
}

impl Pieces {
    /// Finishes a trio's first or second product, and keeps its pieces.
    #[inline(always)]
    pub(super) fn take<V: Reals, const SECOND: bool>(&mut self, product: &Points) {
        for run in 0..16 / V::LANES {
            for parity in 0..2 {
                let [a, b] = sources::<V>(run, parity);
                let (a, b) = (pass4::<V>(product, a), pass4::<V>(product, b));
                for (quarter, (&a, &b)) in a.iter().zip(&b).enumerate() {
                    let at = 64 * quarter + 2 * V::LANES * (2 * run + parity);
                    if SECOND {
                        let (a, b) = (a.without_fraction(), b.without_fraction());
                        a.low_halves(b).store(&mut self.second[at..]);
                    } else {
                        a.low_halves(b).store(&mut self.low[at..]);
                        a.high_halves(b).store(&mut self.high[at..]);
                    }
                }
            }
        }
    }

    /// A vector of a line, each coefficient from bit 4 up.
    #[inline(always)]
    fn line<H: Halves>(&self, line: usize, at: usize) -> H {
        match line {
            0 => H::load(&self.low[at..]),
            1 => H::load(&self.second[at..]).shift_left(4),
            _ => H::load(&self.second[at..]).shift_right(12) - H::load(&self.high[at..]),
        }
    }

    /// Packs a row of 256 twelve-bit values.
    #[inline(always)]
    pub(super) fn pack_twelve_bits<V: Reals>(&self, row: usize, out: &mut [u8; ROW_LEN]) {
        match row {
            0 => kernel!(V, self.pack_line::<V>(0, out)),
            1 => kernel!(V, self.pack_line::<V>(1, out)),
            _ => kernel!(V, self.pack_line::<V>(2, out)),
        }
    }

    #[inline(always)]
    fn pack_line<V: Reals>(&self, line: usize, out: &mut [u8; ROW_LEN]) {
        for (quarter, out) in out
            .as_chunks_mut::<{ ROW_LEN / 4 }>()
            .0
            .iter_mut()
            .enumerate()
        {
            for run in 0..16 / V::LANES {
                let at = 64 * quarter + 4 * V::LANES * run;
                let (even, odd) = (self.line(line, at), self.line(line, at + 2 * V::LANES));
                V::Halves::pack_twelve_bits(even, odd, &mut out[6 * V::LANES * run..]);
            }
        }
    }

    /// Packs a row of any shape. `words` has `degree` places.
    pub(super) fn pack<V: Reals>(
        &self,
        shape: Shape,
        row: usize,
        words: &mut [u16],
        out: &mut [u8],
    ) {
        let (order, spread) = (&const { order(V::LANES) }, 256 / shape.degree);
        let (line, offset) = (row / spread, row % spread);
        for (i, word) in words.iter_mut().enumerate() {
            let at = usize::from(order[(offset + i * spread) % 256]);
            *word = match line {
                0 => self.low[at] >> 4,
                1 => self.second[at],
                _ => (self.second[at] >> 12).wrapping_sub(self.high[at]) >> 4,
            } as u16;
        }
        bits::pack(words, shape.kept_bits(), out);
    }
}
