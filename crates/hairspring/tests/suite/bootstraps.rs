//! Both key bootstraps against the reference.

use hairspring::Error;
use hairspring::hazmat::{CircularKeystream, chain_bootstrap};
use hairspring_reference::{self as reference, bootstrap, names::spring_keystreams};

use crate::steps::some_unit_like;
use crate::support::{EXTREME_FILLS, Random, assert_same, on_each_backend, xor};

/// Random masters, constant ones, and one whose `boot` stream is empty.
fn masters(len: usize) -> Vec<Vec<u8>> {
    let mut random = Random::new(len);
    let mut masters: Vec<_> = (0..12).map(|_| random.bytes(len)).collect();
    masters.extend(EXTREME_FILLS.map(|fill| vec![fill; len]));
    masters.push([&some_unit_like(|_| 256)[..], &vec![0; len - 128]].concat());
    masters
}

#[test]
fn chain() {
    let names = [
        "spring-bch-64",
        "spring-crt-128",
        "spring-rs-128-p4-d8",
        "spring-rs-prf-64-p2",
    ];
    for (master, name) in masters(640).iter().zip(names.iter().cycle()) {
        let expected = bootstrap::chain(name, master);
        for (backend, found) in on_each_backend(|| chain_bootstrap(name, master)) {
            match &expected {
                Some(key) => assert_same(&found.unwrap(), key, format_args!("{name}, {backend}")),
                None => assert_eq!(found.err(), Some(Error::KeystreamExhausted), "{backend}"),
            }
        }
    }
}

#[test]
fn circular() {
    let mut names = spring_keystreams();
    names.retain(|name| name.starts_with("spring-rs-64-"));
    for (master, name) in masters(384).iter().zip(names.iter().cycle()) {
        let streams = on_each_backend(|| CircularKeystream::new(name, master));
        let Some((key, first_block)) = bootstrap::circular(master) else {
            for (backend, stream) in streams {
                assert_eq!(stream.err(), Some(Error::KeystreamExhausted), "{backend}");
            }
            continue;
        };
        let expected = reference::keystream(name, &key, &[], first_block, 3000);
        for (backend, stream) in streams {
            let mut stream = stream.unwrap();
            assert_eq!(stream.first_block(), first_block, "{name}, {backend}");
            let (mut filled, mut applied) = ([0xa5; 77], [0xa5; 2923]);
            stream.fill(&mut filled).unwrap();
            stream.apply(&mut applied).unwrap();
            let found = [&filled[..], &xor(&applied, &[0xa5; 2923])].concat();
            assert_same(&found, &expected, format_args!("{name}, {backend}"));
        }
    }
}
