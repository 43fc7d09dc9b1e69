//! Key lines and encrypted files (section 8).

use argon2::{Algorithm, Argon2, Params, Version};
use bech32::{Bech32m, Hrp};
use unicode_normalization::UnicodeNormalization;

use crate::names::AEADS;

/// The bytes of plaintext in a full chunk.
pub const CHUNK_LEN: usize = 262144;
/// The bytes before the first chunk.
pub const HEADER_LEN: usize = 89;
/// The Argon2id memory in KiB, passes and lanes that writers use.
pub const WRITER_COSTS: [u32; 3] = [65536, 3, 4];

/// What a file is encrypted under.
#[derive(Clone, Copy)]
pub enum Secret<'a> {
    /// The 32 bytes of a key file.
    Key(&'a [u8]),
    /// A passphrase, in any Unicode form.
    Passphrase(&'a str),
}

/// The line that a key file holds.
pub fn key_line(key: &[u8]) -> String {
    assert_eq!(key.len(), 32);
    let prefix = Hrp::parse("hairspring-key-").expect("a valid prefix");
    bech32::encode_upper::<Bech32m>(prefix, key).expect("32 bytes are within Bech32m's limit")
}

/// The scheme's expanded key and the key check, from the header's first 57 bytes; `None` if a
/// reader must refuse those, or they ask for the other kind of secret.
fn derive(start: &[u8], secret: Secret) -> Option<(&'static str, Vec<u8>, Vec<u8>)> {
    if start[..11] != *b"hairspring\x01" {
        return None;
    }
    let scheme = *AEADS.get(usize::from(start[11]).checked_sub(1)?)?;
    let costs = [13, 17, 21].map(|at| crate::bits::integer_of_bytes(&start[at..at + 4]) as u32);
    let master = match (start[12], secret, costs) {
        (0, Secret::Key(key), [0, 0, 0]) => key.to_vec(),
        (1, Secret::Passphrase(passphrase), [..=0x20_0000, ..=16, ..=16]) => {
            let parameters = Params::new(costs[0], costs[1], costs[2], Some(32)).ok()?;
            let normalised: String = passphrase.nfc().collect();
            let mut master = vec![0; 32];
            Argon2::new(Algorithm::Argon2id, Version::V0x13, parameters)
                .hash_password_into(normalised.as_bytes(), &start[25..57], &mut master)
                .ok()?;
            master
        }
        _ => return None,
    };
    let keys = crate::expand("file", &[&master, start].concat(), 64);
    Some((
        scheme,
        crate::expand_key(scheme, &keys[..32]),
        keys[32..].to_vec(),
    ))
}

fn chunk_nonce(i: usize, last: bool) -> Vec<u8> {
    [&(i as u128).to_be_bytes()[5..], &[last.into()]].concat()
}

/// The whole file, as a writer makes it with this 32-byte salt.
pub fn encrypt(scheme: &str, secret: Secret, salt: &[u8], plaintext: &[u8]) -> Vec<u8> {
    encrypt_with_costs(scheme, secret, WRITER_COSTS, salt, plaintext)
}

/// The same with other Argon2id costs, which only a passphrase uses.
pub fn encrypt_with_costs(
    scheme: &str,
    secret: Secret,
    costs: [u32; 3],
    salt: &[u8],
    plaintext: &[u8],
) -> Vec<u8> {
    assert_eq!(salt.len(), 32);
    let number = 1 + AEADS
        .iter()
        .position(|&name| name == scheme)
        .expect("an AEAD's name");
    let (kind, costs) = match secret {
        Secret::Key(_) => (0, [0; 3]),
        Secret::Passphrase(_) => (1, costs),
    };
    let mut file = b"hairspring".to_vec();
    file.extend([1, number as u8, kind]);
    file.extend(costs.into_iter().flat_map(u32::to_be_bytes));
    file.extend(salt);
    let (_, key, check) = derive(&file, secret).expect("costs that a reader accepts");
    file.extend(check);

    let chunks: Vec<&[u8]> = match plaintext {
        [] => vec![&[]],
        _ => plaintext.chunks(CHUNK_LEN).collect(),
    };
    for (i, chunk) in chunks.iter().enumerate() {
        let nonce = chunk_nonce(i, i + 1 == chunks.len());
        file.extend(crate::seal(scheme, &key, &nonce, &[], chunk));
    }
    file
}

/// The plaintext, or `None` if a reader must refuse the file.
pub fn decrypt(secret: Secret, file: &[u8]) -> Option<Vec<u8>> {
    let (header, body) = file.split_at_checked(HEADER_LEN)?;
    let (scheme, key, check) = derive(&header[..57], secret)?;
    if header[57..] != check || body.is_empty() {
        return None;
    }
    let chunks: Vec<&[u8]> = body.chunks(CHUNK_LEN + 16).collect();
    let mut plaintext = Vec::new();
    for (i, sealed) in chunks.iter().enumerate() {
        let nonce = chunk_nonce(i, i + 1 == chunks.len());
        let chunk = crate::open(scheme, &key, &nonce, &[], sealed, 16)?;
        if chunk.is_empty() && i > 0 {
            return None;
        }
        plaintext.extend(chunk);
    }
    Some(plaintext)
}
