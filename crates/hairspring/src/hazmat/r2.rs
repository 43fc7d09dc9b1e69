//! The ring `R2 = Z_2[X]/(X^128 + 1)`.

use core::fmt;
use core::ops::Mul;

use zeroize::ZeroizeOnDrop;

use crate::Error;
use crate::backend::spring::r2;
use crate::backend::{Cpu, declassify};
use crate::secret::Secret;

/// An invertible element of `R2 = Z_2[X]/(X^128 + 1)`. Multiply references: `&a * &b`.
#[derive(Clone)]
pub struct R2Unit(Secret<u128>);

impl R2Unit {
    /// `Π (1 + (1+X)^(2t+1))^exponents[t]`: the form in which a key holds a unit.
    pub fn from_exponents(exponents: &[u8; 64]) -> Self {
        Self(Secret(r2::from_exponents(Cpu::active(), exponents)))
    }

    /// The unit whose coefficient of `X^j` is bit `j`, or [`Error::NotAUnit`] if an even number
    /// of them are set.
    pub fn from_coefficients(coefficients: u128) -> Result<Self, Error> {
        let parity = [64, 32, 16, 8, 4, 2, 1]
            .iter()
            .fold(coefficients, |bits, shift| bits ^ bits >> shift);
        match declassify::verdict((parity as u8 & 1).into()) {
            true => Ok(Self(Secret(coefficients))),
            false => Err(Error::NotAUnit),
        }
    }

    /// Bit `j` is the coefficient of `X^j`.
    pub fn to_coefficients(&self) -> u128 {
        *self.0
    }

    /// The unit whose product with this one is 1.
    pub fn inverse(&self) -> Self {
        // Every unit's order divides 128, so this is the 127th power.
        (0..6).fold(self.clone(), |power, _| &(&power * &power) * self)
    }
}

impl Mul for &R2Unit {
    type Output = R2Unit;

    fn mul(self, other: Self) -> R2Unit {
        R2Unit(Secret(r2::product(Cpu::active(), *self.0, *other.0)))
    }
}

impl fmt::Debug for R2Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("R2Unit").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for R2Unit {}
