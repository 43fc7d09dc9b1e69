//! Encrypted files under a key that is already in memory.

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

use hairspring::file::{CHUNK_LEN, Decryptor, Encryptor, Error, HEADER_LEN, Key, Scheme};
use hairspring_evidence::memcheck;

use crate::{Outcome, expect_plaintext, expect_secret, secret, secret_array};

pub fn check() -> Outcome {
    let key = Key::from_bytes(&secret_array());
    let other = Key::from_bytes(&key.as_bytes().map(|byte| !byte));
    for scheme in Scheme::all() {
        let len = if scheme == Scheme::LaeRs {
            CHUNK_LEN + 100
        } else {
            100
        };
        let mut encryptor = Encryptor::new(Vec::new(), &key, scheme)?;
        encryptor.write_all(&secret(len))?;
        let mut file = encryptor.finish()?;
        expect_secret(&file[HEADER_LEN - 32..])?;
        memcheck::make_public(&mut file);

        let mut plaintext = Vec::new();
        Decryptor::new(&file[..], &key)?.read_to_end(&mut plaintext)?;
        expect_plaintext(plaintext)?;
        let refusal = Decryptor::new(&file[..], &other);
        assert!(matches!(refusal, Err(Error::WrongSecret { .. })));

        file[HEADER_LEN] ^= 1;
        let mut faults = 0;
        Decryptor::new(&file[..], &key)?.salvage(io::sink(), NonZeroUsize::MIN, |_| faults += 1)?;
        assert_eq!(faults, 1);
    }
    Ok(())
}
