//! The kernels against the definition, on matrices that no seed would give.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod floating_point;

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use hairspring_reference::bits;

use super::{Matrix, Shape};
use crate::backend::Cpu;

const fn shape(degree: usize, rank: usize, rows: usize, secret_bits: usize) -> Shape {
    Shape {
        degree,
        rank,
        rows,
        secret_bits,
    }
}

/// A matrix and a secret, with the rows that they should give.
struct Case {
    shape: Shape,
    entries: Vec<u16>,
    secret: Vec<u8>,
    rows: Vec<Vec<bool>>,
}

impl Case {
    /// `values` are the secret's, in order, before they are centred.
    fn new(shape: Shape, entries: Vec<u16>, values: &[u16]) -> Self {
        let Shape {
            degree,
            rank,
            secret_bits,
            ..
        } = shape;
        let row = |row: &[u16]| {
            let mut sums = vec![0u16; 2 * degree];
            for (g, value) in values.iter().enumerate() {
                let s = value.wrapping_sub(1 << (secret_bits - 1));
                for (sum, a) in sums[g / rank..]
                    .iter_mut()
                    .zip(&row[g % rank * degree..][..degree])
                {
                    *sum = sum.wrapping_add(a.wrapping_mul(s));
                }
            }
            let rounded =
                (0..degree).map(|n| sums[n].wrapping_sub(sums[degree + n]) >> secret_bits);
            rounded
                .flat_map(|x| bits::of_integer(x.into(), 16 - secret_bits))
                .collect()
        };
        let secret: Vec<_> = values
            .iter()
            .flat_map(|&x| bits::of_integer(x.into(), secret_bits))
            .collect();
        Self {
            shape,
            rows: entries.chunks(shape.columns()).map(row).collect(),
            entries,
            secret: bits::pack(&secret),
        }
    }

    fn random(shape: Shape) -> Self {
        let mut words = noise(shape.columns() * (shape.rows + 1));
        let values = words.split_off(shape.columns() * shape.rows);
        let values: Vec<_> = values.iter().map(|x| x >> shape.kept_bits()).collect();
        Self::new(shape, words, &values)
    }

    /// Every pairing of some matrices and secrets whose entries are all at the ends of their ranges.
    fn extremes(shape: Shape) -> Vec<Self> {
        let noise = noise(shape.columns() * shape.rows);
        // Whether coefficient `n` of a polynomial is at the top. Constants give the largest
        // products, square waves the tallest spectra, and noise the most rounding.
        let patterns: [&dyn Fn(usize, usize) -> bool; 5] = [
            &|_, _| false,
            &|_, _| true,
            &|n, _| n % 2 == 0,
            &|n, _| (n * 41 / shape.degree).is_multiple_of(2),
            &|_, i| noise[i] & 1 == 0,
        ];
        let mut cases = Vec::new();
        for matrix in patterns {
            // Inverting row 3 makes the lines of one trio agree in sign, and those of the next not.
            let top = |i: usize| matrix(i % shape.degree, i) ^ (i / shape.columns() == 3);
            let entries: Vec<_> = (0..noise.len())
                .map(|i| 0x8000 - u16::from(top(i)))
                .collect();
            for secret in patterns {
                let value =
                    |g| u16::from(secret(g / shape.rank, g)) * (u16::MAX >> shape.kept_bits());
                let values: Vec<_> = (0..shape.columns()).map(value).collect();
                cases.push(Self::new(shape, entries.clone(), &values));
            }
        }
        cases
    }

    fn check(&self, cpu: Cpu, ranges: impl Iterator<Item = Range<usize>>) {
        let mut multiplier = Matrix::new(cpu, self.shape, self.entries.clone()).multiplier();
        multiplier.load(&self.secret);
        for rows in ranges {
            let mut out = vec![0xa5; self.shape.rows_len(rows.len())];
            multiplier.rows(rows.clone(), &mut out);
            let expected = bits::pack(&self.rows[rows.clone()].concat());
            assert!(
                out == expected,
                "rows {rows:?} of {:?} on {cpu:?}",
                self.shape
            );
        }
    }

    fn check_whole(&self, cpu: Cpu) {
        self.check(cpu, core::iter::once(0..self.shape.rows));
    }
}

fn noise(len: usize) -> Vec<u16> {
    let bytes = hairspring_reference::expand("noise", &[], 2 * len);
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_le_bytes(pair))
        .collect()
}

#[test]
fn extreme_matrices_and_secrets_give_exact_rows() {
    let shapes = [
        shape(256, 3, 6, 4),
        shape(128, 5, 7, 4),
        shape(128, 6, 7, 2),
        shape(64, 1, 4, 15),
        shape(1, 800, 70, 2),
        shape(1, 9, 5, 15),
    ];
    for case in shapes.into_iter().flat_map(Case::extremes) {
        Cpu::all().into_iter().for_each(|cpu| case.check_whole(cpu));
    }
}

#[test]
fn every_range_of_rows_is_right() {
    for shape in [
        shape(256, 3, 7, 4),
        shape(128, 2, 13, 3),
        shape(2, 3, 9, 5),
        shape(1, 13, 67, 3),
    ] {
        let case = Case::random(shape);
        for cpu in Cpu::all() {
            let ranges = (0..=shape.rows).flat_map(|end| (0..end).map(move |start| start..end));
            case.check(cpu, ranges);
        }
    }
}

#[test]
fn every_degree_and_secret_width_is_right() {
    for degree in (0..10).map(|log| 1 << log) {
        for secret_bits in 1..=15 {
            let case = Case::random(shape(degree, 1 + secret_bits % 3, 3, secret_bits));
            Cpu::all().into_iter().for_each(|cpu| case.check_whole(cpu));
        }
    }
}
