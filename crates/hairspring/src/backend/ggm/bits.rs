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

/// The `width`-bit integers that `bytes` holds, then zeros for ever. `width` is from 1 to 16.
#[inline(always)]
pub(super) fn unpack(bytes: &[u8], width: usize) -> impl Iterator<Item = u16> {
    let (mut bytes, mut window, mut held) = (bytes.iter(), 0u32, 0);
    core::iter::repeat_with(move || {
        while held < width {
            window = window << 8 | u32::from(bytes.next().copied().unwrap_or(0));
            held += 8;
        }
        held -= width;
        (window >> held & ((1 << width) - 1)) as u16
    })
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
