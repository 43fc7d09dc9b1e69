//! Key files and passphrases, as people save and mistype them.
#![cfg(feature = "std")]

use std::io;

use bech32::{Bech32, Bech32m, ByteIterExt, Fe32, Fe32IterExt, Hrp};
use hairspring::file::{Decryptor, Encryptor, Error, Key, Passphrase, Scheme, SecretFault};
use hairspring_reference::file as reference;

const BYTES: [u8; 32] = *b"thirty-two bytes of key material";

fn line() -> String {
    reference::key_line(&BYTES)
}

/// The text in every encoding that is accepted.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut all: Vec<Vec<u8>> = vec![
        marked
            .chars()
            .flat_map(|c| u32::from(c).to_le_bytes())
            .collect(),
        marked
            .chars()
            .flat_map(|c| u32::from(c).to_be_bytes())
            .collect(),
    ];
    for text in [text, &marked] {
        all.push(text.into());
        all.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        all.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    all
}

#[track_caller]
fn fault<T: std::fmt::Debug>(result: Result<T, Error>) -> SecretFault {
    match result {
        Err(Error::Secret(fault)) => fault,
        other => panic!("expected a fault in the secret, got {other:?}"),
    }
}

fn key_fault(text: impl AsRef<[u8]>) -> SecretFault {
    fault(Key::read(text.as_ref()))
}

#[test]
fn a_key_file_may_be_saved_in_any_usual_way() {
    let (upper, lower) = (line(), line().to_lowercase());
    for ending in ["\n", "\r\n", "\r"] {
        for text in [
            upper.clone(),
            format!("{lower}\n"),
            format!("# cl\u{e9} de sauvegarde\n\n \t{upper}\u{a0} \n  # end"),
            format!("{upper}\n\u{feff}{lower}\n\u{1a}"),
        ] {
            for file in encodings(&text.replace('\n', ending)) {
                assert_eq!(Key::read(&file[..]).unwrap().as_bytes(), &BYTES);
            }
        }
    }
    let latin_1_comment = [b"# cl\xe9\n", upper.as_bytes()].concat();
    assert_eq!(Key::read(&latin_1_comment[..]).unwrap().as_bytes(), &BYTES);
}

#[test]
fn every_single_typing_mistake_is_called_one() {
    let line = line();
    for at in 0..line.len() {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let right = line.as_bytes()[at] as char;
        for wrong in ('0'..='9')
            .chain('A'..='Z')
            .chain(['-', '_', '\u{c9}'])
            .filter(|&c| c != right)
        {
            assert_eq!(
                key_fault(format!("{before}{wrong}{after}")),
                SecretFault::BadChecksum(1)
            );
        }
        assert_eq!(
            key_fault(format!("{before}{after}")),
            SecretFault::BadChecksum(1)
        );
        assert_eq!(
            key_fault(format!("{before}{right}{right}{after}")),
            SecretFault::BadChecksum(1)
        );
        if right.is_alphabetic() {
            let lower = right.to_ascii_lowercase();
            assert_eq!(
                key_fault(format!("#\r\n{before}{lower}{after}")),
                SecretFault::MixedCase(2)
            );
        }
    }
}

#[test]
fn other_encodings_of_a_key_are_refused() {
    let prefix = Hrp::parse("hairspring-key-").unwrap();
    let mut groups: Vec<Fe32> = BYTES.into_iter().bytes_to_fes().collect();
    groups[51] += Fe32::P;
    let padded: String = groups
        .into_iter()
        .with_checksum::<Bech32m>(&prefix)
        .chars()
        .collect();
    assert_eq!(key_fault(padded), SecretFault::BadPadding(1));

    for line in [
        bech32::encode::<Bech32>(prefix, &BYTES),
        bech32::encode::<Bech32m>(prefix, &BYTES[..31]),
        bech32::encode::<Bech32m>(prefix, &[0; 33]),
        bech32::encode::<Bech32m>(Hrp::parse("hairspring-kex-").unwrap(), &BYTES),
    ] {
        assert_eq!(key_fault(line.unwrap()), SecretFault::BadChecksum(1));
    }
}

#[test]
fn a_key_file_has_exactly_one_key() {
    for text in [
        "",
        "\n",
        "# a comment\n",
        "hairspring is a spring\n",
        &format!("#{}", line()),
    ] {
        assert_eq!(key_fault(text), SecretFault::NoKey);
    }
    let other = reference::key_line(&[1; 32]);
    assert_eq!(
        key_fault(format!("{}\n{other}\n", line())),
        SecretFault::SeveralKeys
    );
    assert_eq!(
        key_fault(format!("{}\nmy key\n", line())),
        SecretFault::StrayLine(2)
    );
}

#[test]
fn data_files_and_endless_files_are_not_secrets() {
    let key = Key::from_bytes(&BYTES);
    let encrypted = Encryptor::new(Vec::new(), &key, Scheme::Lae2)
        .unwrap()
        .finish()
        .unwrap();
    assert_eq!(key_fault(&encrypted), SecretFault::IsEncryptedFile);
    assert_eq!(
        fault(Passphrase::read(&encrypted[..])),
        SecretFault::IsEncryptedFile
    );
    assert_eq!(fault(Key::read(io::repeat(b'\n'))), SecretFault::TooLarge);
    assert_eq!(
        fault(Passphrase::read(io::repeat(b'a'))),
        SecretFault::TooLarge
    );
    let commented = format!("# my key\n{}\n", line());
    assert_eq!(
        fault(Passphrase::read(commented.as_bytes())),
        SecretFault::IsKeyFile
    );
}

#[test]
fn a_passphrase_file_gives_its_first_line_with_its_spaces() {
    let lines = [
        " two  words\t",
        "hairspring",
        "# not a comment",
        "cafe\u{301}",
        &line(),
    ];
    for line in lines {
        for ending in ["", "\n", "\r\n", "\r", "\nsecond line\n"] {
            for file in encodings(&format!("{line}{ending}")) {
                assert_eq!(
                    Passphrase::read(&file[..]).unwrap(),
                    Passphrase::new(line).unwrap()
                );
            }
        }
    }
    let cyrillic = "\u{43f}\u{430}\u{440}\u{43e}\u{43b}\u{44c}";
    for file in encodings(&format!("{cyrillic}\r\n")) {
        assert_eq!(
            Passphrase::read(&file[..]).unwrap(),
            Passphrase::new(cyrillic).unwrap()
        );
    }
    assert_eq!(
        Passphrase::new("cafe\u{301}").unwrap(),
        Passphrase::new("caf\u{e9}").unwrap()
    );
    assert_ne!(
        Passphrase::new("word ").unwrap(),
        Passphrase::new("word").unwrap()
    );
}

#[test]
fn empty_and_undecodable_passphrases_are_refused() {
    assert_eq!(fault(Passphrase::new("")), SecretFault::EmptyPassphrase);
    for file in ["", "\n", "\r\nsecond\r\n"].into_iter().flat_map(encodings) {
        assert_eq!(
            fault(Passphrase::read(&file[..])),
            SecretFault::EmptyPassphrase
        );
    }
    for file in [
        &b"caf\xe9\n"[..],
        b"passwor\0",
        b"\xff\xfea\0b",
        b"\xff\xfe\0\xd8a\0",
    ] {
        assert_eq!(fault(Passphrase::read(file)), SecretFault::NotText);
    }
}

#[test]
fn a_header_may_ask_for_other_argon2_costs() {
    let secret = reference::Secret::Passphrase("words");
    let file = reference::encrypt_with_costs("lae2", secret, [131, 16, 16], &[7; 32], b"text");
    let decryptor = Decryptor::new(&file[..], &Passphrase::new("words").unwrap()).unwrap();
    assert_eq!(io::read_to_string(decryptor).unwrap(), "text");
    let wrong = Decryptor::new(&file[..], &Passphrase::new("Words").unwrap());
    assert!(matches!(
        wrong,
        Err(Error::WrongSecret {
            passphrase: true,
            ..
        })
    ));
    assert!(matches!(
        Decryptor::new(&file[..], &Key::from_bytes(&BYTES)),
        Err(Error::NeedsPassphrase)
    ));
}

#[test]
fn secrets_are_not_printed_and_new_keys_differ() {
    let key = Key::generate().unwrap();
    assert_ne!(key.as_bytes(), Key::generate().unwrap().as_bytes());
    assert_eq!(format!("{key:?}"), "Key { .. }");
    assert_eq!(
        format!("{:?}", Passphrase::new("words").unwrap()),
        "Passphrase { .. }"
    );
}
