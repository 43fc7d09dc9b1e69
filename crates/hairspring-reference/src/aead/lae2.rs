//! LAE2: counter mode, and a polynomial hash of the ciphertext.

use super::block::{Spr, cut, tag_bytes};
use super::field::GF128;
use super::{Call, SPRING_KEY, padded_blocks};
use crate::bits;

pub(super) fn run(call: Call) -> (Vec<u8>, [u8; 16]) {
    let k1 = Spr::new(&call.key[..SPRING_KEY]);
    let k2 = bits::integer_of_bytes(&call.key[SPRING_KEY..]);

    let output = k1.counter_mode(call.nonce, call.input);
    let (_, ciphertext) = call.direction.message_and_ciphertext(call.input, &output);

    let bit_len = |bytes: &[u8]| 8 * bytes.len() as u128;
    let y = padded_blocks(call.associated)
        .map(u128::from_be_bytes)
        .chain(cut(ciphertext).iter().map(|block| block.value << 1))
        .chain([bit_len(call.associated) << 64 | bit_len(ciphertext)])
        .fold(0, |y, b| GF128.multiply(y ^ b, k2));
    (output, tag_bytes(y >> 1 ^ k1.at_counter(call.nonce, 0)))
}
