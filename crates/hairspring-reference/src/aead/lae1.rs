//! LAE1: counter mode, and a CBC-MAC of the message.

use super::block::{Spr, cut, cut_message, tag_bytes};
use super::field::{GF127, X};
use super::{Call, SPRING_KEY};
use crate::bits;

pub(super) fn run(call: Call) -> (Vec<u8>, [u8; 16]) {
    let k1 = Spr::new(&call.key[..SPRING_KEY]);
    let k2 = Spr::new(&call.key[SPRING_KEY..2 * SPRING_KEY]);
    let k3 = bits::integer_of_bytes(&call.key[2 * SPRING_KEY..]) >> 1;

    let output = k1.counter_mode(call.nonce, call.input);
    let (message, _) = call.direction.message_and_ciphertext(call.input, &output);
    let message = cut_message(message);
    let (last, others) = message.split_last().expect("a message has a block");

    let mut y = k2.f((bits::above_counter(call.nonce) >> 1) + call.associated.len() as u128);
    for block in cut(call.associated).iter().chain(others) {
        y = k2.f(y ^ block.value);
    }
    let w = match last.is_full() {
        true => GF127.multiply(X, k3),
        false => k3,
    };
    (output, tag_bytes(k2.f(y ^ last.pad() ^ w)))
}
