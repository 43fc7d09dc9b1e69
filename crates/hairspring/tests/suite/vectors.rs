//! The known answers in `vectors/`. Nothing here waits for the slow reference.

use hairspring::hazmat::{self, CircularKeystream};
use hairspring::{AnyAead, Error, Keystream, Prf};
use hairspring_reference::vectors::{cases, pattern};

use crate::support::{assert_same, on_each_backend, read};

#[test]
fn prf() {
    for case in cases("prf") {
        let (name, input) = (case.algorithm(), case.bytes("input"));
        let make = || {
            if case.has("matrix_seed") {
                Prf::with_matrix_seed(name, &case.bytes("key"), &case.bytes("matrix_seed"))
            } else if case.has("key") {
                Prf::new(name, &case.bytes("key"))
            } else {
                hazmat::prf(name, &case.expanded_key())
            }
        };
        for (backend, prf) in on_each_backend(|| make().unwrap()) {
            let mut output = vec![0xa5; prf.output_len()];
            prf.evaluate(&input, &mut output).unwrap();
            case.assert_output(&output, backend);
        }
    }
}

#[test]
fn keystream() {
    for case in cases("keystream") {
        let (name, nonce) = (case.algorithm(), case.bytes("nonce"));
        let make = || match case.has("key") {
            true => Keystream::new(name, &case.bytes("key"), &nonce),
            false => hazmat::keystream(name, &case.expanded_key(), &nonce),
        };
        for (backend, mut stream) in on_each_backend(|| make().unwrap()) {
            if case.first_block() != 0 {
                hazmat::seek_block(&mut stream, case.first_block()).unwrap();
            }
            case.assert_output(&read(&mut stream, case.number("length")).unwrap(), backend);
        }
    }
}

#[test]
fn aead() {
    for case in cases("aead") {
        let (key, nonce) = (case.bytes("key"), case.bytes("nonce"));
        let associated = pattern(case.number("associated_length"));
        let message = pattern(case.number("message_length"));
        for (backend, aead) in on_each_backend(|| AnyAead::new(case.algorithm(), &key).unwrap()) {
            let sealed = aead.seal(&nonce, &associated, &message).unwrap();
            case.assert_output(&sealed, backend);
            let opened = aead.open(&nonce, &associated, &sealed).unwrap();
            assert_same(&opened, &message, format_args!("opening {case}, {backend}"));
        }
    }
}

#[test]
fn aead_invalid() {
    for case in cases("aead-invalid") {
        let [key, nonce, associated, sealed] =
            ["key", "nonce", "associated", "sealed"].map(|field| case.bytes(field));
        let tag_len = case.number("tag_length");
        let refusal = match sealed.len() < tag_len {
            true => Error::CiphertextTooShort,
            false => Error::InvalidTag,
        };
        let make = || AnyAead::with_tag_len(case.algorithm(), &key, tag_len).unwrap();
        for (backend, aead) in on_each_backend(make) {
            let opened = aead.open(&nonce, &associated, &sealed);
            assert_eq!(
                opened,
                Err(refusal.clone()),
                "{case}, {backend}: {}",
                case.text("why")
            );
        }
    }
}

#[test]
fn bootstrap() {
    for case in cases("bootstrap") {
        let (name, master) = (case.algorithm(), case.bytes("master"));
        let run = || match case.text("method") {
            "chain" => hazmat::chain_bootstrap(name, &master).unwrap().to_vec(),
            "circular" => {
                let mut stream = CircularKeystream::new(name, &master).unwrap();
                assert_eq!(stream.first_block(), case.first_block(), "{case}");
                let mut output = vec![0xa5; case.number("length")];
                stream.fill(&mut output).unwrap();
                output
            }
            method => panic!("{case}: unknown method {method}"),
        };
        for (backend, output) in on_each_backend(run) {
            case.assert_output(&output, backend);
        }
    }
}
