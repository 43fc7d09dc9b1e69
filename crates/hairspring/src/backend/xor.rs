//! Applying keystream at the full vector width.

use inout::InOutBuf;

use super::lanes::{Lanes, on_lanes};

on_lanes! {
    /// Writes `buffer`'s input XOR `keystream`, which is as long, to its output.
    pub(crate) fn xor(buffer: InOutBuf<'_, '_, u8>, keystream: &[u8]) = xor_on;
}

#[inline(always)]
fn xor_on<V: Lanes>(mut buffer: InOutBuf<'_, '_, u8>, keystream: &[u8]) {
    assert_eq!(buffer.len(), keystream.len());
    let stride = 4 * V::BYTES;
    let mut strides = keystream.chunks_exact(stride);
    for keystream in &mut strides {
        let mut data;
        (data, buffer) = buffer.split_at(stride);
        for at in (0..stride).step_by(V::BYTES) {
            let sum = V::load(&data.get_in()[at..]) ^ V::load(&keystream[at..]);
            sum.store(&mut data.get_out()[at..]);
        }
    }
    let (blocks, tail) = strides.remainder().as_chunks::<16>();
    for keystream in blocks {
        let mut data;
        (data, buffer) = buffer.split_at(16);
        let block: u128 = bytemuck::pod_read_unaligned(data.get_in());
        let sum = block ^ u128::from_ne_bytes(*keystream);
        data.get_out().copy_from_slice(&sum.to_ne_bytes());
    }
    buffer.xor_in2out(tail);
}
