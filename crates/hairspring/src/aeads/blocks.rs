//! Byte strings as 127-bit blocks, and the field `GF(2^127)` that they live in.
//!
//! A block sits in the top 127 bits of a `u128`, as SPRING-CRT's output does. That is also the
//! form `X ‖ 0` in which the schemes give it to SPRING as an input.

use core::convert::identity;

use super::Nonce;

/// Eight blocks are this many bytes.
pub(super) const GROUP_LEN: usize = 127;

/// The number of blocks in `len` bytes: none for none.
pub(super) fn count(len: usize) -> usize {
    len / GROUP_LEN * 8 + (len % GROUP_LEN * 8).div_ceil(127)
}

/// The number of bits in the last block of `len` bytes: from 1 to 127, or 0 for no bytes.
pub(super) fn last_bits(len: usize) -> u32 {
    match (len % GROUP_LEN * 8 % 127) as u32 {
        0 if len > 0 => 127,
        bits => bits,
    }
}

/// The first `bits` bits of `block`.
pub(super) fn truncate(block: u128, bits: u32) -> u128 {
    block & !(u128::MAX >> bits)
}

/// Appends a one to a block of `bits` bits, unless it is full.
pub(super) fn pad(block: u128, bits: u32) -> u128 {
    (block | 1 << (127 - bits)) & !1
}

/// `x · block`, modulo `x^127 + x^126 + 1`.
pub(super) fn double(block: u128) -> u128 {
    block << 1 ^ block & 1 << 127 ^ block >> 126 & 2
}

/// The block `nonce ‖ suffix`, with `suffix` as 31 bits.
pub(super) fn with_nonce(nonce: &Nonce, suffix: u32) -> u128 {
    let mut bytes = [0; 16];
    bytes[..nonce.len()].copy_from_slice(nonce);
    u128::from_be_bytes(bytes) | u128::from(suffix) << 1
}

/// Writes the blocks of up to `GROUP_LEN` bytes, padded with zeros, to `out` in the given form.
#[inline(always)]
pub(super) fn unpack_group<T>(bytes: &[u8], out: &mut [T; 8], form: impl Fn(u128) -> T) {
    let mut padded;
    let bytes: &[u8; GROUP_LEN] = match bytes.try_into() {
        Ok(whole) => whole,
        Err(_) => {
            padded = [0; GROUP_LEN];
            padded[..bytes.len()].copy_from_slice(bytes);
            &padded
        }
    };
    let word = |at: usize| u64::from_be_bytes(bytemuck::pod_read_unaligned(&bytes[at..at + 8]));
    out[0] = form((u128::from(word(0)) << 64 | u128::from(word(8))) & !1);
    // Block `l` starts `l` bits before byte `16 l`. The bit after the last block is cleared, so
    // any byte may stand in for the one that it would come from.
    for (l, out) in out.iter_mut().enumerate().skip(1) {
        let half = |at: usize| word(at - 1) << (8 - l) | u64::from(bytes[(at + 7).min(126)]) >> l;
        *out = form((u128::from(half(16 * l)) << 64 | u128::from(half(16 * l + 8))) & !1);
    }
}

/// Writes the first bytes of eight blocks to `out`, which is at most `GROUP_LEN` long.
pub(super) fn pack_group(blocks: &[u128; 8], out: &mut [u8]) {
    let mut words = [[0; 16]; 8];
    for (l, word) in words.iter_mut().enumerate() {
        let next = blocks.get(l + 1).map_or(0, |next| next >> (127 - l));
        *word = (blocks[l] << l | next).to_be_bytes();
    }
    out.copy_from_slice(&words.as_flattened()[..out.len()]);
}

/// Each block of `bytes`, the last padded with zeros.
pub(super) fn iter(bytes: &[u8]) -> impl Iterator<Item = u128> {
    let groups = bytes.chunks(GROUP_LEN).flat_map(|bytes| {
        let mut group = [0; 8];
        unpack_group(bytes, &mut group, identity);
        group
    });
    groups.take(count(bytes.len()))
}
