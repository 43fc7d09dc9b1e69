//! The reference against every file in `vectors/`.

use hairspring_reference::file::{self, Secret};
use hairspring_reference::ggm::Ggm;
use hairspring_reference::names::{Algorithm, ggm_parameters};
use hairspring_reference::spring::Spring;
use hairspring_reference::vectors::{cases, pattern};
use hairspring_reference::{bits, bootstrap, keystream, open, prf, ring, seal};

#[test]
fn prfs() {
    for case in cases("prf") {
        let (name, key, input) = (case.algorithm(), case.expanded_key(), case.bytes("input"));
        let output = if case.has("matrix_seed") {
            let ggm = Ggm::new(ggm_parameters(name), &case.bytes("matrix_seed"), &key);
            bits::pack(&ggm.output(bits::integer_of_bytes(&input)))
        } else {
            prf(name, &key, &input)
        };
        case.assert_output(&output, "evaluated");
    }
}

#[test]
fn keystreams() {
    for case in cases("keystream") {
        let (key, nonce) = (case.expanded_key(), case.bytes("nonce"));
        let (first_block, len) = (case.first_block(), case.number("length"));
        let output = keystream(case.algorithm(), &key, &nonce, first_block, len);
        case.assert_output(&output, "read");
    }
}

#[test]
fn aeads() {
    for case in cases("aead") {
        let (name, key, nonce) = (case.algorithm(), case.expanded_key(), case.bytes("nonce"));
        let associated = pattern(case.number("associated_length"));
        let message = pattern(case.number("message_length"));
        let sealed = seal(name, &key, &nonce, &associated, &message);
        case.assert_output(&sealed, "sealed");
        let opened = open(name, &key, &nonce, &associated, &sealed, 16);
        assert!(opened == Some(message), "{case}");
    }
}

#[test]
fn invalid_aead_inputs() {
    for case in cases("aead-invalid") {
        let [nonce, associated, sealed] = ["nonce", "associated", "sealed"].map(|f| case.bytes(f));
        let (key, tag_len) = (case.expanded_key(), case.number("tag_length"));
        let opened = open(
            case.algorithm(),
            &key,
            &nonce,
            &associated,
            &sealed,
            tag_len,
        );
        assert_eq!(opened, None, "{case}: {}", case.text("why"));
    }
}

#[test]
fn bootstraps() {
    for case in cases("bootstrap") {
        let (name, master) = (case.algorithm(), case.bytes("master"));
        let output = if case.text("method") == "chain" {
            bootstrap::chain(name, &master).unwrap()
        } else {
            let (key, first_block) = bootstrap::circular(&master).unwrap();
            assert_eq!(first_block, case.first_block(), "{case}");
            keystream(name, &key, &[], first_block, case.number("length"))
        };
        case.assert_output(&output, case.text("method"));
    }
}

#[test]
fn files() {
    for case in cases("file") {
        let key = case.has("key").then(|| case.bytes("key"));
        let secret = match &key {
            Some(key) => {
                assert_eq!(file::key_line(key), case.text("key_line"));
                Secret::Key(key)
            }
            None => Secret::Passphrase(case.text("passphrase")),
        };
        let plaintext = pattern(case.number("message_length"));
        let encrypted = file::encrypt(case.algorithm(), secret, &case.bytes("salt"), &plaintext);
        case.assert_output(&encrypted, "encrypted");
        // Long files would only repeat the AEADs' own slow tests.
        if plaintext.len() < file::CHUNK_LEN || case.algorithm() == "lae-rs" {
            assert!(
                file::decrypt(secret, &encrypted) == Some(plaintext),
                "{case}"
            );
        }
    }
}

#[test]
fn every_change_to_a_file_is_refused() {
    let secret = Secret::Key(&[1; 32]);
    let encrypted = file::encrypt("lae-rs", secret, &[2; 32], b"hello");
    for i in 0..encrypted.len() {
        let mut changed = encrypted.clone();
        changed[i] ^= 1;
        assert_eq!(file::decrypt(secret, &changed), None, "byte {i} changed");
        assert_eq!(file::decrypt(secret, &encrypted[..i]), None, "cut at {i}");
    }
}

#[test]
fn steps() {
    for case in cases("steps") {
        let Algorithm::Spring(variant) = Algorithm::named(case.algorithm()) else {
            panic!("{case} is not SPRING");
        };
        let (key, input) = (case.expanded_key(), case.bytes("input"));
        assert!(key.starts_with(&case.bytes("expanded_key_start")));
        let product = Spring::new(variant, &key).product(bits::integer_of_bytes(&input));
        assert_eq!(product[..128], case.bytes("summed_logs"));
        let coefficients = ring::rq_unit(&product[..128]);
        assert_eq!(
            *case.json("coefficients"),
            serde_json::json!(coefficients[..])
        );
        let r2_product = ring::r2_unit(&product[128..]);
        assert_eq!(r2_product.to_be_bytes()[..], case.bytes("r2_product"));
        case.assert_output(&prf(case.algorithm(), &key, &input), "evaluated");
    }
}

#[test]
fn adding_stored_units_multiplies_them() {
    let bytes = hairspring_reference::expand("test", &[], 2 * 192);
    let (a, b) = bytes.split_at(192);
    let sum: Vec<u8> = a.iter().zip(b).map(|(a, b)| a.wrapping_add(*b)).collect();
    let [rq_a, rq_b, rq_sum] = [a, b, &sum].map(|unit| ring::rq_unit(&unit[..128]));
    assert_eq!(ring::rq_multiply(&rq_a, &rq_b), rq_sum);
    assert_eq!(ring::interpolate(&ring::values(&rq_sum)), rq_sum);
    let [r2_a, r2_b, r2_sum] = [a, b, &sum].map(|unit| ring::r2_unit(&unit[128..]));
    assert_eq!(ring::r2_multiply(r2_a, r2_b), r2_sum);
}
