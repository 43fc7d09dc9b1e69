//! The rings `Rq = Z_257[X]/(X^128 + 1)` and `R2 = Z_2[X]/(X^128 + 1)` (section 2).
//!
//! An element of `Rq` is its coefficients in `0..=256`, constant term first. An element of `R2` is
//! an integer whose bit of value `2^j` is the coefficient of `X^j`.

use std::array::from_fn;
use std::sync::LazyLock;

/// The coefficients of an element of `Rq`, or its values at the 128 roots.
pub type Rq = [u16; 128];

/// `base^exponent mod 257`.
fn power(base: u32, exponent: usize) -> u32 {
    (0..exponent).fold(1, |product, _| product * base % 257)
}

static POWERS_OF_3: LazyLock<[u16; 256]> = LazyLock::new(|| from_fn(|e| power(3, e) as u16));

/// Entry `[j][i]` is `128^-1 · 41^(-(2i+1)j)`. Every non-zero number has `n^256 = 1`.
static INTERPOLATION: LazyLock<Vec<Rq>> = LazyLock::new(|| {
    let scale = power(128, 255);
    let entry = |i: usize, j: usize| scale * power(41, 256 - (2 * i + 1) * j % 256) % 257;
    (0..128).map(|j| from_fn(|i| entry(i, j) as u16)).collect()
});

/// The values `b(41^(2i+1))` of the element with these coefficients.
pub fn values(b: &Rq) -> Rq {
    from_fn(|i| {
        let root = power(41, 2 * i + 1);
        let horner = |sum: u32, &b_j: &u16| (sum * root + u32::from(b_j)) % 257;
        b.iter().rev().fold(0, horner) as u16
    })
}

/// The coefficients of the element with these values.
pub fn interpolate(values: &Rq) -> Rq {
    from_fn(|j| {
        let terms = values.iter().zip(&INTERPOLATION[j]);
        let sum: u32 = terms.map(|(&v, &w)| u32::from(v) * u32::from(w)).sum();
        (sum % 257) as u16
    })
}

/// The coefficients of the unit of `Rq` that is stored as the 128 bytes `e`.
pub fn rq_unit(e: &[u8]) -> Rq {
    assert_eq!(e.len(), 128);
    interpolate(&from_fn(|i| POWERS_OF_3[usize::from(e[i])]))
}

/// The product in `Rq`, where `X^128 = -1`.
pub fn rq_multiply(a: &Rq, b: &Rq) -> Rq {
    let mut product = [0; 256];
    for (i, &a_i) in a.iter().enumerate() {
        for (j, &b_j) in b.iter().enumerate() {
            product[i + j] += i32::from(a_i) * i32::from(b_j);
        }
    }
    from_fn(|j| (product[j] - product[j + 128]).rem_euclid(257) as u16)
}

/// The product in `R2`, where multiplying by `X` is a rotation.
pub fn r2_multiply(a: u128, b: u128) -> u128 {
    let (mut product, mut a, mut b) = (0, a, b);
    while b != 0 {
        product ^= if b & 1 == 1 { a } else { 0 };
        (a, b) = (a.rotate_left(1), b >> 1);
    }
    product
}

fn r2_powers(base: u128) -> Vec<u128> {
    let powers = std::iter::successors(Some(1), |&power| Some(r2_multiply(power, base)));
    powers.take(256).collect()
}

/// Entry `[t][f]` is `(1 + (1+X)^(2t+1))^f`.
static GENERATOR_POWERS: LazyLock<Vec<Vec<u128>>> = LazyLock::new(|| {
    let one_plus_x = r2_powers(0b11);
    let generators = (0..64).map(|t| 1 ^ one_plus_x[2 * t + 1]);
    generators.map(r2_powers).collect()
});

/// The unit of `R2` that is stored as the 64 bytes `f`.
pub fn r2_unit(f: &[u8]) -> u128 {
    assert_eq!(f.len(), 64);
    let factors = (0..64).map(|t| GENERATOR_POWERS[t][usize::from(f[t])]);
    factors.fold(1, r2_multiply)
}
