//! SPRING-CRT from two additive shares of its product, as a two-party protocol would hold it.
//!
//! The transform is linear, so each party interpolates its own share. Only the rounding needs
//! both: a real protocol would do that step in secure computation, where this adds the shares.

use std::array::from_fn;

use hairspring::hazmat::{self, R2Unit, RqUnit};
use hairspring::rand_core::{Rng, SeedableRng};
use hairspring::{Prf, SpringRng};

/// Values in `Rq`, and coefficients in `R2`. A share need not be a unit: it may hold zeros.
struct Share([u16; 128], u128);

/// The product of `a` and the `s_i` that `input` selects. This branches on the input.
fn product(expanded_key: &[u8], input: u128) -> (RqUnit, R2Unit) {
    let units = expanded_key.chunks_exact(192).map(|unit| {
        let (logs, exponents) = (from_fn(|i| unit[i]), from_fn(|t| unit[128 + t]));
        (RqUnit::from_logs(logs), R2Unit::from_exponents(&exponents))
    });
    units
        .enumerate()
        .filter(|&(n, _)| n == 0 || input >> (n - 1) & 1 == 1)
        .map(|(_, unit)| unit)
        .reduce(|a, b| (&a.0 * &b.0, &a.1 * &b.1))
        .expect("`a` is always a factor")
}

fn split((rq, r2): &(RqUnit, R2Unit), rng: &mut SpringRng) -> [Share; 2] {
    let values = hazmat::transform(&rq.to_coefficients());
    let mask: [u16; 128] = from_fn(|_| (rng.next_u64() % 257) as u16);
    let r2_mask = u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64());
    let rest = from_fn(|i| (values[i] + 257 - mask[i]) % 257);
    [
        Share(mask, r2_mask),
        Share(rest, r2.to_coefficients() ^ r2_mask),
    ]
}

fn main() -> Result<(), hairspring::Error> {
    let (key, input) = (
        hairspring::generate_key()?,
        0x0123_4567_89ab_cdef_u128 << 40,
    );
    let mut rng = SpringRng::from_seed(*hairspring::generate_key()?);
    let expanded_key = hazmat::expand_key("spring-crt-128", &*key)?;
    let [first, second] = split(&product(&expanded_key, input), &mut rng);

    let coefficients = [&first, &second].map(|share| hazmat::inverse_transform(&share.0));
    let sum = from_fn(|j| coefficients[0][j] + coefficients[1][j]);
    let from_shares = hazmat::round_crt(&sum, first.1 ^ second.1);

    let mut direct = [0; 16];
    Prf::new("spring-crt-128", &*key)?.evaluate(&input.to_be_bytes(), &mut direct)?;
    assert_eq!(from_shares, direct);
    println!("from two shares: {from_shares:02x?}\ndirectly:        {direct:02x?}");
    Ok(())
}
