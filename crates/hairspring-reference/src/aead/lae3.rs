//! LAE3: two Feistel rounds for each pair of blocks. The masks are a parameter, so that a test can
//! show why they differ from the paper's (section 9).

use super::block::{Block, Spr, cut, cut_message, join, tag_bytes};
use super::field::{GF127, X};
use super::{Call, Direction};
use crate::bits;

/// What multiplies `δ` in `G(i, j, ·)`.
pub type Mask = fn(i: usize, j: usize) -> u128;

/// The specification's masks: `x^(8i+j)`.
pub fn mask(i: usize, j: usize) -> u128 {
    GF127.power(X, 8 * i + j)
}

/// The ciphertext or the message, and the tag that belongs to it.
pub fn run(call: Call, mask: Mask) -> (Vec<u8>, [u8; 16]) {
    let spr = Spr::new(call.key);
    let delta = spr.f(bits::above_counter(call.nonce) >> 1);
    let g = |i, j, x| spr.f(GF127.multiply(mask(i, j), delta) ^ x);

    let input = cut_message(call.input);
    let t = input.len().div_ceil(2) - 1;
    let mut output = Vec::new();
    let mut sigma = 0;
    for i in 0..t {
        let (first, second) = (input[2 * i].value, input[2 * i + 1].value);
        match call.direction {
            Direction::Seal => {
                let c1 = g(i, 0, first) ^ second;
                let c2 = g(i, 1, c1) ^ first;
                sigma ^= second;
                output.extend([c1, c2].map(Block::full));
            }
            Direction::Open => {
                let m1 = g(i, 1, first) ^ second;
                let m2 = g(i, 0, m1) ^ first;
                sigma ^= m2;
                output.extend([m1, m2].map(Block::full));
            }
        }
    }
    match (&input[2 * t..], call.direction) {
        (&[m1, m2], Direction::Seal) => {
            let z = g(t, 0, m1.value);
            let c2 = m2.xor_msb(z);
            let c1 = m1.xor_msb(g(t, 1, c2.pad()));
            sigma ^= z ^ c2.pad();
            output.extend([c1, c2]);
        }
        (&[c1, c2], Direction::Open) => {
            let m1 = c1.xor_msb(g(t, 1, c2.pad()));
            let z = g(t, 0, m1.value);
            sigma ^= z ^ c2.pad();
            output.extend([m1, c2.xor_msb(z)]);
        }
        (alone, direction) => {
            let masked = alone[0].xor_msb(g(t, 0, 0));
            let (message, _) = direction.message_and_ciphertext(alone[0], masked);
            sigma ^= message.pad();
            output.push(masked);
        }
    }

    let even = input.len().is_multiple_of(2);
    let full = input[input.len() - 1].is_full();
    let mut tag = g(t, 2 + 2 * usize::from(even) + usize::from(full), sigma);
    for (i, block) in cut(call.associated).into_iter().enumerate() {
        tag ^= g(i, if block.is_full() { 6 } else { 7 }, block.pad());
    }
    (join(&output), tag_bytes(tag))
}
