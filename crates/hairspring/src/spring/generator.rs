//! Turns the counter's products into keystream bytes, by whichever kernel suits the demand.

use super::Rounding;
use super::counter::{Counter, StreamKey};
use super::rs::{self, EMPTY_LIMIT};
use crate::backend::Block;
use crate::backend::spring::narrow::{self, Symbols};
use crate::backend::spring::{Logs, finish, wide};
use crate::bits::{BitWriter, Pending};
use crate::secret::Secret;

/// The most blocks given to the one-block kernel at a time.
const NARROW_LEN: usize = 8;

/// What to do next.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// This many blocks, by the one-block kernel.
    Narrow(usize),
    /// A step of the wide kernel.
    Wide,
    /// Collect the output of SPRING-RS's last wide step.
    Flush,
}

#[derive(Clone)]
pub(super) struct Generator {
    counter: Counter,
    pending_bits: Secret<u8>,
    pending_count: u32,
    scratch: Option<wide::Scratch>,
    /// Whether `scratch` holds a step's output.
    backlog: bool,
    /// The number of empty blocks just before the counter.
    empty_run: u32,
}

impl Generator {
    pub(super) fn new(key: &StreamKey, nonce: u128, block: u128) -> Self {
        Self {
            counter: Counter::new(key, nonce, block),
            pending_bits: Secret(0),
            pending_count: key.lead,
            scratch: None,
            backlog: false,
            empty_run: 0,
        }
    }

    /// As [`new`](Self::new), but keeping the working memory.
    pub(super) fn restart(&mut self, key: &StreamKey, nonce: u128, block: u128) {
        self.counter = Counter::new(key, nonce, block);
        (*self.pending_bits, self.pending_count) = (0, key.lead);
        (self.backlog, self.empty_run) = (false, 0);
    }

    fn blocks_left(&self, key: &StreamKey) -> u128 {
        key.variant().blocks() - self.counter.next
    }

    /// The whole bytes still to come, if no block is rejected.
    pub(super) fn max_bytes_left(&self, key: &StreamKey) -> u128 {
        let block_bits = key.variant().rounding.max_block_bits() as u128;
        (self.blocks_left(key) * block_bits + u128::from(self.pending_count)) / 8
    }

    /// The cheapest way towards `wanted` more bytes, or `None` at the keystream's end.
    pub(super) fn plan(&self, key: &StreamKey, wanted: usize) -> Option<Task> {
        let (cpu, rounding) = (key.key.cpu, key.variant().rounding);
        let step = 2 * wide::batch_len(cpu);
        let left = self.blocks_left(key).min(step as u128) as usize;
        if left == 0 || self.empty_run >= EMPTY_LIMIT {
            return self.backlog.then_some(Task::Flush);
        }

        let block_bits = rounding.max_block_bits();
        let backlog_bits = usize::from(self.backlog) * step * block_bits;
        let wanted_bits = wanted.saturating_mul(8).saturating_sub(backlog_bits);
        // A wide step costs about as much as five eighths of its blocks do one by one.
        let worth_a_step = key.table.is_some() && wanted_bits >= step * block_bits / 8 * 5;
        let into_step = self.counter.next as usize & (step - 1);
        if worth_a_step && into_step == 0 && self.pending_count == key.lead {
            return Some(Task::Wide);
        }
        if self.backlog {
            return Some(Task::Flush);
        }
        let blocks = (wanted_bits.min(NARROW_LEN * block_bits) as u32).div_ceil(block_bits as u32);
        let blocks = (blocks.max(1) as usize).next_multiple_of(narrow::batch_len(cpu));
        // Never run past a place where a wide step could start.
        Some(Task::Narrow(blocks.min(step - into_step)))
    }

    /// The length of buffer that `task` needs. Beyond its output, it may leave anything there.
    pub(super) fn room(key: &StreamKey, task: Task) -> usize {
        let block_len = key.variant().rounding.max_block_bits().div_ceil(8);
        match task {
            Task::Narrow(_) => NARROW_LEN * block_len + 2 * BitWriter::SLACK,
            _ => 2 * wide::batch_len(key.key.cpu) * block_len + wide::RS_SLACK,
        }
    }

    /// Does `task`, and returns the number of bytes written, which may be zero.
    pub(super) fn run(&mut self, key: &StreamKey, task: Task, out: &mut [u8]) -> usize {
        match (task, &mut self.scratch) {
            (Task::Narrow(blocks), _) => self.narrow(key, blocks, out),
            (Task::Flush, Some(scratch)) => {
                self.backlog = false;
                wide::rs_flush(key.key.cpu, scratch, out)
            }
            _ => self.wide(key, out),
        }
    }

    fn narrow(&mut self, key: &StreamKey, blocks: usize, out: &mut [u8]) -> usize {
        let cpu = key.key.cpu;
        let mut rq = Secret::<[Logs; NARROW_LEN]>::zeroed();
        let mut r2 = Secret([0; NARROW_LEN]);
        for i in 0..blocks {
            (rq[i], r2[i]) = (*self.counter.rq, *self.counter.r2);
            self.counter.advance(key, 1);
        }
        let pending = Pending {
            bits: *self.pending_bits,
            count: self.pending_count,
        };
        let mut writer = BitWriter::new(out, pending);
        if let Rounding::Rs {
            symbol_bits,
            run_len,
        } = key.variant().rounding
        {
            let mut symbols = Secret::<[Symbols; NARROW_LEN]>::zeroed();
            narrow::symbols(cpu, &rq[..blocks], &mut symbols[..blocks]);
            for block in &symbols[..blocks] {
                if self.empty_run < EMPTY_LIMIT {
                    let any = rs::write(block, symbol_bits, run_len, &mut writer);
                    self.empty_run = if any { 0 } else { self.empty_run + 1 };
                }
            }
        } else {
            let mut rounded = Secret([0; NARROW_LEN]);
            narrow::round(cpu, &rq[..blocks], &mut rounded[..blocks]);
            for (&rounded, &r2) in rounded[..blocks].iter().zip(r2.iter()) {
                if key.variant().rounding == Rounding::Crt {
                    writer.push(((rounded ^ r2) >> 64) as u64, 64);
                    writer.push((rounded ^ r2) as u64, 63);
                } else {
                    writer.push(finish::bch_code(cpu, rounded), 64);
                }
            }
        }
        let (written, pending) = writer.finish();
        (*self.pending_bits, self.pending_count) = (pending.bits, pending.count);
        written
    }

    fn wide(&mut self, key: &StreamKey, out: &mut [u8]) -> usize {
        let (cpu, rounding) = (key.key.cpu, key.variant().rounding);
        let table = key
            .table
            .as_ref()
            .expect("a wide step is planned only with a table");
        let batch_len = wide::batch_len(cpu);
        let scratch = self.scratch.get_or_insert_with(|| wide::Scratch::new(cpu));
        let mut r2_bases = Secret([0; 2]);
        for batch in 0..2 {
            (scratch.bases()[batch], r2_bases[batch]) = (*self.counter.rq, *self.counter.r2);
            self.counter.advance(key, batch_len);
        }

        if rounding == Rounding::RS_P16_D16 {
            let (written, empty) = wide::rs_step(cpu, table, scratch, out);
            // Without a backlog, what came out is left over from before a restart or a flush.
            let written = if self.backlog { written } else { 0 };
            self.count_empty(empty, 2 * batch_len as u32);
            return written;
        }
        let rounded: &[Block] = wide::round(cpu, table, scratch);
        let batch_bytes = batch_len * rounding.max_block_bits() / 8;
        out[0] = *self.pending_bits;
        for (batch, rounded) in rounded.chunks_exact(batch_len).enumerate() {
            let out = &mut out[batch * batch_bytes..];
            if rounding == Rounding::Crt {
                let factors = &key.r2_table[batch * batch_len..];
                finish::crt_batch(cpu, rounded, r2_bases[batch], factors, key.lead, out);
            } else {
                finish::bch_batch(cpu, rounded, out);
            }
        }
        *self.pending_bits = out[2 * batch_bytes] & !(0xff >> key.lead);
        2 * batch_bytes
    }

    /// Notes a wide RS step of `blocks` blocks, of which those in the mask `empty` gave nothing.
    fn count_empty(&mut self, empty: u64, blocks: u32) {
        let leading = empty.trailing_ones();
        // No step is longer than the limit, so a run that reaches it here starts the step, and
        // all of the step's output lies beyond the keystream's end.
        const { assert!(wide::MAX_STEP_LEN <= EMPTY_LIMIT as usize) };
        self.backlog = self.empty_run + leading < EMPTY_LIMIT;
        self.empty_run = if leading == blocks || !self.backlog {
            self.empty_run + leading
        } else {
            (empty << (64 - blocks)).leading_ones()
        };
    }
}
