//! The product of a GGM matrix and a secret, rounded and packed: `row(i, s)` in section 5 of the
//! specification. `docs/ggm-kernels.md` compares the designs.

pub(crate) mod bits;
mod portable;
mod wiped;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use inout::InOutBuf;

use super::Cpu;
pub(crate) use wiped::Wiped;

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

/// A matrix in the form that one kind of kernel reads. Clones share it.
#[derive(Clone)]
pub(crate) struct Matrix(Form);

#[derive(Clone)]
enum Form {
    Plain(Arc<portable::Plain>),
}

impl Matrix {
    /// How many values [`form`](Self::form) takes.
    pub(crate) const FORMS: usize = 2;

    /// Back ends with the same number here can use each other's matrices.
    pub(crate) fn form(cpu: Cpu) -> usize {
        usize::from(cpu.backend() != super::Backend::Portable)
    }

    /// `entries` holds the rows in order, each as `rank` polynomials with the constant term first.
    pub(crate) fn new(_: Cpu, shape: Shape, entries: Vec<u16>) -> Self {
        assert_eq!(entries.len(), shape.rows * shape.columns());
        Self(Form::Plain(Arc::new(portable::Plain { shape, entries })))
    }

    pub(crate) fn multiplier(&self, _: Cpu) -> Box<dyn Multiplier> {
        match &self.0 {
            Form::Plain(matrix) => Box::new(portable::Karatsuba::new(matrix.clone())),
        }
    }
}

/// XORs `keystream`, which is as long as `buffer`, into it.
pub(crate) fn xor(_: Cpu, mut buffer: InOutBuf<'_, '_, u8>, keystream: &[u8]) {
    buffer.xor_in2out(keystream);
}
