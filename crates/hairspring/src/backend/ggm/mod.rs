//! The product of a GGM matrix and a secret, rounded and packed: `row(i, s)` in section 5 of the
//! specification. `docs/ggm-kernels.md` compares the designs.

pub(crate) mod bits;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod fft;
mod portable;
#[cfg(test)]
mod tests;
mod tiles;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Backend, Cpu};

/// The sizes of a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// A power of two.
    pub(crate) degree: usize,
    pub(crate) rank: usize,
    pub(crate) rows: usize,
    /// From 1 to 15.
    pub(crate) secret_bits: usize,
}

impl Shape {
    /// The coefficients in a secret, and in one row of the matrix.
    pub(crate) const fn columns(self) -> usize {
        self.degree * self.rank
    }

    /// The bytes that hold one secret.
    pub(crate) const fn secret_len(self) -> usize {
        (self.columns() * self.secret_bits).div_ceil(8)
    }

    /// The bits that rounding leaves of one coefficient.
    const fn kept_bits(self) -> usize {
        16 - self.secret_bits
    }

    /// The bits in one row of output.
    pub(crate) const fn row_bits(self) -> usize {
        self.degree * self.kept_bits()
    }

    /// The bytes that hold `rows` rows of output.
    pub(crate) const fn rows_len(self, rows: usize) -> usize {
        (rows * self.row_bits()).div_ceil(8)
    }
}

/// Multiplies one matrix by secrets, in scratch space of its own that is wiped on drop.
/// No branch or address depends on a secret.
pub(crate) trait Multiplier: Send + Sync {
    /// The most secrets that [`load`](Self::load) takes.
    fn batch(&self) -> usize;

    /// A number of rows that fills whole bytes, and at whose multiples a range wastes no work.
    fn granule(&self) -> usize;

    /// Takes one secret or more, one after another, for the calls of `rows` that follow.
    fn load(&mut self, secrets: &[u8]);

    /// For each loaded secret in turn, writes these rows as `rows_len(rows.len())` bytes.
    fn rows(&mut self, rows: Range<usize>, out: &mut [u8]);
}

/// A matrix in the form that one kernel reads.
trait Prepared: Send + Sync {
    fn multiplier(self: Arc<Self>) -> Box<dyn Multiplier>;
}

/// A matrix that is ready for one back end. Clones share it.
#[derive(Clone)]
pub(crate) struct Matrix(Arc<dyn Prepared>);

impl Matrix {
    /// `entries` holds the rows in order, each as `rank` polynomials with the constant term first.
    pub(crate) fn new(cpu: Cpu, shape: Shape, entries: Vec<u16>) -> Self {
        assert_eq!(entries.len(), shape.rows * shape.columns());
        if shape.degree == 1 && cpu.backend() != Backend::Portable {
            return Self(Arc::new(tiles::Tiles::new(cpu, shape, &entries)));
        }
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(spectra) = fft::prepare(cpu, shape, &entries) {
            return Self(spectra);
        }
        Self(Arc::new(portable::Plain { shape, entries }))
    }

    pub(crate) fn multiplier(&self) -> Box<dyn Multiplier> {
        self.0.clone().multiplier()
    }
}
