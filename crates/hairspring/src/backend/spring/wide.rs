//! Consecutive counters across the lanes, so that the transform needs no shuffles.
//!
//! A *batch* is one vector's worth of blocks, and a *step* is two batches. Within a batch the
//! Gray code varies only its lowest bits, so each block's product is the batch's *base*, which has
//! none of those bits, times an entry of a table made with the key.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::constants::{LOG_X, Plan, row};
use super::transform::{
    Row, Work, dft16, exp, reduce_less_one, round_to_blocks, transform_columns,
};
use super::wide_rs::{Compactor, RUNS_LEN, Runs, round_to_symbols};
use super::{Logs, Symbols};
use crate::backend::carryless::Block;
use crate::backend::lanes::{self, Lanes, Line, on_lanes};
use crate::backend::macros::unroll;
use crate::backend::{Backend, Cpu};
use crate::secret::SecretSlice;

/// The most blocks that a step has on any back end.
pub(super) const MAX_STEP_LEN: usize = 64;

/// The number of blocks in a batch.
pub(crate) fn batch_len(cpu: Cpu) -> usize {
    8 * lanes::groups(cpu)
}

/// The fewest blocks for which a step is faster than the one-block kernel.
pub(crate) fn break_even(cpu: Cpu) -> usize {
    match cpu.backend() {
        Backend::Portable => 3,
        Backend::Ssse3 | Backend::Neon => 9,
        Backend::Avx2 => 15,
        Backend::Avx512 => 21,
    }
}

/// Where a batch's rounded blocks hold block `index`.
pub(crate) fn place(cpu: Cpu, index: usize) -> usize {
    index % 8 * lanes::groups(cpu) + index / 8
}

/// Zeroed storage for this many vectors.
pub(super) fn vectors(cpu: Cpu, count: usize) -> SecretSlice<Line> {
    SecretSlice::zeroed((count * lanes::groups(cpu)).div_ceil(4))
}

/// 255 times the values of each block's product over its base: `[batch][i1][m]`.
pub(crate) struct Table(SecretSlice<Line>);

impl Table {
    /// `units` starts at `s_0`. Block `c` of a step is also multiplied by `X^rotations[c % 8]`,
    /// which rotates its rounded bits for free.
    pub(crate) fn new(cpu: Cpu, units: &[Logs], rotations: [i8; 8]) -> Self {
        let mut table = vectors(cpu, 2 * 128);
        fill_table(cpu, units, rotations, &mut table);
        Self(table)
    }
}

on_lanes! {
    fn fill_table(units: &[Logs], rotations: [i8; 8], table: &mut [Line]) = fill_table_on;
}

#[inline(always)]
fn fill_table_on<V: Lanes>(units: &[Logs], rotations: [i8; 8], table: &mut [Line]) {
    let (table, batch_len) = (cast_slice_mut::<_, V>(table), 8 * V::GROUPS);
    let units = &units[..batch_len.ilog2() as usize];
    // One byte for each block of a step, in the order that `exp` wants.
    let (mut uses, mut rotation) = ([[0; MAX_STEP_LEN]; 5], [0; MAX_STEP_LEN]);
    for byte in 0..V::BYTES {
        let block = byte / 8 % 2 * batch_len + byte / 16 * 8 + byte % 8;
        for (bit, uses) in uses.iter_mut().enumerate() {
            uses[byte] = 255 * ((block ^ block >> 1) >> bit & 1) as u8;
        }
        rotation[byte] = rotations[block % 8] as u8;
    }
    let (rotation, low_byte) = (V::load(&rotation), V::splat(0x00ff));
    for n in 0..128 {
        let i = n / 16 + 8 * row(n % 16);
        let log_x = V::splat(LOG_X[i].into());
        let mut logs =
            low_byte.select(rotation.mul_low(log_x), (rotation >> 8).mul_low(log_x) << 8);
        for (unit, uses) in units.iter().zip(&uses) {
            logs = logs.add_bytes(V::load(uses) & V::repeat_pair(&[unit.0[i]; 4]));
        }
        let [even, odd] = exp(logs);
        (table[n], table[128 + n]) = (even.mul_low(V::splat(255)), odd.mul_low(V::splat(255)));
    }
}

/// A base's 128 values, each twice, so that a plain load repeats one across a vector.
type BaseValues = [[u8; 4]; 128];

/// Working memory for steps: the bases' values, the two batches and then their output.
/// SPRING-RS's output stays here until the next step.
#[derive(Clone)]
pub(crate) struct Scratch(SecretSlice<Line>);

impl Scratch {
    pub(crate) fn new(cpu: Cpu) -> Self {
        let values = size_of::<BaseValues>() / (16 * lanes::groups(cpu));
        Self(vectors(cpu, 2 * (values + 129 + RUNS_LEN)))
    }
}

/// Splits a `T` off the front of `bytes`.
#[inline(always)]
fn take<'a, T: Pod>(bytes: &mut &'a mut [u8]) -> &'a mut T {
    let front;
    (front, *bytes) = core::mem::take(bytes).split_at_mut(size_of::<T>());
    bytemuck::from_bytes_mut(front)
}

struct Parts<'a, V> {
    values: &'a mut [BaseValues; 2],
    work: &'a mut [Work<V>; 2],
    output: &'a mut [u8],
}

impl<'a, V: Lanes> Parts<'a, V> {
    #[inline(always)]
    fn of(scratch: &'a mut Scratch) -> Self {
        let mut bytes = cast_slice_mut(&mut scratch.0);
        Self {
            values: take(&mut bytes),
            work: take(&mut bytes),
            output: bytes,
        }
    }
}

#[inline(always)]
fn exp_base<V: Lanes>(base: &Logs, values: &mut BaseValues) {
    let values = values.as_flattened_mut().chunks_exact_mut(4 * V::BYTES);
    for (logs, values) in base.0.chunks_exact(V::BYTES).zip(values) {
        let words = exp(V::load(logs));
        unroll!(half in [0, 1] {
            let [low, high] = words[half].zip::<2>(words[half]);
            low.store(&mut values[2 * half * V::BYTES..]);
            high.store(&mut values[(2 * half + 1) * V::BYTES..]);
        });
    }
}

/// Where `exp_base` leaves value `i`. It only moves `i`'s bits, so the places of parts add up.
#[inline(always)]
fn base_place<V: Lanes>(i: usize) -> usize {
    let (vector, group, quarter) = (i / V::BYTES, i % V::BYTES / 16, i % 16 / 4);
    vector * V::BYTES + 4 * (quarter * V::GROUPS + group) + i % 4
}

/// Scalar work to spread through a step.
pub(super) trait Chore {
    /// Does part `part` of 16 for batch `batch`.
    fn advance(&mut self, batch: usize, part: usize);
}

impl Chore for () {
    #[inline(always)]
    fn advance(&mut self, _: usize, _: usize) {}
}

struct ProductRow<'a, V, C> {
    base: &'a [[u8; 4]],
    table: &'a [V; 16],
    chore: &'a mut C,
    batch: usize,
    part: usize,
}

impl<V: Lanes, C: Chore> Row<V> for ProductRow<'_, V, C> {
    #[inline(always)]
    fn input(&self, m: usize) -> V {
        let base = V::repeat_pair(&self.base[base_place::<V>(8 * row(m))]);
        reduce_less_one(base.mul_low(self.table[m]))
    }

    #[inline(always)]
    fn meanwhile(&mut self) {
        self.chore.advance(self.batch, self.part);
        self.part += 1;
    }
}

#[inline(always)]
fn transform<V: Lanes>(
    table: &Table,
    bases: &[Logs; 2],
    values: &mut [BaseValues; 2],
    work: &mut [Work<V>; 2],
    chore: &mut impl Chore,
) {
    let plan = Plan::of::<V>();
    let table: &[[[V; 16]; 8]] = &cast_slice(&table.0)[..2];
    unroll!(batch in [0, 1] {
        exp_base::<V>(&bases[batch], &mut values[batch]);
    });
    for batch in 0..2 {
        for i1 in 0..8 {
            let mut row = ProductRow {
                base: &values[batch][base_place::<V>(i1)..][..=base_place::<V>(120)],
                table: &table[batch][i1],
                chore,
                batch,
                part: 2 * i1,
            };
            dft16(plan, &mut row, &mut work[batch].as_chunks_mut().0[i1]);
        }
    }
    transform_columns(plan, work);
}

on_lanes! {
    /// A step's rounded bits, a batch after a batch, each in the order of [`place`].
    pub(crate) fn round(table: &Table, bases: &[Logs; 2], scratch: &mut Scratch, rounded: &mut [Block]) = round_on;
}

#[inline(always)]
fn round_on<V: Lanes>(
    table: &Table,
    bases: &[Logs; 2],
    scratch: &mut Scratch,
    rounded: &mut [Block],
) {
    let Parts { values, work, .. } = Parts::<V>::of(scratch);
    transform(table, bases, values, work, &mut ());
    for (work, rounded) in work.iter().zip(rounded.chunks_exact_mut(8 * V::GROUPS)) {
        rounded.copy_from_slice(cast_slice(&round_to_blocks(work)));
    }
}

on_lanes! {
    /// A step's symbols, in order, for SPRING-RS with any `P` and `D`.
    pub(crate) fn symbols(table: &Table, bases: &[Logs; 2], scratch: &mut Scratch, symbols: &mut [Symbols]) = symbols_on;
}

#[inline(always)]
fn symbols_on<V: Lanes>(
    table: &Table,
    bases: &[Logs; 2],
    scratch: &mut Scratch,
    symbols: &mut [Symbols],
) {
    let Parts { values, work, .. } = Parts::<V>::of(scratch);
    transform(table, bases, values, work, &mut ());
    for (work, symbols) in work.iter().zip(symbols.chunks_exact_mut(8 * V::GROUPS)) {
        round_to_symbols(work, symbols);
    }
}

/// How far past a step's output the RS kernels may reach.
pub(crate) const RS_SLACK: usize = super::wide_rs::WINDOW;

on_lanes! {
    /// A step of SPRING-RS with `P = 16` and `D = 16`. Its output stays in `scratch`, and that of
    /// the step before goes to `out`: copying it costs little behind this step's arithmetic.
    /// Returns the length written, and this step's empty blocks as a bit mask.
    pub(crate) fn rs_step(
        table: &Table,
        bases: &[Logs; 2],
        scratch: &mut Scratch,
        out: &mut [u8],
    ) -> (usize, u64) = rs_step_on;
}

#[inline(always)]
fn rs_step_on<V: Lanes>(
    table: &Table,
    bases: &[Logs; 2],
    scratch: &mut Scratch,
    out: &mut [u8],
) -> (usize, u64) {
    let Parts {
        values,
        work,
        mut output,
    } = Parts::<V>::of(scratch);
    let runs: &mut [Runs<V>; 2] = take(&mut output);
    let mut compactor = Compactor::new(runs, out);
    transform(table, bases, values, work, &mut compactor);
    let (written, mut empty) = (compactor.written(), 0);
    for batch in 0..2 {
        empty |= runs[batch].round(&work[batch]) << (batch * 8 * V::GROUPS);
    }
    (written, empty)
}

on_lanes! {
    /// Copies the last RS step's output to `out`, and returns its length.
    pub(crate) fn rs_flush(scratch: &mut Scratch, out: &mut [u8]) -> usize = rs_flush_on;
}

#[inline(always)]
fn rs_flush_on<V: Lanes>(scratch: &mut Scratch, out: &mut [u8]) -> usize {
    let runs: &mut [Runs<V>; 2] = take(&mut Parts::<V>::of(scratch).output);
    let mut compactor = Compactor::new(runs, out);
    for part in 0..32 {
        compactor.advance(part / 16, part % 16);
    }
    compactor.written()
}
