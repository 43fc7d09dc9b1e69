//! Why LAE3's masks differ from the paper's (section 9 of the specification).
//!
//! As printed, pair `i` is masked with `L_i = x^(i+2)·δ`, and the tag of an odd number of blocks,
//! the last of them short, is `F(3·L_t + Σ)`. Modulo `x^127 + x^126 + 1`, `3·x^126 = 1`, so at
//! `t = 126` the tag is `F(L_0 + Σ)`. Every ciphertext gives away `F(L_0 + M[1]) = C[1] + M[2]`.
//! That is therefore the tag of any such message whose checksum `Σ` equals `M[1]`.

use hairspring::{Error, hazmat};
use hairspring_reference::aead::block::{Block, cut, join, tag_bytes};
use hairspring_reference::aead::field::{GF127, X};
use hairspring_reference::aead::{Call, Direction, lae3};

use crate::support::{Random, on_each_backend};

/// 252 full blocks and one of 4 bits, so that `t = 126`.
const MESSAGE_LEN: usize = 4001;

/// The masks of the paper's Scheme 3, as multiples of `δ`.
fn printed_mask(i: usize, j: usize) -> u128 {
    let l = GF127.power(X, i + 2);
    let times_3 = |a| GF127.multiply(0b11, a);
    match j {
        0 => l,
        1 => l ^ 1,
        2 => times_3(l),
        3 => times_3(l) ^ 1,
        4 => times_3(l ^ 1),
        5 => times_3(l ^ 1) ^ 1,
        _ => unreachable!("the paper has no associated data"),
    }
}

/// From the encryption of one chosen message, a ciphertext and tag that were never given out.
fn forge(random: &mut Random, encrypt: impl Fn(&[u8]) -> Vec<u8>) -> (Vec<u8>, [u8; 16]) {
    let mut message = cut(&random.bytes(MESSAGE_LEN));
    let flip = 1 << 126;
    let evens = message.iter().skip(1).step_by(2);
    let checksum = evens.fold(message[252].pad(), |sum, block| sum ^ block.value);
    // `M[1]` is no part of the checksum, so it can be the checksum of the forged message.
    message[0] = Block::full(checksum ^ flip);

    let mut ciphertext = cut(&encrypt(&join(&message)));
    let tag = ciphertext[0].value ^ message[1].value;
    ciphertext[252].value ^= flip;
    (join(&ciphertext), tag_bytes(tag))
}

#[test]
fn the_masks_as_printed_allow_a_forgery() {
    let mut random = Random::new("printed masks");
    for _ in 0..3 {
        let (key, nonce) = (random.expanded_key("lae3"), random.bytes(12));
        let printed = |direction, input: &[u8]| {
            let call = Call {
                direction,
                key: &key,
                nonce: &nonce,
                associated: &[],
                input,
            };
            lae3::run(call, printed_mask)
        };
        let (ciphertext, tag) = forge(&mut random, |message| printed(Direction::Seal, message).0);
        let (_, accepted_tag) = printed(Direction::Open, &ciphertext);
        assert_eq!(tag, accepted_tag);
    }
}

#[test]
fn our_masks_do_not() {
    let mut random = Random::new("our masks");
    let (key, nonce) = (random.expanded_key("lae3"), random.bytes(12));
    for (backend, aead) in on_each_backend(|| hazmat::aead("lae3", &key, 16).unwrap()) {
        let encrypt =
            |message: &[u8]| aead.seal(&nonce, &[], message).unwrap()[..MESSAGE_LEN].to_vec();
        let (ciphertext, tag) = forge(&mut random, encrypt);
        let opened = aead.open(&nonce, &[], &[&ciphertext[..], &tag].concat());
        assert_eq!(opened, Err(Error::InvalidTag), "{backend}");
    }
}
