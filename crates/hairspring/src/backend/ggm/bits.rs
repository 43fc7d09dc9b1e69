//! Bit strings, first bit in the top of the first byte. Only lengths and offsets steer this code.

/// Copies the bits of `source` from bit `start` on until `out` is full. Zeros follow its end.
pub(crate) fn extract(source: &[u8], start: usize, out: &mut [u8]) {
    let (source, shift) = (&source[start / 8..], start % 8);
    if shift == 0 {
        return out.copy_from_slice(&source[..out.len()]);
    }
    for (out, (high, low)) in out.iter_mut().zip(source.iter().zip(&source[1..])) {
        *out = high << shift | low >> (8 - shift);
    }
    if let Some(last) = out.get_mut(source.len() - 1) {
        *last = source[source.len() - 1] << shift;
    }
}

/// Cuts `bytes` into integers of `width` bits, from 1 to 15, and takes `2^(width - 1)` from each.
pub(super) fn unpack_centred(bytes: &[u8], width: usize, out: &mut [u16]) {
    // Four values start on a nibble, so they fit a word whatever their width.
    let four = |group: usize| {
        let bytes = &bytes[(group * width / 2).min(bytes.len())..];
        let word = match bytes.first_chunk() {
            Some(&word) => u64::from_be_bytes(word),
            None => (0..8).fold(0, |word, i| {
                word << 8 | u64::from(*bytes.get(i).unwrap_or(&0))
            }),
        };
        let mut word = word << (group * width % 2 * 4);
        [(); 4].map(|()| {
            word = word.rotate_left(width as u32);
            (word as u16 & ((1 << width) - 1)).wrapping_sub(1 << (width - 1))
        })
    };
    let (groups, rest) = out.as_chunks_mut();
    for (i, group) in groups.iter_mut().enumerate() {
        *group = four(i);
    }
    rest.copy_from_slice(&four(groups.len())[..rest.len()]);
}

/// Joins the top `width` bits of each value, from 1 to 15, and pads the last byte with zeros.
pub(super) fn pack(values: &[u16], width: usize, out: &mut [u8]) {
    debug_assert_eq!(out.len(), (values.len() * width).div_ceil(8));
    let four = |values: &[u16]| {
        let top = |value: u16| u64::from(value >> (16 - width));
        values.iter().fold(0, |all, &v| all << width | top(v)) << (64 - 4 * width)
    };
    // Eight values make `width` whole bytes.
    let eight = |values: &[u16; 8]| {
        let (first, second) = (four(&values[..4]), four(&values[4..]));
        let high = first | second >> (4 * width);
        (u128::from(high) << 64 | u128::from(second << (64 - 4 * width))).to_be_bytes()
    };
    let (groups, rest) = values.as_chunks();
    for (i, group) in groups.iter().enumerate() {
        let (out, bytes) = (&mut out[i * width..], eight(group));
        match out.first_chunk_mut() {
            // One wide store is quicker, and the next group overwrites the excess.
            Some(wide) => *wide = bytes,
            None => out[..width].copy_from_slice(&bytes[..width]),
        }
    }
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    let out = &mut out[groups.len() * width..];
    out.copy_from_slice(&eight(&last)[..out.len()]);
}
