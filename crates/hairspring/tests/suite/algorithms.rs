//! The table of names against the specification.

use std::collections::BTreeSet;

use hairspring::{Algorithm, AnyAead, Keystream, Prf, hazmat};
use hairspring_reference::names::{AEADS, long_name, spring_keystreams, spring_prfs};
use hairspring_reference::{self as reference, vectors::cases};

use crate::support::{Shape, assert_same};

fn names(filter: fn(Algorithm) -> bool) -> BTreeSet<String> {
    let algorithms = Algorithm::all().filter(|&algorithm| filter(algorithm));
    algorithms
        .map(|algorithm| algorithm.name().to_owned())
        .collect()
}

#[test]
fn the_table_holds_the_specifications_names() {
    let prfs = cases("prf");
    let prfs = prfs
        .iter()
        .map(|case| long_name(case.algorithm()).to_owned());
    let ggm: BTreeSet<_> = prfs.filter(|name| name.starts_with("ggm-")).collect();
    assert_eq!(ggm.len(), 14);
    let with_ggm = |spring: Vec<String>| spring.into_iter().chain(ggm.clone()).collect();
    assert_eq!(names(|a| a.is_prf()), with_ggm(spring_prfs()));
    assert_eq!(names(|a| a.is_keystream()), with_ggm(spring_keystreams()));
    assert_eq!(names(|a| a.is_aead()), AEADS.map(String::from).into());
    assert_eq!(Algorithm::all().count(), 4 + 24 + 8 + 14 + 5);
}

#[test]
fn names_and_aliases_parse() {
    for algorithm in Algorithm::all() {
        assert_eq!(algorithm.name().parse(), Ok(algorithm));
        assert_eq!(algorithm.to_string().parse(), Ok(algorithm));
        assert!(!algorithm.standing().is_empty());
    }
    for alias in ["ggm-mlwr", "ggm-lwr"] {
        let algorithm: Algorithm = alias.parse().unwrap();
        assert_eq!(
            (algorithm.name(), algorithm.alias()),
            (long_name(alias), Some(alias))
        );
    }
}

#[test]
fn keys_expand_as_in_the_reference() {
    for algorithm in Algorithm::all() {
        let name = algorithm.alias().unwrap_or(algorithm.name());
        let expected = reference::expand_key(name, &[9; 32]);
        assert_eq!(algorithm.expanded_key_len(), expected.len(), "{name}");
        assert_same(
            &hazmat::expand_key(name, &[9; 32]).unwrap(),
            &expected,
            name,
        );
    }
}

#[test]
fn the_table_describes_what_the_constructors_make() {
    for algorithm in Algorithm::all() {
        let name = algorithm.name();
        let prf = Prf::new(name, &[0; 32]).ok();
        assert_eq!(
            prf.as_ref().map(Prf::algorithm),
            algorithm.is_prf().then_some(algorithm)
        );
        assert_eq!(
            prf.as_ref().map(Prf::input_len),
            algorithm.input_len(),
            "{name}"
        );
        assert_eq!(
            prf.as_ref().map(Prf::output_len),
            algorithm.output_len(),
            "{name}"
        );
        assert_eq!(
            algorithm.output_bits().map(|bits| bits.div_ceil(8)),
            algorithm.output_len()
        );

        let mut stream = Keystream::new(name, &[0; 32], &vec![0; algorithm.nonce_len()]).ok();
        let made = stream.as_ref().map(Keystream::algorithm);
        assert_eq!(made, algorithm.is_keystream().then_some(algorithm));
        let seeks = stream
            .as_mut()
            .is_some_and(|stream| stream.seek_to(5).is_ok());
        assert_eq!(seeks, algorithm.is_seekable(), "{name}");

        let made = AnyAead::new(name, &[0; 32])
            .ok()
            .map(|aead| aead.algorithm());
        assert_eq!(made, algorithm.is_aead().then_some(algorithm));
        let shortest = (0..=16).find(|&len| AnyAead::with_tag_len(name, &[0; 32], len).is_ok());
        assert_eq!(shortest, algorithm.min_tag_len(), "{name}");
    }
    for name in spring_keystreams() {
        let (algorithm, shape) = (name.parse::<Algorithm>().unwrap(), Shape::of(&name));
        assert_eq!(algorithm.nonce_len(), shape.nonce_len, "{name}");
        assert_eq!(
            algorithm.output_bits(),
            shape.seekable.then_some(shape.block_bits),
            "{name}"
        );
    }
}
