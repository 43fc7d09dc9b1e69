//! Ring products by a complex Fourier transform in `f64`, exact for every matrix and secret.
//!
//! `Z[X]/(X^256 + 1)` embeds in `C[X]/(X^128 - i)` by `z[n] = a[n] + i·a[n + 128]`. With
//! `ζ = exp(2πi/512)`, frequency `k` is the value at `ζ^(4k + 1)`, and products are pointwise. The
//! passes of a transform each trade one digit of `n = n1 + 4·n2 + 16·n3 + 64·n4` for the digit of
//! `k = 32·k1 + 8·k2 + 2·k3 + k4` with the same number.
//!
//! A ring of lower degree embeds by `X -> X^spread`, and then `spread` rows interleave to make one
//! *line*. At degree 256 a line is a row.
//!
//! # Three lines in two products
//!
//! An `f64` has room for more than one line. For a *trio* of lines whose products with the secret
//! are the integers `r0`, `r1`, `r2`, the matrix holds the two combinations that give
//! `v = r0 + 2^16·r1` and `w = r1 + 2^16·r2`. Modulo 2^16 these are `r0` and `r1`. And
//! `w/2^16 - v/2^32 = r2 - r0/2^32`, which rounds to `r2`. So 16 rows take 11 inverse transforms.
//!
//! # Exactness
//!
//! Let `u = 2^-52`, which bounds the relative error of an operation in every rounding mode. Let `B`
//! be the sum over the polynomials of `|a|·|s|`, in the 2-norm. Matrix entries are taken from
//! `-2^15..2^15`, so a combination's are at most `2^15·65537`, and [`suits`] ensures that
//! `B <= 2^13·2^15·65537 < 1.0001·2^44`. By Parseval and Cauchy-Schwarz, `B` bounds the sum of the
//! moduli of all the pointwise products, over 128. So it bounds each result, and each relative error
//! below costs a result at most that multiple of `B`. The passes state their own errors.
//!
//! | step | error |
//! |---|---|
//! | two forward transforms, each `3.5 + 5 + 5 + 5`, times `√2` to make it a 2-norm | `53u` |
//! | pointwise: `2·rank <= 12` sums of `u` each, and `√2·u` for unfused products | `14u` |
//! | the inverse transform: `2 + 5 + 5 + 6.5` | `19u` |
//!
//! That is `86u·B < 0.34`, with the higher-order terms. Adding [`BIAS`] rounds by under 1/16. So the
//! sum is within 0.41 of an integer plus 1/2, and its integer part is exact. As `|r0| <= 2^28`, the
//! estimate of `r2` is off by at most 1/16, and 1/16 more for the bits that it leaves out.
//!
//! # Constant time
//!
//! Processors slow down for subnormal numbers, and none arises. Every constant is a multiple of
//! 2^-59, but for one division by 128. A term meets at most twelve, four in each transform. So every
//! value is a multiple of 2^-715, which rounding preserves.

mod complex;
mod forward;
mod inverse;
mod points;
mod reals;
mod rounding;
mod tables;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::zeroed_vec;

use super::{Multiplier, Prepared, Shape, bits};
use crate::backend::{Backend, Cpu};
use crate::secret::{SecretSlice, wipe};
use points::{Points, place_of};
use reals::{Reals, kernel};
use rounding::Pieces;

/// The bytes in a row of 256 twelve-bit values, and in a secret of 768 four-bit ones.
const ROW_LEN: usize = 384;

/// Added to a value under 2^46, this leaves the nearest integer above four bits of fraction.
///
/// The `-2^31` leaves `r0` and `r1` alone. In the difference that gives `r2`, it cancels the leading
/// bit of the first product's significand, and adds the half that makes truncation round.
const BIAS: f64 = ((3u64 << 47) - (1 << 31)) as f64 + 0.5;

/// Whether the bound holds for this shape, and a transform is worth its cost.
pub(super) fn suits(shape: Shape) -> bool {
    // For entries up to 1, |a| <= √256; and |s| <= √degree·2^(secret_bits - 1).
    let square =
        |rank: u64| (rank * rank * 256 * shape.degree as u64) << (2 * shape.secret_bits - 2);
    (32..=256).contains(&shape.degree) && shape.rank <= 6 && square(shape.rank as u64) <= 1 << 26
}

/// The transformed matrix, if `cpu` has vectors of `f64` and the shape [`suits`] them.
pub(super) fn prepare(cpu: Cpu, shape: Shape, entries: &[u16]) -> Option<Arc<dyn Prepared>> {
    Some(match cpu.backend() {
        _ if !suits(shape) => return None,
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512 => Arc::new(Spectra::<reals::avx512::F64x8>::new(shape, entries)),
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2 => Arc::new(Spectra::<reals::avx2::F64x4>::new(shape, entries)),
        #[cfg(target_arch = "x86_64")]
        Backend::Ssse3 => Arc::new(Spectra::<reals::ssse3::F64x2>::new(shape, entries)),
        #[cfg(target_arch = "aarch64")]
        Backend::Neon => Arc::new(Spectra::<reals::neon::F64x2>::new(shape, entries)),
        _ => return None,
    })
}

struct Spectra<V> {
    shape: Shape,
    /// The rows in a line.
    spread: usize,
    /// For each trio, the spectra of its two combinations.
    combinations: Vec<Points>,
    vector: PhantomData<V>,
}

impl<V: Reals> Spectra<V> {
    fn new(shape: Shape, entries: &[u16]) -> Self {
        let spread = 256 / shape.degree;
        let mut combinations = zeroed_vec(2 * shape.rows.div_ceil(3 * spread) * shape.rank);
        let mut scratch = zeroed_vec(shape.rank);
        for (i, polynomials) in combinations.chunks_exact_mut(shape.rank).enumerate() {
            combine(shape, entries, i / 2 * 3 + i % 2, polynomials);
            forward::polynomials::<V>(polynomials, &mut scratch);
        }
        Self {
            shape,
            spread,
            combinations,
            vector: PhantomData,
        }
    }
}

/// Adds line `line`, and 2^16 times the next, to `polynomials`. Rows past the last are zero.
fn combine(shape: Shape, entries: &[u16], line: usize, polynomials: &mut [Points]) {
    let spread = 256 / shape.degree;
    let rows = entries.chunks_exact(shape.columns()).skip(line * spread);
    for (i, row) in rows.take(2 * spread).enumerate() {
        let (weight, offset) = (if i < spread { 1.0 } else { 65536.0 }, i % spread);
        for (out, polynomial) in polynomials.iter_mut().zip(row.chunks_exact(shape.degree)) {
            for (n, &entry) in polynomial.iter().enumerate() {
                out.0[place_of(offset + n * spread)] += weight * f64::from(entry as i16);
            }
        }
    }
}

impl<V: Reals> Prepared for Spectra<V> {
    fn multiplier(self: Arc<Self>) -> Box<dyn Multiplier> {
        Box::new(Fourier {
            secret: SecretSlice::zeroed(self.shape.rank),
            work: SecretSlice::zeroed(self.shape.rank.max(4)),
            pieces: SecretSlice::zeroed(1),
            words: SecretSlice::zeroed(self.shape.columns()),
            matrix: self,
        })
    }
}

struct Fourier<V> {
    matrix: Arc<Spectra<V>>,
    /// The loaded secret's spectra.
    secret: SecretSlice<Points>,
    /// Scratch for the forward transform; then a trio's two products, and scratch for those.
    work: SecretSlice<Points>,
    pieces: SecretSlice<Pieces>,
    /// Coefficients on their way from or to bytes, in the shapes that have no vector code for that.
    words: SecretSlice<u16>,
}

impl<V: Reals> Fourier<V> {
    /// Writes these rows of a trio, counted from its first.
    #[inline(always)]
    fn trio(&mut self, trio: usize, rows: Range<usize>, out: &mut [u8]) {
        let Spectra { shape, spread, .. } = *self.matrix;
        // The first line needs the first product, the second the second, and the third both.
        let second_alone = rows.start >= spread && rows.end <= 2 * spread;
        let needed = usize::from(second_alone)..if rows.end <= spread { 1 } else { 2 };
        let (products, scratch) = self.work.split_at_mut(2);
        inverse::multiply::<V>(
            &self.matrix.combinations[(2 * trio + needed.start) * shape.rank..],
            &self.secret,
            &mut scratch[needed.clone()],
            &mut products[needed.clone()],
        );
        let pieces = &mut self.pieces[0];
        if needed.contains(&0) {
            kernel!(V, pieces.take::<V, false>(&products[0]));
        }
        if needed.contains(&1) {
            kernel!(V, pieces.take::<V, true>(&products[1]));
        }

        if (shape.degree, shape.secret_bits) == (256, 4) {
            for (row, out) in rows.zip(out.as_chunks_mut().0) {
                pieces.pack_twelve_bits::<V>(row, out);
            }
        } else {
            for (row, out) in rows.zip(out.chunks_exact_mut(shape.rows_len(1))) {
                pieces.pack::<V>(shape, row, &mut self.words[..shape.degree], out);
            }
        }
    }
}

impl<V: Reals> Multiplier for Fourier<V> {
    fn batch(&self) -> usize {
        1
    }

    fn granule(&self) -> usize {
        3 * self.matrix.spread
    }

    fn load(&mut self, secret: &[u8]) {
        let shape = self.matrix.shape;
        let scratch = &mut self.work[..shape.rank];
        if let (256, 3, Ok(secret)) = (shape.degree, shape.rank, secret.try_into()) {
            return forward::nibbles::<V>(secret, &mut self.secret, scratch);
        }
        bits::unpack_centred(secret, shape.secret_bits, &mut self.words);
        spread_secret(shape, &self.words, &mut self.secret);
        forward::polynomials::<V>(&mut self.secret, scratch);
    }

    fn rows(&mut self, rows: Range<usize>, out: &mut [u8]) {
        let (size, row_len) = (self.granule(), self.matrix.shape.rows_len(1));
        kernel!(V, {
            for trio in rows.start / size..rows.end.div_ceil(size) {
                let base = trio * size;
                let (start, end) = (rows.start.max(base), rows.end.min(base + size));
                let out = &mut out[(start - rows.start) * row_len..];
                self.trio(trio, start - base..end - base, out);
            }
        });
    }
}

/// Deals a secret's coefficients out to its polynomials.
fn spread_secret(shape: Shape, coefficients: &[u16], polynomials: &mut [Points]) {
    wipe(polynomials);
    let spread = 256 / shape.degree;
    for (n, values) in coefficients.chunks_exact(shape.rank).enumerate() {
        let place = place_of(n * spread) % 256;
        for (polynomial, &value) in polynomials.iter_mut().zip(values) {
            polynomial.0[place] = f64::from(value as i16);
        }
    }
}
