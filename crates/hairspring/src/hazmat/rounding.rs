//! SPRING's three roundings, on coefficients, which are taken modulo 257.

use alloc::format;
use alloc::vec::Vec;

use crate::Error;
use crate::backend::spring::finish;
use crate::backend::{Cpu, declassify};
use crate::z257::reduce;

/// Bit `j` of the result is the lowest bit of `bit(b_j)`.
fn collect_bits(coefficients: &[u16; 128], bit: impl Fn(u16) -> u16) -> u128 {
    let from_the_top = coefficients.iter().rev();
    from_the_top.fold(0, |bits, &b| {
        bits << 1 | u128::from(bit(reduce(b.into())) & 1)
    })
}

/// SPRING-BCH's rounding, before the code: bit `j` says whether `65 <= b_j <= 192`.
pub fn round_bch(coefficients: &[u16; 128]) -> u128 {
    collect_bits(coefficients, |b| b.wrapping_add(63) >> 7)
}

/// The BCH code that takes [`round_bch`]'s 128 biased bits to SPRING-BCH's output, big-endian.
/// It is linear over XOR.
pub fn bch_code(rounded: u128) -> u64 {
    finish::bch_code(Cpu::active(), rounded)
}

/// SPRING-CRT's output, from the coefficients of its product in `Rq` and in `R2`.
pub fn round_crt(coefficients: &[u16; 128], r2_coefficients: u128) -> [u8; 16] {
    // Centring takes 257 from the upper half, which changes its parity.
    let parities = collect_bits(coefficients, |b| b ^ b.wrapping_add(127) >> 8);
    ((parities ^ r2_coefficients) & !1).to_be_bytes()
}

/// SPRING-RS's symbols in `0..p`, one to a byte, from the runs of `d` that hold no 256.
pub fn round_rs(coefficients: &[u16; 128], p: usize, d: usize) -> Result<Vec<u8>, Error> {
    if !matches!((p, d), (2 | 4 | 8 | 16, 1 | 8 | 16)) {
        return Err(Error::Unsupported {
            algorithm: format!("SPRING-RS with P = {p} and D = {d}"),
            reason: "is not defined: P is 2, 4, 8 or 16, and D is 1, 8 or 16",
        });
    }
    let mut rejected = collect_bits(coefficients, |b| b >> 8);
    declassify::rejections(&mut rejected);
    let mut symbols = Vec::with_capacity(128);
    for (n, run) in coefficients.chunks_exact(d).enumerate() {
        if rejected >> (n * d) & ((1 << d) - 1) == 0 {
            symbols.extend(
                run.iter()
                    .map(|&b| (reduce(b.into()) >> (8 - p.ilog2())) as u8),
            );
        }
    }
    Ok(symbols)
}
