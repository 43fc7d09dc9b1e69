//! Any shape on any processor, in integers modulo 2^16.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Multiplier, Prepared, Shape, bits};
use crate::secret::SecretSlice;

/// Up to this length, Karatsuba's additions cost more than they save.
const SCHOOLBOOK: usize = 32;

/// The matrix as the specification gives it.
pub(super) struct Plain {
    pub(super) shape: Shape,
    pub(super) entries: Vec<u16>,
}

struct Karatsuba {
    matrix: Arc<Plain>,
    /// Each polynomial `s` as `-s[1..] ‖ s`: the diagonals of the matrix that multiplies by it.
    diagonals: SecretSlice<u16>,
    sums: SecretSlice<u16>,
    scratch: SecretSlice<u16>,
}

impl Prepared for Plain {
    fn multiplier(self: Arc<Self>) -> Box<dyn Multiplier> {
        let shape = self.shape;
        Box::new(Karatsuba {
            matrix: self,
            diagonals: SecretSlice::zeroed(shape.rank * (2 * shape.degree - 1)),
            sums: SecretSlice::zeroed(shape.rows * shape.degree),
            scratch: SecretSlice::zeroed(shape.rank.max(3) * shape.degree),
        })
    }
}

impl Multiplier for Karatsuba {
    fn batch(&self) -> usize {
        1
    }

    fn granule(&self) -> usize {
        8usize.div_ceil(self.matrix.shape.degree)
    }

    fn load(&mut self, secret: &[u8]) {
        let shape = self.matrix.shape;
        let coefficients = &mut self.scratch[..shape.columns()];
        bits::unpack_centred(secret, shape.secret_bits, coefficients);
        for (i, values) in coefficients.chunks_exact(shape.rank).enumerate() {
            let polynomials = self.diagonals.chunks_exact_mut(2 * shape.degree - 1);
            for (diagonals, &value) in polynomials.zip(values) {
                diagonals[shape.degree - 1 + i] = value;
                if i > 0 {
                    diagonals[i - 1] = value.wrapping_neg();
                }
            }
        }
    }

    fn rows(&mut self, rows: Range<usize>, out: &mut [u8]) {
        let Plain { shape, entries } = &*self.matrix;
        let degree = shape.degree;
        let sums = &mut self.sums[..rows.len() * degree];
        sums.fill(0);
        let rows = entries[rows.start * shape.columns()..].chunks_exact(shape.columns());
        for (sum, row) in sums.chunks_exact_mut(degree).zip(rows) {
            if degree == 1 {
                let terms = row.iter().zip(self.diagonals.iter());
                sum[0] = terms.fold(0, |sum, (a, &s)| sum.wrapping_add(a.wrapping_mul(s)));
                continue;
            }
            let secret = self.diagonals.chunks_exact(2 * degree - 1);
            for (diagonals, polynomial) in secret.zip(row.chunks_exact(degree)) {
                add_toeplitz(diagonals, polynomial, sum, &mut self.scratch);
            }
        }
        bits::pack(sums, shape.kept_bits(), out);
    }
}

/// Adds `Σ_j t[n - 1 + i - j]·v[j]` to `sum[i]`, for a power of two `n`; `scratch` has `3n` places.
///
/// In halves the matrix is `[[T1, T0], [T2, T1]]`, so three half-size products do:
/// `T1(v0 + v1) + (T0 - T1)v1` above and `T1(v0 + v1) + (T2 - T1)v0` below.
fn add_toeplitz(t: &[u16], v: &[u16], sum: &mut [u16], scratch: &mut [u16]) {
    let n = v.len();
    if let Ok(sum) = <&mut [u16; SCHOOLBOOK]>::try_from(&mut *sum) {
        // A fixed length lets the compiler keep the sums in registers.
        let mut local = *sum;
        add_schoolbook(t, v, &mut local);
        *sum = local;
        return;
    } else if n < SCHOOLBOOK {
        return add_schoolbook(t, v, sum);
    }
    let half = n / 2;
    let block = |i: usize| &t[i * half..][..n - 1];
    let (v0, v1) = v.split_at(half);
    let (operand, scratch) = scratch.split_at_mut(n - 1);
    let (shared, scratch) = scratch.split_at_mut(half);

    combine(operand, v0, v1, u16::wrapping_add);
    shared.fill(0);
    add_toeplitz(block(1), &operand[..half], shared, scratch);
    for (sum, (t, v)) in sum
        .chunks_exact_mut(half)
        .zip([(block(0), v1), (block(2), v0)])
    {
        combine(operand, t, block(1), u16::wrapping_sub);
        add_toeplitz(operand, v, sum, scratch);
        for (sum, &shared) in sum.iter_mut().zip(shared.iter()) {
            *sum = sum.wrapping_add(shared);
        }
    }
}

#[inline(always)]
fn add_schoolbook(t: &[u16], v: &[u16], sum: &mut [u16]) {
    for (column, &v) in t.windows(sum.len()).zip(v.iter().rev()) {
        for (sum, t) in sum.iter_mut().zip(column) {
            *sum = sum.wrapping_add(t.wrapping_mul(v));
        }
    }
}

#[inline(always)]
fn combine(out: &mut [u16], a: &[u16], b: &[u16], operation: impl Fn(u16, u16) -> u16) {
    for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
        *out = operation(a, b);
    }
}
