//! SPRING: a subset product of units, rounded (section 3).

use crate::bits::{self, gray};
use crate::ring::{self, Rq};

/// How the product becomes the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// To bits, then through the BCH code.
    Bch,
    /// Together with a product in `R2`.
    Crt,
    /// Rejection sampling.
    Rs {
        /// The size of a symbol's alphabet.
        p: usize,
        /// How many coefficients are dropped together.
        d: usize,
    },
    /// The first 96 symbols of rejection sampling.
    RsPrf {
        /// The size of a symbol's alphabet.
        p: usize,
    },
}

/// One member of the family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The input length in bits: 64 or 128, or fewer inside a bootstrap.
    pub k: usize,
    /// The rounding.
    pub rounding: Rounding,
}

impl Variant {
    /// The bytes of one key unit.
    pub fn unit_len(self) -> usize {
        match self.rounding {
            Rounding::Crt => 192,
            _ => 128,
        }
    }

    /// The bytes of `a, s_0, …, s_(k-1)`.
    pub fn expanded_key_len(self) -> usize {
        (1 + self.k) * self.unit_len()
    }
}

/// SPRING under one expanded key.
pub struct Spring<'a> {
    variant: Variant,
    units: Vec<&'a [u8]>,
}

impl<'a> Spring<'a> {
    /// Cuts the expanded key into its units.
    pub fn new(variant: Variant, expanded: &'a [u8]) -> Self {
        assert_eq!(expanded.len(), variant.expanded_key_len());
        let units = expanded.chunks(variant.unit_len()).collect();
        Self { variant, units }
    }

    /// `a · Π s_i^(x_i)`, stored as a key unit is. The order of every generator divides 256, so
    /// in both rings the product adds the bytes.
    pub fn product(&self, x: u128) -> Vec<u8> {
        let mut product = self.units[0].to_vec();
        for i in (0..self.variant.k).filter(|i| x >> i & 1 == 1) {
            for (sum, &term) in product.iter_mut().zip(self.units[1 + i]) {
                *sum = sum.wrapping_add(term);
            }
        }
        product
    }

    /// The output at `x`.
    pub fn output(&self, x: u128) -> Vec<bool> {
        let product = self.product(x);
        let b = ring::rq_unit(&product[..128]);
        match self.variant.rounding {
            Rounding::Bch => bits::of_integer(bch_code(round_bch(&b)).into(), 64).collect(),
            Rounding::Crt => {
                let r = round_crt(&b, ring::r2_unit(&product[128..]));
                bits::of_integer(r >> 1, 127).collect()
            }
            Rounding::Rs { p, d } => symbol_bits(&round_rs(&b, p, d), p),
            Rounding::RsPrf { p } => {
                let mut symbols = round_rs(&b, p, 1);
                symbols.resize(96, 0);
                symbol_bits(&symbols, p)
            }
        }
    }

    /// `len` bytes of keystream from block `first_block` on, or as many as there are.
    pub fn keystream(&self, nonce: &[u8], first_block: u64, len: usize) -> Vec<u8> {
        let (above, counter_bits) = match self.variant.k {
            128 => (bits::above_counter(nonce), 32),
            k => {
                assert!(nonce.is_empty(), "this variant takes no nonce");
                (0, k)
            }
        };
        let counters = u128::from(first_block)..1 << counter_bits;
        bits::join(counters.map(|c| self.output(above + gray(c))), len)
    }
}

/// `Σ r_j 2^j`, where `r_j` is 1 if `b_j` is nearer to 257/2 than to 0.
pub fn round_bch(b: &Rq) -> u128 {
    let r = |j: usize| (65..=192).contains(&b[j]);
    (0..128).map(|j| u128::from(r(j)) << j).sum()
}

/// The exponents of the BCH code's generator polynomial.
const GENERATOR: [usize; 29] = [
    0, 2, 7, 8, 10, 12, 14, 15, 16, 23, 25, 27, 28, 30, 31, 32, 33, 37, 38, 39, 40, 41, 42, 44, 45,
    48, 58, 61, 63,
];

/// `Σ y_i 2^i` from `Σ r_j 2^j`.
pub fn bch_code(rounded: u128) -> u64 {
    let r = |j: usize| (rounded >> (j % 128) & 1) as u64;
    let y = |i: usize| GENERATOR.iter().fold(r(64), |y, e| y ^ r(128 + i - e));
    (0..64).map(|i| y(i) << i).sum()
}

/// `Σ r_j 2^j` with its lowest bit cleared, from the products in `Rq` and `R2`.
pub fn round_crt(b: &Rq, u: u128) -> u128 {
    let centred = |b_j: u16| i32::from(b_j) - if b_j > 128 { 257 } else { 0 };
    let r = |j: usize| centred(b[j]).rem_euclid(2) as u128 ^ (u >> j & 1);
    (1..128).map(|j| r(j) << j).sum()
}

/// The symbols of the runs of `d` coefficients that hold no 256.
pub fn round_rs(b: &Rq, p: usize, d: usize) -> Vec<u8> {
    let kept = b.chunks(d).filter(|run| !run.contains(&256)).flatten();
    kept.map(|b_j| (b_j >> (8 - p.ilog2())) as u8).collect()
}

fn symbol_bits(symbols: &[u8], p: usize) -> Vec<bool> {
    let bits = |&symbol: &u8| bits::of_integer(symbol.into(), p.ilog2() as usize);
    symbols.iter().flat_map(bits).collect()
}
