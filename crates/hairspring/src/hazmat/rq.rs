//! The ring `Rq = Z_257[X]/(X^128 + 1)`.

use core::array::from_fn;
use core::fmt;
use core::ops::Mul;

use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::ZeroizeOnDrop;

use crate::Error;
use crate::backend::declassify;
use crate::secret::Secret;
use crate::z257::{ROOT, inverse, public_pow, reduce};

const fn powers(base: i32) -> [u16; 256] {
    let (mut powers, mut n) = ([0; 256], 0);
    while n < 256 {
        powers[n] = public_pow(base, n) as u16;
        n += 1;
    }
    powers
}
const ROOT_POWERS: [u16; 256] = powers(ROOT);
const GENERATOR_POWERS: [u16; 256] = powers(3);

/// `Σ terms[n] · 41^exponent(n)`. Each product is at most 2^24, so 128 of them fit.
fn weighted_sum(terms: &[u16; 128], exponent: impl Fn(usize) -> usize) -> u16 {
    let products = terms
        .iter()
        .enumerate()
        .map(|(n, &term)| u32::from(term).wrapping_mul(ROOT_POWERS[exponent(n) % 256].into()));
    reduce(products.fold(0, u32::wrapping_add))
}

/// The values of any element of `Rq` at the points `41^(2i+1)`, from its coefficients.
///
/// Inputs are taken modulo 257, and outputs are in `0..=256`. The map is linear, and turns the
/// ring's product into the product of values.
pub fn transform(coefficients: &[u16; 128]) -> [u16; 128] {
    from_fn(|i| weighted_sum(coefficients, |j| (2 * i + 1) * j))
}

/// The inverse of [`transform`]: coefficients from values, which may be zero.
pub fn inverse_transform(values: &[u16; 128]) -> [u16; 128] {
    const SCALE: u32 = inverse(128) as u32;
    from_fn(|j| {
        let sum = weighted_sum(values, |i| (2 * i + 1) * (256 - j));
        reduce(u32::from(sum).wrapping_mul(SCALE))
    })
}

/// An invertible element of `Rq = Z_257[X]/(X^128 + 1)`. Multiply references: `&a * &b`.
#[derive(Clone)]
pub struct RqUnit(Secret<[u8; 128]>);

impl RqUnit {
    /// The unit whose value at `41^(2i+1)` is `3^logs[i]`: the form in which a key holds it.
    pub fn from_logs(logs: [u8; 128]) -> Self {
        Self(Secret(logs))
    }

    /// The inverse of [`from_logs`](Self::from_logs).
    pub fn to_logs(&self) -> [u8; 128] {
        *self.0
    }

    /// The unit with these coefficients modulo 257, constant term first, or
    /// [`Error::NotAUnit`] if one of its values is zero.
    pub fn from_coefficients(coefficients: &[u16; 128]) -> Result<Self, Error> {
        let values = Secret(transform(coefficients));
        let (mut logs, mut invertible) = (Secret([0; 128]), subtle::Choice::from(1));
        for (log, value) in logs.iter_mut().zip(values.iter()) {
            invertible &= value.ct_ne(&0);
            for (candidate, power) in (0..=u8::MAX).zip(&GENERATOR_POWERS) {
                log.conditional_assign(&candidate, power.ct_eq(value));
            }
        }
        match declassify::verdict(invertible) {
            true => Ok(Self(logs)),
            false => Err(Error::NotAUnit),
        }
    }

    /// Its coefficients in `0..=256`, constant term first.
    pub fn to_coefficients(&self) -> [u16; 128] {
        let values = Secret(self.0.map(|log| {
            (0..8).fold(1, |value: u16, bit| {
                let selected = subtle::Choice::from(log >> bit & 1);
                let factor = u16::conditional_select(&1, &GENERATOR_POWERS[1 << bit], selected);
                reduce(u32::from(value).wrapping_mul(factor.into()))
            })
        }));
        inverse_transform(&values)
    }

    /// The unit whose product with this one is 1.
    pub fn inverse(&self) -> Self {
        Self::from_logs(self.0.map(u8::wrapping_neg))
    }
}

impl Mul for &RqUnit {
    type Output = RqUnit;

    fn mul(self, other: Self) -> RqUnit {
        RqUnit::from_logs(from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
}

impl fmt::Debug for RqUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RqUnit").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for RqUnit {}
