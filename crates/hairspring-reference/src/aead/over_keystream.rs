//! `lae-rs` and `lae-mlwr`: a keystream, and POLYVAL of the ciphertext (section 7).

use super::field::GF128;
use super::{Call, padded_blocks, xor};
use crate::bits;

/// `x^-128`, as RFC 8452 gives it.
const INVERSE_OF_X_128: u128 = 1 << 127 | 1 << 124 | 1 << 121 | 1 << 114 | 1;

pub(super) fn run(call: Call, keystream: &str) -> (Vec<u8>, [u8; 16]) {
    let len = 32 + call.input.len();
    let s = crate::keystream(keystream, call.key, call.nonce, 0, len);
    assert_eq!(s.len(), len, "the keystream ends before the message");
    let little_endian = |bytes| bits::integer_of_bytes(bytes).swap_bytes();
    let (h, p) = (little_endian(&s[..16]), little_endian(&s[16..32]));

    let output = xor(call.input, &s[32..]);
    let (_, ciphertext) = call.direction.message_and_ciphertext(call.input, &output);

    let dot = |a, b| GF128.multiply(GF128.multiply(a, b), INVERSE_OF_X_128);
    let lengths = (8 * call.associated.len() as u128) | (8 * ciphertext.len() as u128) << 64;
    let polyval = padded_blocks(call.associated)
        .chain(padded_blocks(ciphertext))
        .map(u128::from_le_bytes)
        .chain([lengths])
        .fold(0, |sum, block| dot(sum ^ block, h));
    (output, (p ^ polyval).to_le_bytes())
}
