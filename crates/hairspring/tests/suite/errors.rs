//! Misuse is an error that names the cause, and leaves the caller's buffer as it was.

use hairspring::hazmat::{self, CircularKeystream};
use hairspring::{Algorithm, AnyAead, Argument, Backend, Error, Keystream, Prf};
use hairspring_reference::names::AEADS;

use crate::support::read;

const KEY: [u8; 32] = [1; 32];
const NONCE: [u8; 12] = [2; 12];

#[track_caller]
fn refusal<T>(result: Result<T, Error>) -> Error {
    result.err().expect("an error")
}

/// Checks that `call` refuses a buffer of any length but `right`, says why, and leaves it alone.
#[track_caller]
fn assert_needs<T>(
    what: Argument,
    right: usize,
    mut call: impl FnMut(&mut [u8]) -> Result<T, Error>,
) {
    for wrong in [0, right - 1, right + 1, 2 * right] {
        let mut buffer = vec![0xa5; wrong];
        let error = refusal(call(&mut buffer));
        let Error::Length {
            argument,
            expected,
            found,
            ..
        } = error
        else {
            panic!("a {what} of {wrong} bytes gave {error:?}");
        };
        assert_eq!((argument, expected, found), (what, right, wrong));
        let message = error.to_string();
        for part in [what.to_string(), right.to_string(), wrong.to_string()] {
            assert!(message.contains(&part), "{message:?} lacks {part:?}");
        }
        assert_eq!(buffer, vec![0xa5; wrong]);
    }
}

#[test]
fn wrong_key_lengths() {
    for algorithm in Algorithm::all() {
        let (name, expanded_len) = (algorithm.name(), algorithm.expanded_key_len());
        let nonce = &NONCE[..algorithm.nonce_len()];
        assert_needs(Argument::Key, 32, |key| hazmat::expand_key(name, key));
        if algorithm.is_prf() {
            assert_needs(Argument::Key, 32, |key| Prf::new(name, key));
            assert_needs(Argument::ExpandedKey, expanded_len, |key| {
                hazmat::prf(name, key)
            });
        }
        if algorithm.is_keystream() {
            assert_needs(Argument::Key, 32, |key| Keystream::new(name, key, nonce));
            assert_needs(Argument::ExpandedKey, expanded_len, |key| {
                hazmat::keystream(name, key, nonce)
            });
        }
        if algorithm.is_aead() {
            assert_needs(Argument::Key, 32, |key| AnyAead::new(name, key));
            assert_needs(Argument::ExpandedKey, expanded_len, |key| {
                hazmat::aead(name, key, 16)
            });
        }
    }
    let name = "spring-rs-64-p16-d16";
    assert_needs(Argument::MasterKey, 640, |master| {
        hazmat::chain_bootstrap(name, master)
    });
    assert_needs(Argument::MasterKey, 384, |master| {
        CircularKeystream::new(name, master)
    });
    assert_needs(Argument::Seed, 32, |seed| {
        Prf::with_matrix_seed("ggm-mlwr", &KEY, seed)
    });
}

#[test]
fn wrong_keystream_nonces() {
    for name in [
        "spring-bch-128",
        "spring-crt-128",
        "spring-rs-128-p16-d16",
        "ggm-mlwr",
    ] {
        assert_needs(Argument::Nonce, 12, |nonce| {
            Keystream::new(name, &KEY, nonce)
        });
        let expected = read(&mut Keystream::new(name, &KEY, &NONCE).unwrap(), 20).unwrap();
        let mut stream = Keystream::new(name, &KEY, &NONCE).unwrap();
        read(&mut stream, 3).unwrap();
        assert_needs(Argument::Nonce, 12, |nonce| stream.restart(nonce));
        assert_eq!(read(&mut stream, 17).unwrap(), expected[3..], "{name}");
    }
    for name in ["spring-bch-64", "spring-crt-64", "spring-rs-64-p16-d16"] {
        let mut stream = Keystream::new(name, &KEY, &[]).unwrap();
        for nonce in [&NONCE[..1], &NONCE] {
            assert_eq!(
                refusal(Keystream::new(name, &KEY, nonce)),
                Error::UnexpectedNonce
            );
            assert_eq!(stream.restart(nonce), Err(Error::UnexpectedNonce));
        }
    }
}

#[test]
fn wrong_prf_lengths() {
    for name in [
        "spring-bch-64",
        "spring-crt-128",
        "spring-rs-prf-64-p4",
        "ggm-mlwr",
    ] {
        let prf = Prf::new(name, &KEY).unwrap();
        let (input_len, output_len) = (prf.input_len(), prf.output_len());
        let (inputs, mut outputs) = (vec![0; 3 * input_len], vec![0xa5; 3 * output_len]);
        for evaluate in [Prf::evaluate, Prf::evaluate_secret] {
            assert_needs(Argument::Input, input_len, |x| {
                evaluate(&prf, x, &mut outputs[..output_len])
            });
            assert_needs(Argument::Output, output_len, |y| {
                evaluate(&prf, &inputs[..input_len], y)
            });
        }
        assert_needs(Argument::Output, outputs.len(), |y| {
            prf.evaluate_many(&inputs, y)
        });
        let error = refusal(prf.evaluate_many(&inputs[1..], &mut outputs));
        assert!(matches!(error, Error::PartialInput { .. }), "{error:?}");
        assert_eq!(outputs, vec![0xa5; 3 * output_len]);
    }
}

#[test]
fn wrong_aead_lengths() {
    for name in AEADS {
        let aead = AnyAead::new(name, &KEY).unwrap();
        let (buffer, tag) = (&mut [0xa5; 40][..], &mut [0xa5; 16]);
        assert_needs(Argument::Nonce, 12, |n| aead.seal(n, &[], buffer));
        assert_needs(Argument::Nonce, 12, |n| aead.open(n, &[], buffer));
        assert_needs(Argument::Nonce, 12, |n| {
            aead.seal_detached(n, &[], buffer.into(), tag)
        });
        assert_needs(Argument::Nonce, 12, |n| {
            aead.open_detached(n, &[], buffer.into(), tag)
        });
        assert_needs(Argument::Tag, 16, |t| {
            aead.seal_detached(&NONCE, &[], buffer.into(), t)
        });
        assert_needs(Argument::Tag, 16, |t| {
            aead.open_detached(&NONCE, &[], buffer.into(), t)
        });
        assert_eq!((&*buffer, *tag), (&[0xa5; 40][..], [0xa5; 16]), "{name}");
        for len in 0..16 {
            assert_eq!(
                aead.open(&NONCE, &[], &buffer[..len]),
                Err(Error::CiphertextTooShort)
            );
        }
    }
}

#[test]
fn tag_lengths_not_on_offer() {
    for (name, least) in AEADS.into_iter().zip([12, 12, 12, 16, 16]) {
        for len in [0, least - 1, 17, usize::MAX] {
            let error = refusal(AnyAead::with_tag_len(name, &KEY, len));
            let Error::UnsupportedTagLength {
                shortest, found, ..
            } = error
            else {
                panic!("{name} with a tag of {len} bytes gave {error:?}");
            };
            assert_eq!((shortest, found), (least, len));
        }
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn too_much_associated_data() {
    // Never touched, so the system gives it no memory.
    let associated = vec![0; 1 << 31];
    for name in AEADS {
        let aead = AnyAead::new(name, &KEY).unwrap();
        let (buffer, tag) = (&mut [0xa5; 40][..], &mut [0; 16]);
        let sealed = aead.seal_detached(&NONCE, &associated, buffer.into(), tag);
        assert_eq!(sealed, Err(Error::AssociatedDataTooLong), "{name}");
        let opened = aead.open_detached(&NONCE, &associated, buffer.into(), tag);
        assert_eq!(opened, Err(Error::AssociatedDataTooLong), "{name}");
        assert_eq!(buffer, [0xa5; 40], "{name}");
    }
}

#[test]
fn unknown_names_get_the_nearest() {
    let slips = [
        ("spring-ctr-128", "spring-crt-128"),
        ("spring-bch128", "spring-bch-128"),
        ("spring-rs-128-p16-d61", "spring-rs-128-p16-d"),
        ("LAE2", "lae2"),
        ("lae-mlrw", "lae-mlwr"),
        ("ggm-mlwe", "ggm-mlwr"),
        ("ggm-d1-n800-m460-b1-w8", "ggm-d1-n768-m440-b2-w4"),
    ];
    for (slip, meant) in slips {
        let error = refusal(slip.parse::<Algorithm>());
        assert!(matches!(error, Error::UnknownAlgorithm { .. }), "{error:?}");
        let message = error.to_string();
        assert!(
            message.contains(slip) && message.contains(meant),
            "{message}"
        );
        assert_eq!(refusal(Prf::new(slip, &KEY)), error);
        assert_eq!(refusal(Keystream::new(slip, &KEY, &NONCE)), error);
        assert_eq!(refusal(AnyAead::new(slip, &KEY)), error);
    }
    for name in [
        "",
        "-",
        "lae2 ",
        "é\0",
        "ggm-d0-n0-m0-b0-w0",
        &"x".repeat(5000),
    ] {
        assert!(matches!(
            name.parse::<Algorithm>(),
            Err(Error::UnknownAlgorithm { .. })
        ));
    }
}

#[test]
fn algorithms_of_the_wrong_kind() {
    let rs = "spring-rs-128-p16-d16";
    let refusals = [
        ("lae2", refusal(Prf::new("lae2", &KEY))),
        (rs, refusal(Prf::new(rs, &KEY))),
        ("lae2", refusal(Keystream::new("lae2", &KEY, &NONCE))),
        (
            "spring-rs-prf-64-p2",
            refusal(Keystream::new("spring-rs-prf-64-p2", &KEY, &[])),
        ),
        (rs, refusal(AnyAead::new(rs, &KEY))),
        (
            rs,
            refusal(Keystream::new(rs, &KEY, &NONCE).unwrap().seek_to(1)),
        ),
        (
            rs,
            refusal(Keystream::with_matrix_seed(rs, &KEY, &NONCE, &[0; 32])),
        ),
        (
            "spring-crt-64",
            refusal(Prf::with_matrix_seed("spring-crt-64", &KEY, &[0; 32])),
        ),
        (
            "ggm-",
            refusal(hazmat::chain_bootstrap("ggm-mlwr", &[0; 640])),
        ),
        (rs, refusal(CircularKeystream::new(rs, &[0; 384]))),
        (
            "spring-bch-64",
            refusal(CircularKeystream::new("spring-bch-64", &[0; 384])),
        ),
        (
            "spring-rs-prf-64-p2",
            refusal(CircularKeystream::new("spring-rs-prf-64-p2", &[0; 384])),
        ),
    ];
    for (name, error) in refusals {
        assert!(
            matches!(error, Error::Unsupported { .. }),
            "{name}: {error:?}"
        );
        assert!(error.to_string().contains(name), "{name}: {error}");
    }
}

#[test]
fn back_ends_that_cannot_run() {
    assert_eq!(
        "avx3".parse::<Backend>(),
        Err(Error::UnknownBackend("avx3".into()))
    );
    let foreign = if cfg!(target_arch = "aarch64") {
        Backend::Avx2
    } else {
        Backend::Neon
    };
    assert_eq!(foreign.select(), Err(Error::UnsupportedBackend(foreign)));
    assert_ne!(Backend::active(), foreign);
}
