//! The typed interfaces, through the RustCrypto traits alone.

use hairspring::aead::consts::{U12, U15};
use hairspring::aead::{Aead, AeadInOut, KeyInit, Nonce, Payload};
use hairspring::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use hairspring::rand_core::{CryptoRng, Rng, SeedableRng};
use hairspring::{
    GgmLwr, GgmMlwr, Keystream, Lae1, Lae2, Lae3, LaeMlwr, LaeRs, SpringBch64, SpringBch128,
    SpringCrt64, SpringCrt128, SpringRng, SpringRs64, SpringRs128,
};
use hairspring_reference::{self as reference, vectors::pattern};

use crate::support::{Random, assert_same, on_each_backend, xor};

const KEY: [u8; 32] = [3; 32];
const NONCE: [u8; 12] = [4; 12];

fn check_aead<A: KeyInit + AeadInOut>(name: &str, tag_len: usize) {
    let message = pattern(100);
    let mut expected = reference::seal(
        name,
        &reference::expand_key(name, &KEY),
        &NONCE,
        b"ad",
        &message,
    );
    expected.truncate(100 + tag_len);
    let nonce = Nonce::<A>::try_from(&NONCE[..]).unwrap();
    let payload = |msg| Payload { msg, aad: b"ad" };
    assert!(A::new_from_slice(&KEY[1..]).is_err());
    for (backend, aead) in on_each_backend(|| A::new_from_slice(&KEY).unwrap()) {
        let label = format!("{name}, {backend}");
        assert_same(
            &aead.encrypt(&nonce, payload(&message)).unwrap(),
            &expected,
            &label,
        );
        assert_same(
            &aead.decrypt(&nonce, payload(&expected)).unwrap(),
            &message,
            &label,
        );
        assert!(
            aead.decrypt(&nonce, payload(&expected[1..])).is_err(),
            "{label}"
        );
        assert!(
            aead.decrypt(&nonce, payload(&expected[..tag_len - 1]))
                .is_err(),
            "{label}"
        );

        let mut buffer = message.clone();
        aead.encrypt_in_place(&nonce, b"ad", &mut buffer).unwrap();
        assert_same(&buffer, &expected, &label);
        assert!(
            aead.decrypt_in_place(&nonce, b"other", &mut buffer)
                .is_err(),
            "{label}"
        );
        assert_ne!(buffer[..16], message[..16], "{label}");
    }
}

#[test]
fn aeads() {
    check_aead::<Lae1>("lae1", 16);
    check_aead::<Lae2>("lae2", 16);
    check_aead::<Lae3>("lae3", 16);
    check_aead::<Lae1<U12>>("lae1", 12);
    check_aead::<Lae2<U12>>("lae2", 12);
    check_aead::<Lae3<U15>>("lae3", 15);
    check_aead::<LaeRs>("lae-rs", 16);
    check_aead::<LaeMlwr>("lae-mlwr", 16);
}

fn with_nonce<C: KeyIvInit>() -> C {
    C::new_from_slices(&KEY, &NONCE).unwrap()
}

fn without_nonce<C: KeyInit>() -> C {
    C::new_from_slice(&KEY).unwrap()
}

fn expected_stream(name: &str, len: usize) -> Vec<u8> {
    let nonce: &[u8] = if name.contains("-64") { &[] } else { &NONCE };
    reference::keystream(name, &reference::expand_key(name, &KEY), nonce, 0, len)
}

/// Reads 3000 bytes in each of the trait's three ways, and returns the ciphers and those bytes.
fn check_cipher<C: StreamCipher>(name: &str, make: fn() -> C) -> (Vec<C>, Vec<u8>) {
    let (expected, data) = (expected_stream(name, 3000), pattern(1000));
    let check = |(backend, mut cipher): (_, C)| {
        let (mut in_place, mut apart, mut written) = (data.clone(), [0xa5; 1000], [0xa5; 1000]);
        cipher.apply_keystream(&mut in_place);
        cipher.apply_keystream_b2b(&data, &mut apart);
        cipher.write_keystream(&mut written);
        let found = [xor(&in_place, &data), xor(&apart, &data), written.to_vec()].concat();
        assert_same(&found, &expected, format_args!("{name}, {backend}"));
        cipher
    };
    (
        on_each_backend(make).into_iter().map(check).collect(),
        expected,
    )
}

/// `end` is the keystream's length in bytes.
fn check_seekable<C: StreamCipher + StreamCipherSeek>(name: &str, make: fn() -> C, end: u128) {
    let (ciphers, expected) = check_cipher(name, make);
    for mut cipher in ciphers {
        assert_eq!(cipher.current_pos::<u64>(), 3000, "{name}");
        cipher.seek(1234u32);
        let mut buffer = [0; 50];
        cipher.apply_keystream(&mut buffer);
        assert_same(&buffer, &expected[1234..1284], name);
        assert_eq!(cipher.current_pos::<usize>(), 1284, "{name}");

        assert!(cipher.try_seek(end + 1).is_err(), "{name}");
        cipher.seek(end - 49);
        assert!(cipher.try_current_pos::<u32>().is_err(), "{name}");
        assert!(
            cipher.check_remaining(49).is_ok() && cipher.check_remaining(50).is_err(),
            "{name}"
        );
        assert!(cipher.try_apply_keystream(&mut buffer).is_err(), "{name}");
        assert_same(&buffer, &expected[1234..1284], name);
        cipher.apply_keystream(&mut buffer[1..]);
        assert_eq!(cipher.current_pos::<u128>(), end, "{name}");
    }
}

#[test]
fn seekable_ciphers() {
    check_seekable::<SpringBch64>("spring-bch-64", without_nonce, 8 << 64);
    check_seekable::<SpringBch128>("spring-bch-128", with_nonce, 8 << 32);
    check_seekable::<SpringCrt64>("spring-crt-64", without_nonce, 127 << 61);
    check_seekable::<SpringCrt128>("spring-crt-128", with_nonce, 127 << 29);
    check_seekable::<GgmMlwr>("ggm-mlwr", with_nonce, 6144 << 32);
    check_seekable::<GgmLwr>("ggm-lwr", with_nonce, 3220 << 32);
    let by_name = || Keystream::new("spring-crt-128", &KEY, &NONCE).unwrap();
    check_seekable("spring-crt-128", by_name, 127 << 29);
}

#[test]
fn rs_ciphers() {
    check_cipher::<SpringRs128>("spring-rs-128-p16-d16", with_nonce);
    check_cipher::<SpringRs128<8, 1>>("spring-rs-128-p8-d1", with_nonce);
    check_cipher::<SpringRs64<16, 16>>("spring-rs-64-p16-d16", without_nonce);
    check_cipher::<SpringRs64<2, 8>>("spring-rs-64-p2-d8", without_nonce);
    let by_name = || Keystream::new("spring-rs-128-p4-d16", &KEY, &NONCE).unwrap();
    let (streams, _) = check_cipher("spring-rs-128-p4-d16", by_name);
    for mut stream in streams {
        assert!(stream.try_seek(5u32).is_err());
    }
}

#[test]
fn the_generator_is_its_keystream_with_nothing_skipped() {
    fn cryptographic<R: CryptoRng>(rng: R) -> R {
        rng
    }
    let expected = expected_stream("spring-rs-64-p16-d16", 40_000);
    for (backend, mut rng) in on_each_backend(|| cryptographic(SpringRng::from_seed(KEY))) {
        let mut random = Random::new("generator");
        let mut found = Vec::new();
        while found.len() < 30_000 {
            match random.below(8) {
                0..3 => found.extend(rng.next_u32().to_le_bytes()),
                3..7 => found.extend(rng.next_u64().to_le_bytes()),
                _ => {
                    let mut bytes = vec![0xa5; random.length(12)];
                    rng.fill_bytes(&mut bytes);
                    found.extend(bytes);
                }
            }
        }
        assert_same(&found, &expected[..found.len()], backend);
    }
}
