//! Bit strings (section 1). A string is a slice of `bool`, first bit first.

/// The Gray code of `c`.
pub fn gray(c: u128) -> u128 {
    c ^ (c >> 1)
}

/// The low `width` bits of `value`, most significant first.
pub fn of_integer(value: u128, width: usize) -> impl Iterator<Item = bool> {
    (0..width).rev().map(move |i| value >> i & 1 == 1)
}

/// The integer that a string of at most 128 bits spells.
pub fn integer(bits: &[bool]) -> u128 {
    bits.iter().fold(0, |value, &bit| value << 1 | bit as u128)
}

/// The big-endian integer of at most 16 bytes.
pub fn integer_of_bytes(bytes: &[u8]) -> u128 {
    integer(&unpack(bytes))
}

/// The bits of a byte string.
pub fn unpack(bytes: &[u8]) -> Vec<bool> {
    let bits = bytes.iter().flat_map(|&byte| of_integer(byte.into(), 8));
    bits.collect()
}

/// The bytes of a bit string, padded on the right with zeros.
pub fn pack(bits: &[bool]) -> Vec<u8> {
    let byte = |bits: &[bool]| (integer(bits) << (8 - bits.len())) as u8;
    bits.chunks(8).map(byte).collect()
}

/// `N·2^32`, to which a 32-bit counter is added.
pub fn above_counter(nonce: &[u8]) -> u128 {
    assert_eq!(nonce.len(), 12, "a nonce is 12 bytes");
    integer_of_bytes(nonce) << 32
}

/// The first `len` bytes of the blocks joined as one string, or all its whole bytes if it has
/// fewer. 64 empty blocks in a row end the string.
pub fn join(mut blocks: impl Iterator<Item = Vec<bool>>, len: usize) -> Vec<u8> {
    let mut joined = Vec::new();
    let mut empty_in_a_row = 0;
    while joined.len() / 8 < len && empty_in_a_row < 64 {
        let Some(block) = blocks.next() else { break };
        empty_in_a_row = match block.len() {
            0 => empty_in_a_row + 1,
            _ => 0,
        };
        joined.extend(block);
    }
    pack(&joined[..8 * len.min(joined.len() / 8)])
}
