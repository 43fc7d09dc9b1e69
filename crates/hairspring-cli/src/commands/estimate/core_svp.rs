//! The primal and dual attacks on LWE, costed as one call to a sieve ("core-SVP").
//!
//! `docs/estimates.md` gives the formulas. All lengths are natural logarithms.

use std::f64::consts::{E, LN_2, PI};
use std::ops::RangeInclusive;

/// `ln q`, for `q = 2^16`.
const LN_Q: f64 = 16.0 * LN_2;
/// A sieve in dimension `b` takes `2^(0.292 b)` steps, or `2^(0.265 b)` on a quantum computer,
/// and gives `2^(0.2075 b)` short vectors.
const CLASSICAL: f64 = 0.292;
const QUANTUM: f64 = 0.265;
const VECTORS: f64 = 0.2075;

/// The formula for BKZ's quality fails for smaller blocks.
pub const SMALLEST_BLOCK: u64 = 50;
/// Ends the search where no attack works. It stands for a cost of over `2^270000`.
const LARGEST_BLOCK: u64 = 1 << 20;

/// An LWE problem modulo `2^16` whose secret and noise have the same variance.
#[derive(Clone, Copy)]
pub struct Problem {
    pub dimension: u64,
    /// The most that an attack may use.
    pub samples: u64,
    pub variance: f64,
}

/// The cheapest form of one attack.
#[derive(Clone, Copy, Debug)]
pub struct Attack {
    pub block_size: u64,
    pub samples: u64,
    /// `log2` of how often the sieve runs.
    repetitions: f64,
}

impl Attack {
    /// Whether one sieve of the smallest size is enough.
    pub fn is_cheapest_modelled(self) -> bool {
        self.block_size == SMALLEST_BLOCK && self.repetitions == 0.0
    }

    pub fn classical_bits(self) -> f64 {
        CLASSICAL * self.block_size as f64 + self.repetitions
    }

    pub fn quantum_bits(self) -> f64 {
        QUANTUM * self.block_size as f64 + self.repetitions
    }
}

/// `ln δ`, where `δ` is the root Hermite factor that BKZ reaches with this block size.
fn ln_delta(block_size: u64) -> f64 {
    let b = block_size as f64;
    ((PI * b).powf(1.0 / b) * b / (2.0 * PI * E)).ln() / (2.0 * b - 2.0)
}

impl Problem {
    fn block_sizes(self) -> RangeInclusive<u64> {
        SMALLEST_BLOCK..=(self.dimension + self.samples).clamp(SMALLEST_BLOCK, LARGEST_BLOCK)
    }

    /// The best number of samples `m` for a lattice of dimension `d = columns + m`, and the value
    /// there of `d·ln δ + (columns/d)·ln q`, which both attacks want small.
    ///
    /// That is convex in `d`, so the best is next to its stationary point or at a limit.
    fn best_samples(self, columns: u64, block_size: u64) -> (u64, f64) {
        let ln_delta = ln_delta(block_size);
        let stationary = (columns as f64 * LN_Q / ln_delta).sqrt() as u64;
        let [below, above] = [stationary, stationary + 1].map(|d| {
            let samples = d
                .max(block_size)
                .saturating_sub(columns)
                .clamp(1, self.samples);
            let d = (columns + samples) as f64;
            (samples, d * ln_delta + columns as f64 / d * LN_Q)
        });
        if below.1 <= above.1 { below } else { above }
    }

    /// The smallest block with `σ·√b <= δ^(2b-d-1) · q^(m/d)`, where `d = n + m + 1`; none if the
    /// samples are too few or too noisy to single out the secret.
    pub fn primal(self) -> Option<Attack> {
        self.block_sizes().find_map(|block_size| {
            let (samples, loss) = self.best_samples(self.dimension + 1, block_size);
            let b = block_size as f64;
            let projected_secret = (self.variance * b).ln() / 2.0;
            let last_block = (2.0 * b - 1.0) * ln_delta(block_size) + LN_Q - loss;
            (projected_secret <= last_block).then_some(Attack {
                block_size,
                samples,
                repetitions: 0.0,
            })
        })
    }

    /// A dual vector of length `l = δ^(d-1) · q^(n/d)`, where `d = n + m`, distinguishes with
    /// advantage `ε = exp(-2π²(lσ/q)²)`. The sieve runs until it has given `1/ε²` of them.
    fn dual_with(self, block_size: u64) -> Attack {
        let (samples, loss) = self.best_samples(self.dimension, block_size);
        let length = loss - ln_delta(block_size);
        let tau_squared = self.variance * (2.0 * (length - LN_Q)).exp();
        let vectors_needed = 4.0 * PI * PI * tau_squared / LN_2;
        let repetitions = (vectors_needed - VECTORS * block_size as f64).max(0.0);
        Attack {
            block_size,
            samples,
            repetitions,
        }
    }

    /// The dual attack with the least quantum cost.
    pub fn dual(self) -> Attack {
        let mut best = self.dual_with(SMALLEST_BLOCK);
        for block_size in self.block_sizes() {
            if QUANTUM * block_size as f64 > best.quantum_bits() {
                break;
            }
            let attack = self.dual_with(block_size);
            if attack.quantum_bits() < best.quantum_bits() {
                best = attack;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Against the inequality as written, with every number of samples tried.
    #[test]
    fn the_closed_form_agrees_with_a_search() {
        for (dimension, samples, variance) in
            [(640, 368, 5.25), (768, 4096, 21.25), (100, 90, 300.0)]
        {
            let problem = Problem {
                dimension,
                samples,
                variance,
            };
            let works = |block_size: u64| {
                let (b, delta) = (block_size as f64, ln_delta(block_size).exp());
                (1..=samples).any(|m| {
                    let d = (dimension + m + 1) as f64;
                    (variance * b).sqrt()
                        <= delta.powf(2.0 * b - d - 1.0) * 65536f64.powf(m as f64 / d)
                })
            };
            let found = problem.primal().unwrap().block_size;
            assert_eq!((SMALLEST_BLOCK..).find(|&b| works(b)), Some(found));
        }
    }

    #[test]
    fn one_sample_cannot_single_out_a_secret() {
        assert!(
            Problem {
                dimension: 800,
                samples: 1,
                variance: 1.25
            }
            .primal()
            .is_none()
        );
    }
}
