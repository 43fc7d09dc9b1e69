//! The steps of SPRING that `hazmat` offers, against the reference.

use std::array::from_fn;

use hairspring::Error;
use hairspring::hazmat::{self, R2Unit, RqUnit};
use hairspring_reference::ring::{self, Rq};
use hairspring_reference::vectors::cases;
use hairspring_reference::{bits, spring};

use crate::support::{EXTREME_FILLS, Random, on_each_backend};

/// The logarithms of a unit with these coefficients, drawing them again until they make a unit.
pub fn some_unit_like(mut coefficient: impl FnMut(usize) -> u16) -> [u8; 128] {
    let powers: Vec<u16> = std::iter::successors(Some(1), |n| Some(3 * n % 257))
        .take(256)
        .collect();
    let mut draws = (0..100).map(|_| ring::values(&from_fn(&mut coefficient)));
    let values = draws.find(|values| !values.contains(&0)).expect("a unit");
    values.map(|value| powers.iter().position(|&power| power == value).unwrap() as u8)
}

/// Random elements, and those with every coefficient at one edge of a rounding.
fn elements() -> Vec<Rq> {
    let mut random = Random::new("elements");
    let mut elements: Vec<Rq> = (0..30)
        .map(|_| from_fn(|_| random.below(257) as u16))
        .collect();
    elements.extend([0, 1, 64, 65, 128, 129, 192, 193, 255, 256].map(|edge| [edge; 128]));
    elements.extend([0, 128, 129].map(|first| from_fn(|j| first + j as u16)));
    elements
}

#[test]
fn the_worked_example() {
    for case in cases("steps") {
        let x = bits::integer_of_bytes(&case.bytes("input"));
        on_each_backend(|| {
            let key = hazmat::expand_key(case.algorithm(), &case.bytes("key")).unwrap();
            assert!(key.starts_with(&case.bytes("expanded_key_start")));
            let chosen = key
                .chunks(192)
                .enumerate()
                .filter(|&(i, _)| i == 0 || x >> (i - 1) & 1 == 1);
            let units = chosen.map(|(_, unit)| {
                let rq = RqUnit::from_logs(unit[..128].try_into().unwrap());
                (rq, R2Unit::from_exponents(unit[128..].try_into().unwrap()))
            });
            let (rq, r2) = units.reduce(|a, b| (&a.0 * &b.0, &a.1 * &b.1)).unwrap();
            assert_eq!(rq.to_logs()[..], case.bytes("summed_logs"));
            let (b, u) = (rq.to_coefficients(), r2.to_coefficients());
            assert_eq!(*case.json("coefficients"), serde_json::json!(b[..]));
            assert_eq!(u.to_be_bytes()[..], case.bytes("r2_product"));
            case.assert_output(&hazmat::round_crt(&b, u), "step by step");
        });
    }
}

#[test]
fn transforms() {
    for element in elements() {
        let expected = (ring::values(&element), ring::interpolate(&element));
        let both = || {
            (
                hazmat::transform(&element),
                hazmat::inverse_transform(&element),
            )
        };
        for (backend, found) in on_each_backend(both) {
            assert_eq!(found, expected, "{backend}");
        }
    }
}

#[test]
fn roundings() {
    let mut random = Random::new("roundings");
    for b in elements() {
        let u = u128::from_le_bytes(random.array());
        on_each_backend(|| {
            assert_eq!(hazmat::round_bch(&b), spring::round_bch(&b));
            assert_eq!(hazmat::bch_code(u), spring::bch_code(u));
            assert_eq!(
                hazmat::round_crt(&b, u),
                spring::round_crt(&b, u).to_be_bytes()
            );
            for p in [2, 4, 8, 16] {
                for d in [1, 8, 16] {
                    let symbols = hazmat::round_rs(&b, p as _, d as _).unwrap();
                    assert_eq!(symbols, spring::round_rs(&b, p, d), "p = {p}, d = {d}");
                }
            }
        });
    }
    for (p, d) in [(0, 1), (1, 1), (3, 1), (32, 1), (16, 0), (16, 3)] {
        assert!(
            hazmat::round_rs(&[0; 128], p, d).is_err(),
            "p = {p}, d = {d}"
        );
    }
}

#[test]
fn units_of_rq() {
    let mut random = Random::new("rq");
    let mut all: Vec<[u8; 128]> = (0..10).map(|_| random.array()).collect();
    all.extend(EXTREME_FILLS.map(|fill| [fill; 128]));
    for pair in all.windows(2) {
        let (a, b) = (ring::rq_unit(&pair[0]), ring::rq_unit(&pair[1]));
        let product = ring::rq_multiply(&a, &b);
        on_each_backend(|| {
            let (unit, other) = (RqUnit::from_logs(pair[0]), RqUnit::from_logs(pair[1]));
            assert_eq!(unit.to_coefficients(), a);
            assert_eq!(RqUnit::from_coefficients(&a).unwrap().to_logs(), pair[0]);
            assert_eq!((&unit * &other).to_coefficients(), product);
            assert_eq!(
                (&unit * &unit.inverse()).to_coefficients(),
                from_fn(|j| u16::from(j == 0))
            );
        });
    }
    for zero_at in [0, 77, 127] {
        let element = ring::interpolate(&from_fn(|i| if i == zero_at { 0 } else { 5 }));
        assert_eq!(
            RqUnit::from_coefficients(&element).err(),
            Some(Error::NotAUnit)
        );
    }
}

#[test]
fn units_of_r2() {
    let mut random = Random::new("r2");
    let mut all: Vec<[u8; 64]> = (0..10).map(|_| random.array()).collect();
    all.extend(EXTREME_FILLS.map(|fill| [fill; 64]));
    all.extend((0..64).map(|generator| from_fn(|t| (t == generator).into())));
    for pair in all.windows(2) {
        let (a, b) = (ring::r2_unit(&pair[0]), ring::r2_unit(&pair[1]));
        on_each_backend(|| {
            let unit = R2Unit::from_exponents(&pair[0]);
            let other = R2Unit::from_coefficients(b).unwrap();
            assert_eq!((unit.to_coefficients(), other.to_coefficients()), (a, b));
            assert_eq!((&unit * &other).to_coefficients(), ring::r2_multiply(a, b));
            assert_eq!((&unit * &unit.inverse()).to_coefficients(), 1);
        });
    }
    // The units are the elements with an odd number of terms.
    for element in [0, 0b11, 1 << 127 | 1, u128::MAX] {
        assert_eq!(
            R2Unit::from_coefficients(element).err(),
            Some(Error::NotAUnit)
        );
    }
}
