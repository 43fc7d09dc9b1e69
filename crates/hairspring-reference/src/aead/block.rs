//! What LAE1, LAE2 and LAE3 share: 127-bit blocks, and SPRING on them.

use crate::bits::{self, gray};
use crate::spring::{Rounding, Spring, Variant};

/// A string of at most 127 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The string, padded on the right with zeros to 127 bits.
    pub value: u128,
    /// Its length in bits.
    pub len: usize,
}

impl Block {
    /// A block of all 127 bits.
    pub fn full(value: u128) -> Self {
        Self { value, len: 127 }
    }

    /// Whether it has all 127 bits.
    pub fn is_full(self) -> bool {
        self.len == 127
    }

    /// `pad(X)`.
    pub fn pad(self) -> u128 {
        match self.is_full() {
            true => self.value,
            false => self.value | 1 << (126 - self.len),
        }
    }

    /// `X XOR msb(mask)`, for a 127-bit mask.
    pub fn xor_msb(self, mask: u128) -> Self {
        let unused = 127 - self.len;
        let value = self.value ^ (mask >> unused << unused);
        Self { value, ..self }
    }
}

/// The bytes in 127-bit blocks; none if there are no bytes.
pub fn cut(bytes: &[u8]) -> Vec<Block> {
    let block = |bits: &[bool]| Block {
        value: bits::integer(bits) << (127 - bits.len()),
        len: bits.len(),
    };
    bits::unpack(bytes).chunks(127).map(block).collect()
}

/// The same, except that an empty message is one empty block.
pub fn cut_message(bytes: &[u8]) -> Vec<Block> {
    match bytes {
        [] => vec![Block { value: 0, len: 0 }],
        _ => cut(bytes),
    }
}

/// The bytes of the blocks, joined.
pub fn join(blocks: &[Block]) -> Vec<u8> {
    let bits = |block: &Block| bits::of_integer(block.value, 127).take(block.len);
    bits::pack(&blocks.iter().flat_map(bits).collect::<Vec<_>>())
}

/// A 127-bit tag as it is sent.
pub fn tag_bytes(tag: u128) -> [u8; 16] {
    (tag << 1).to_be_bytes()
}

/// `spring-crt-128` under one expanded key.
pub(super) struct Spr<'a>(Spring<'a>);

impl<'a> Spr<'a> {
    pub fn new(key: &'a [u8]) -> Self {
        let rounding = Rounding::Crt;
        Self(Spring::new(Variant { k: 128, rounding }, key))
    }

    /// `F_K(X)`.
    pub fn f(&self, x: u128) -> u128 {
        bits::integer(&self.0.output(x << 1))
    }

    /// `SPR_K(N ‖ gray(i))`.
    pub fn at_counter(&self, nonce: &[u8], i: u128) -> u128 {
        bits::integer(&self.0.output(bits::above_counter(nonce) + gray(i)))
    }

    /// `C[i] = M[i] XOR msb(SPR_K(N ‖ gray(i)))`, for `i` from 1.
    pub fn counter_mode(&self, nonce: &[u8], input: &[u8]) -> Vec<u8> {
        let blocks = cut(input).into_iter().zip(1..);
        let masked = blocks.map(|(block, i)| block.xor_msb(self.at_counter(nonce, i)));
        join(&masked.collect::<Vec<_>>())
    }
}
