//! What holds for every key: it crosses threads, needs little stack, and is never printed.

use std::fmt::Debug;
use std::thread;

use hairspring::aead::KeyInit;
use hairspring::cipher::KeyIvInit;
use hairspring::hazmat::{self, CircularKeystream, R2Unit, RqUnit};
use hairspring::rand_core::SeedableRng;
use hairspring::{
    Algorithm, AnyAead, GgmLwr, GgmMlwr, Keystream, Lae1, Lae2, Lae3, LaeMlwr, LaeRs, Prf,
    SpringBch64, SpringBch128, SpringCrt64, SpringCrt128, SpringRng, SpringRs64, SpringRs128,
};
use hairspring_reference::{self as reference, names::AEADS, vectors::pattern};

use crate::support::{Random, assert_same, on_each_backend, read};

/// Only a type that is `Send + Sync` fits in this box.
type AnyKey = Box<dyn Debug + Send + Sync>;

/// A key of every algorithm and every type, all drawn from `seed`.
fn every_key(seed: u8) -> Vec<AnyKey> {
    fn plain<K: KeyInit + Debug + Send + Sync + 'static>(key: &[u8]) -> AnyKey {
        Box::new(K::new_from_slice(key).unwrap())
    }
    fn with_nonce<K: KeyIvInit + Debug + Send + Sync + 'static>(key: &[u8]) -> AnyKey {
        Box::new(K::new_from_slices(key, &[0; 12]).unwrap())
    }
    let typed = [
        plain::<Lae1>,
        plain::<Lae2>,
        plain::<Lae3>,
        plain::<LaeRs>,
        plain::<LaeMlwr>,
        plain::<SpringBch64>,
        plain::<SpringCrt64>,
        plain::<SpringRs64<16, 16>>,
        with_nonce::<SpringBch128>,
        with_nonce::<SpringCrt128>,
        with_nonce::<SpringRs128>,
        with_nonce::<GgmMlwr>,
        with_nonce::<GgmLwr>,
    ];
    let mut random = Random::new(seed);
    let key: [u8; 32] = random.array();
    let mut keys: Vec<AnyKey> = typed.iter().map(|make| make(&key)).collect();
    for algorithm in Algorithm::all() {
        let (name, nonce) = (algorithm.name(), vec![0; algorithm.nonce_len()]);
        if algorithm.is_prf() {
            keys.push(Box::new(Prf::new(name, &key).unwrap()));
        }
        if algorithm.is_keystream() {
            keys.push(Box::new(Keystream::new(name, &key, &nonce).unwrap()));
        }
        if algorithm.is_aead() {
            keys.push(Box::new(AnyAead::new(name, &key).unwrap()));
        }
    }
    let chained = hazmat::chain_bootstrap("spring-crt-128", &random.bytes(640)).unwrap();
    keys.push(Box::new(hazmat::prf("spring-crt-128", &chained).unwrap()));
    keys.push(Box::new(
        CircularKeystream::new("spring-rs-64-p16-d16", &random.bytes(384)).unwrap(),
    ));
    keys.push(Box::new(SpringRng::from_seed(key)));
    keys.push(Box::new(RqUnit::from_logs(random.array())));
    keys.push(Box::new(R2Unit::from_exponents(&random.array())));
    keys
}

#[test]
fn every_key_is_made_in_a_64_kib_thread() {
    let in_small_thread = || {
        let thread = thread::Builder::new().stack_size(64 * 1024);
        thread.spawn(|| every_key(0).len()).unwrap().join().unwrap()
    };
    for (_, count) in on_each_backend(in_small_thread) {
        assert!(count > Algorithm::all().count());
    }
}

#[test]
fn debug_output_does_not_depend_on_the_key() {
    on_each_backend(|| {
        for (one, other) in every_key(1).iter().zip(every_key(2)) {
            assert_eq!(format!("{one:#?}"), format!("{other:#?}"));
        }
        let [one, other] = [1, 2].map(|byte| {
            let mut stream = Keystream::new("spring-crt-64", &[byte; 32], &[]).unwrap();
            read(&mut stream, 5).unwrap();
            format!("{stream:#?}")
        });
        assert_eq!(one, other, "the unread rest of a block is secret too");
    });
}

#[test]
fn threads_share_a_key_or_take_clones() {
    let message = pattern(200);
    for name in AEADS {
        let key = Random::new(name).expanded_key(name);
        let nonces = [0, 1, 2, 3].map(|byte| [byte; 12]);
        let expected = nonces.map(|nonce| reference::seal(name, &key, &nonce, &[], &message));
        for (backend, shared) in on_each_backend(|| hazmat::aead(name, &key, 16).unwrap()) {
            let work = |i: usize| {
                for aead in [&shared, &shared.clone()].repeat(5) {
                    let sealed = aead.seal(&nonces[i], &[], &message).unwrap();
                    assert_same(&sealed, &expected[i], format_args!("{name}, {backend}"));
                }
            };
            thread::scope(|scope| {
                for i in 0..nonces.len() {
                    scope.spawn(move || work(i));
                }
            });
        }
    }
}

#[test]
fn a_cloned_prf_outlives_the_original() {
    for name in ["spring-crt-128", "ggm-mlwr"] {
        let key = Random::new(name).expanded_key(name);
        let expected = reference::prf(name, &key, &[5; 16]);
        for (backend, original) in on_each_backend(|| hazmat::prf(name, &key).unwrap()) {
            let clone = original.clone();
            drop(original);
            let mut output = vec![0; expected.len()];
            clone.evaluate(&[5; 16], &mut output).unwrap();
            assert_same(&output, &expected, format_args!("{name}, {backend}"));
        }
    }
}

#[test]
#[cfg(feature = "std")]
fn generated_keys_differ() {
    let [one, other] = [(); 2].map(|()| *hairspring::generate_key().unwrap());
    assert_ne!(one[..16], other[..16]);
    assert_ne!(one[16..], other[16..]);
}
