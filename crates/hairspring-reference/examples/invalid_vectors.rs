//! Prints `vectors/aead-invalid.jsonl`: for each AEAD, inputs that must not open.
//!
//! ```text
//! cargo run -p hairspring-reference --example invalid_vectors > vectors/aead-invalid.jsonl
//! ```

use hairspring_reference::names::AEADS;
use hairspring_reference::vectors::pattern;
use hairspring_reference::{expand, expand_key, seal};

/// The arguments of one attempt to open.
#[derive(Clone)]
struct Attempt {
    algorithm: &'static str,
    key: Vec<u8>,
    nonce: Vec<u8>,
    associated: Vec<u8>,
    ciphertext: Vec<u8>,
    tag: Vec<u8>,
    tag_length: usize,
}

impl Attempt {
    /// An attempt that would succeed.
    fn valid(algorithm: &'static str, associated: &[u8], message: &[u8]) -> Self {
        let key = expand("invalid-vectors/key", algorithm.as_bytes(), 32);
        let nonce = expand("invalid-vectors/nonce", message, 12);
        let expanded = expand_key(algorithm, &key);
        let mut ciphertext = seal(algorithm, &expanded, &nonce, associated, message);
        let tag = ciphertext.split_off(message.len());
        let associated = associated.to_vec();
        Self {
            algorithm,
            key,
            nonce,
            associated,
            ciphertext,
            tag,
            tag_length: 16,
        }
    }

    /// Prints the attempt as `change` leaves it.
    fn spoil(&self, why: &str, change: impl FnOnce(&mut Self)) {
        let mut spoilt = self.clone();
        change(&mut spoilt);
        println!(
            r#"{{"algorithm": "{}", "why": "{why}", "key": "{}", "nonce": "{}", "associated": "{}", "tag_length": {}, "sealed": "{}"}}"#,
            spoilt.algorithm,
            hex::encode(spoilt.key),
            hex::encode(spoilt.nonce),
            hex::encode(spoilt.associated),
            spoilt.tag_length,
            hex::encode([spoilt.ciphertext, spoilt.tag].concat()),
        );
    }
}

fn changed_fields(algorithm: &'static str) {
    let valid = Attempt::valid(algorithm, &pattern(20), &pattern(40));
    valid.spoil("the tag's first bit is flipped", |a| a.tag[0] ^= 0x80);
    valid.spoil("the tag's 127th bit is flipped", |a| a.tag[15] ^= 2);
    valid.spoil("the tag is all zero", |a| a.tag.fill(0));
    valid.spoil("the key's last bit is flipped", |a| a.key[31] ^= 1);
    valid.spoil("the nonce's first bit is flipped", |a| a.nonce[0] ^= 0x80);
    valid.spoil("the nonce's last bit is flipped", |a| a.nonce[11] ^= 1);
    valid.spoil("the ciphertext's first bit is flipped", |a| {
        a.ciphertext[0] ^= 0x80
    });
    valid.spoil("the ciphertext's last bit is flipped", |a| {
        a.ciphertext[39] ^= 1
    });
    valid.spoil("the associated data's first bit is flipped", |a| {
        a.associated[0] ^= 0x80
    });
    valid.spoil("the associated data's last bit is flipped", |a| {
        a.associated[19] ^= 1
    });
    valid.spoil("the associated data is missing", |a| a.associated.clear());
    valid.spoil("the associated data has a zero byte added", |a| {
        a.associated.push(0)
    });
    valid.spoil("the ciphertext has a zero byte added", |a| {
        a.ciphertext.push(0)
    });
    valid.spoil("the ciphertext has lost its last byte", |a| {
        a.ciphertext.truncate(39)
    });
    valid.spoil(
        "the ciphertext's first byte has moved to the associated data",
        |a| {
            a.associated.push(a.ciphertext.remove(0));
        },
    );
    valid.spoil("the tag is cut to 12 bytes, under a key for 16", |a| {
        a.tag.truncate(12)
    });

    if matches!(algorithm, "lae-rs" | "lae-mlwr") {
        valid.spoil("the tag's last bit is flipped", |a| a.tag[15] ^= 1);
        return;
    }
    valid.spoil("the bit after the 127-bit tag is set", |a| a.tag[15] |= 1);
    valid.spoil("a 12-byte tag's last bit is flipped", |a| {
        a.tag_length = 12;
        a.tag.truncate(12);
        a.tag[11] ^= 1;
    });
    valid.spoil("the tag has 16 bytes, under a key for 12", |a| {
        a.tag_length = 12
    });
}

fn changed_lengths(algorithm: &'static str) {
    let empty = Attempt::valid(algorithm, &[], &[]);
    empty.spoil("the empty message's tag is changed", |a| a.tag[7] ^= 1);
    empty.spoil(
        "the empty message has a zero byte of associated data",
        |a| a.associated.push(0),
    );
    empty.spoil("the input is shorter than a tag", |a| a.tag.truncate(15));
    empty.spoil("the input is empty", |a| a.tag.clear());

    // Without padding or a length, a checksum would not notice that zeros are gone.
    let zeros = Attempt::valid(algorithm, &[], &[0; 40]);
    zeros.spoil("the message has lost a trailing zero byte", |a| {
        a.ciphertext.truncate(39)
    });

    // 127 bytes are eight whole 127-bit blocks, and 128 are eight whole 128-bit blocks.
    let long = Attempt::valid(algorithm, &[], &pattern(254));
    long.spoil("the ciphertext is cut after 127 bytes", |a| {
        a.ciphertext.truncate(127)
    });
    long.spoil("the ciphertext is cut after 128 bytes", |a| {
        a.ciphertext.truncate(128)
    });
    long.spoil("the ciphertext's halves are swapped", |a| {
        a.ciphertext.rotate_left(127)
    });
}

fn main() {
    for algorithm in AEADS {
        changed_fields(algorithm);
        changed_lengths(algorithm);
    }
}
