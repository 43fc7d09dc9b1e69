//! Binary fields. An element is an integer whose bit of value `2^i` is the coefficient of `x^i`.

/// `GF(2^degree)`.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    degree: u32,
    /// The modulus without its leading term.
    tail: u128,
}

/// Modulo `x^127 + x^126 + 1`.
pub const GF127: Field = Field {
    degree: 127,
    tail: 1 << 126 | 1,
};

/// Modulo `x^128 + x^127 + x^126 + x^121 + 1`, for LAE2 and for POLYVAL.
pub const GF128: Field = Field {
    degree: 128,
    tail: 1 << 127 | 1 << 126 | 1 << 121 | 1,
};

/// The element `x`.
pub const X: u128 = 0b10;

impl Field {
    fn times_x(self, a: u128) -> u128 {
        let top = a >> (self.degree - 1);
        (a ^ top << (self.degree - 1)) << 1 ^ (top * self.tail)
    }

    /// `a·b`.
    pub fn multiply(self, a: u128, b: u128) -> u128 {
        let horner = |sum, i: u32| self.times_x(sum) ^ (a * (b >> i & 1));
        (0..self.degree).rev().fold(0, horner)
    }

    /// `a^exponent`.
    pub fn power(self, a: u128, exponent: usize) -> u128 {
        match exponent {
            0 => 1,
            _ if exponent % 2 == 1 => self.multiply(a, self.power(a, exponent - 1)),
            _ => self.power(self.multiply(a, a), exponent / 2),
        }
    }
}
