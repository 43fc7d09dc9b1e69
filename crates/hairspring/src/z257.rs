//! Arithmetic modulo 257, one number at a time.

/// A root of order 256. The points of `Rq` are its odd powers.
pub(crate) const ROOT: i32 = 41;

/// `base^exponent`, for constants: it branches and divides.
pub(crate) const fn public_pow(base: i32, mut exponent: usize) -> i32 {
    let (mut result, mut square) = (1, base % 257);
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * square % 257;
        }
        square = square * square % 257;
        exponent >>= 1;
    }
    result
}

/// `1 / x`, for constants.
pub(crate) const fn inverse(x: i32) -> i32 {
    public_pow(x, 255)
}

/// The logarithm to base 3 of a non-zero `x`, for constants.
pub(crate) const fn public_log(x: i32) -> u8 {
    let (mut power, mut exponent) = (1, 0);
    while power != x % 257 {
        power = power * 3 % 257;
        exponent += 1;
    }
    exponent
}

/// `x mod 257`, in constant time: the quotient comes from a reciprocal that is exact for 32 bits.
pub(crate) fn reduce(x: u32) -> u16 {
    const RECIPROCAL: u64 = (1u64 << 40).div_ceil(257);
    let quotient = u64::from(x).wrapping_mul(RECIPROCAL) >> 40;
    x.wrapping_sub((quotient as u32).wrapping_mul(257)) as u16
}

#[cfg(test)]
mod tests {
    #[test]
    fn reduce_is_exact_at_both_ends_of_its_range() {
        for x in (0..100_000).chain(u32::MAX - 100_000..=u32::MAX) {
            assert_eq!(u32::from(super::reduce(x)), x % 257);
        }
    }
}
