//! Plain LWR: a matrix of integers times a batch of secrets, modulo 2^16.
//!
//! Rows lie in the lanes, so no sum crosses them. The matrix is cut into tiles two vectors high,
//! and each tile meets every secret of the batch while it is in cache. Only the vector back ends,
//! which are all little-endian, use this.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};

use super::{Multiplier, Prepared, Shape, bits};
use crate::backend::Cpu;
use crate::backend::lanes::{Lanes, Line, groups, on_lanes};
use crate::secret::SecretSlice;

/// The leaves under one parent in `ggm-lwr`.
const BATCH: usize = 16;
/// The secrets that share each load. Their eight sums leave registers for the operands.
const TOGETHER: usize = 4;

pub(super) struct Tiles {
    cpu: Cpu,
    shape: Shape,
    /// The rows in a tile.
    height: usize,
    /// Tile by tile and column by column. The last tile is padded with rows of zeros.
    columns: Vec<Line>,
}

impl Tiles {
    pub(super) fn new(cpu: Cpu, shape: Shape, entries: &[u16]) -> Self {
        let height = 16 * groups(cpu);
        let len = shape.rows.next_multiple_of(height) * shape.rank;
        let mut columns = zeroed_vec(len.div_ceil(size_of::<Line>() / 2));
        let tiles = cast_slice_mut::<_, u16>(&mut columns).chunks_mut(height * shape.rank);
        for (tile, rows) in tiles.zip(entries.chunks(height * shape.rank)) {
            for (j, column) in tile.chunks_exact_mut(height).enumerate() {
                for (entry, row) in column.iter_mut().zip(rows.chunks_exact(shape.rank)) {
                    *entry = row[j];
                }
            }
        }
        Self {
            cpu,
            shape,
            height,
            columns,
        }
    }
}

impl Prepared for Tiles {
    fn multiplier(self: Arc<Self>) -> Box<dyn Multiplier> {
        let Shape { rank, rows, .. } = self.shape;
        Box::new(Batch {
            words: SecretSlice::zeroed(rank),
            secrets: SecretSlice::zeroed(BATCH * rank),
            loaded: 0,
            sums: SecretSlice::zeroed(BATCH * rows.next_multiple_of(self.height)),
            matrix: self,
        })
    }
}

struct Batch {
    matrix: Arc<Tiles>,
    words: SecretSlice<u16>,
    /// Each coefficient twice, since x86 broadcasts 32 bits from memory more cheaply than 16.
    secrets: SecretSlice<[u8; 4]>,
    loaded: usize,
    /// For each secret, a place for every row.
    sums: SecretSlice<u16>,
}

impl Multiplier for Batch {
    fn batch(&self) -> usize {
        BATCH
    }

    fn granule(&self) -> usize {
        self.matrix.height
    }

    fn load(&mut self, secrets: &[u8]) {
        let shape = self.matrix.shape;
        let secrets = secrets.chunks_exact(shape.secret_len());
        self.loaded = secrets.len();
        for (secret, pairs) in secrets.zip(self.secrets.chunks_exact_mut(shape.rank)) {
            bits::unpack_centred(secret, shape.secret_bits, &mut self.words);
            for (pair, &word) in pairs.iter_mut().zip(self.words.iter()) {
                *pair = (u32::from(word) << 16 | u32::from(word)).to_le_bytes();
            }
        }
    }

    fn rows(&mut self, rows: Range<usize>, out: &mut [u8]) {
        let Tiles {
            cpu, shape, height, ..
        } = *self.matrix;
        let (stride, tile_len) = (self.sums.len() / BATCH, 2 * height * shape.rank);
        let secrets = &self.secrets[..self.loaded * shape.rank];
        for tile in rows.start / height..rows.end.div_ceil(height) {
            let columns = &cast_slice(&self.matrix.columns)[tile * tile_len..][..tile_len];
            multiply(
                cpu,
                columns,
                secrets,
                &mut self.sums[tile * height..],
                stride,
            );
        }
        let outputs = out.chunks_exact_mut(shape.rows_len(rows.len()));
        for (out, sums) in outputs.zip(self.sums.chunks_exact(stride)) {
            bits::pack(&sums[rows.clone()], shape.kept_bits(), out);
        }
    }
}

on_lanes! {
    /// Multiplies a tile by each secret, and writes their sums `stride` apart.
    fn multiply(tile: &[u8], secrets: &[[u8; 4]], sums: &mut [u16], stride: usize) = multiply_on;
}

#[inline(always)]
fn multiply_on<V: Lanes>(tile: &[u8], secrets: &[[u8; 4]], sums: &mut [u16], stride: usize) {
    let columns: &[[V; 2]] = cast_slice(tile);
    let (rank, count) = (columns.len(), secrets.len() / columns.len());
    let grouped = count - count % TOGETHER;
    for i in (0..grouped).step_by(TOGETHER) {
        accumulate::<V, TOGETHER>(
            columns,
            &secrets[i * rank..],
            &mut sums[i * stride..],
            stride,
        );
    }
    for i in grouped..count {
        accumulate::<V, 1>(
            columns,
            &secrets[i * rank..],
            &mut sums[i * stride..],
            stride,
        );
    }
}

/// The same for the first `N` secrets.
#[inline(always)]
fn accumulate<V: Lanes, const N: usize>(
    columns: &[[V; 2]],
    secrets: &[[u8; 4]],
    out: &mut [u16],
    stride: usize,
) {
    let rank = columns.len();
    let mut each = [secrets; N];
    for (i, secret) in each.iter_mut().enumerate() {
        *secret = &secrets[i * rank..][..rank];
    }
    let mut sums = [[V::splat(0); 2]; N];
    for (j, &[upper, lower]) in columns.iter().enumerate() {
        for (sums, secret) in sums.iter_mut().zip(&each) {
            let coefficient = V::repeat_pair(&secret[j]);
            sums[0] = sums[0] + upper.mul_low(coefficient);
            sums[1] = sums[1] + lower.mul_low(coefficient);
        }
    }
    for (i, &[upper, lower]) in sums.iter().enumerate() {
        let out: &mut [u8] = cast_slice_mut(&mut out[i * stride..]);
        upper.store(out);
        lower.store(&mut out[V::BYTES..]);
    }
}
