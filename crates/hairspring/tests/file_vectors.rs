//! The file format's known answers, and files from its first release, on every back end.
#![cfg(feature = "std")]

use std::io::{Read, Write};
use std::num::NonZeroUsize;

use hairspring::Backend;
use hairspring::file::{CHUNK_LEN, Decryptor, Key, Passphrase, Secret, hazmat};
use hairspring_reference::vectors::{Case, cases, pattern};

/// One test, since the choice of back end is the whole process's.
#[test]
fn every_backend_writes_and_reads_the_known_files() {
    let backends: Vec<Backend> = match std::env::var("HAIRSPRING_BACKEND") {
        Ok(name) if !name.is_empty() => vec![name.parse().unwrap()],
        _ => Backend::available().collect(),
    };
    for backend in backends {
        backend.select().unwrap();
        for case in cases("file") {
            if case.has("passphrase") {
                check(
                    &case,
                    (&Passphrase::new(case.text("passphrase")).unwrap()).into(),
                    backend,
                );
                continue;
            }
            let key = Key::read(case.text("key_line").as_bytes()).unwrap();
            assert_eq!(key.as_bytes()[..], case.bytes("key"));
            assert_eq!(*key.to_line(), case.text("key_line"));
            check(&case, (&key).into(), backend);
        }
        version_1_samples_open(backend);
    }
}

fn check(case: &Case, secret: Secret<'_>, backend: Backend) {
    let message = pattern(case.number("message_length"));
    let (scheme, salt) = (
        case.algorithm().parse().unwrap(),
        case.bytes("salt").try_into().unwrap(),
    );
    let start = || hazmat::encryptor_with_salt(Vec::new(), secret, scheme, &salt).unwrap();

    let mut encryptor = start();
    encryptor.write_all(&message).unwrap();
    let file = encryptor.finish().unwrap();
    case.assert_output(&file, backend);
    assert!(open(&file, secret) == message, "{case}, {backend}");

    if message.len() > CHUNK_LEN {
        let threads = NonZeroUsize::new(2).unwrap();
        case.assert_output(
            &start().finish_from(&message[..], threads).unwrap(),
            backend,
        );
    }
}

fn open<'a>(file: &[u8], secret: impl Into<Secret<'a>>) -> Vec<u8> {
    let mut plaintext = Vec::new();
    Decryptor::new(file, secret)
        .unwrap()
        .read_to_end(&mut plaintext)
        .unwrap();
    plaintext
}

/// Users have files like these. They must open for ever, so never regenerate them.
fn version_1_samples_open(backend: Backend) {
    const TEXT: &[u8] = b"A Hairspring file, format version 1.\n";
    let key = Key::read(&include_bytes!("file_samples/v1.key")[..]).unwrap();
    let samples: [&[u8]; 5] = [
        include_bytes!("file_samples/v1-lae1.hs"),
        include_bytes!("file_samples/v1-lae2.hs"),
        include_bytes!("file_samples/v1-lae3.hs"),
        include_bytes!("file_samples/v1-lae-rs.hs"),
        include_bytes!("file_samples/v1-lae-mlwr.hs"),
    ];
    for sample in samples {
        assert_eq!(open(sample, &key), TEXT, "{backend}");
    }
    let two_chunks = open(include_bytes!("file_samples/v1-two-chunks.hs"), &key);
    assert!(two_chunks == pattern(CHUNK_LEN + 100), "{backend}");
    let passphrase = Passphrase::new("caf\u{e9} au lait").unwrap();
    assert_eq!(
        open(include_bytes!("file_samples/v1-passphrase.hs"), &passphrase),
        TEXT,
        "{backend}"
    );
}
