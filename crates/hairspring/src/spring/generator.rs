//! Turns the counter's products into keystream bytes, by whichever kernel suits the demand.

use super::Rounding;
use super::counter::{Counter, MAX_PRODUCTS, Products, StreamKey};
use super::rs::{self, Sampler};
use crate::backend::Block;
use crate::backend::spring::{Symbols, finish, narrow, wide};
use crate::bits::{BitWriter, Pending};
use crate::secret::{Secret, SecretSlice};

/// What to do next.
#[derive(Clone, Copy)]
pub(super) enum Task {
    /// This many blocks, by the one-block kernel.
    Narrow(usize),
    /// This many steps of the wide kernel.
    Wide(usize),
    /// Collect the output that the last wide step held back.
    Flush,
}

#[derive(Clone)]
pub(super) struct Generator {
    counter: Counter,
    pending: Pending,
    sampler: Sampler,
    /// Whether `scratch` holds a step's output, which only `spring-rs-K-p16-d16` leaves there.
    backlog: bool,
    products: Products,
    /// What a kernel has rounded: `Symbols` for SPRING-RS, and otherwise one for each block.
    rounded: SecretSlice<u128>,
    scratch: Option<wide::Scratch>,
}

impl Generator {
    pub(super) fn new(key: &StreamKey, nonce: u128) -> Self {
        let blocks = 2 * wide::batch_len(key.key.cpu);
        let rounded_len = match key.variant().rounding {
            Rounding::RS_P16_D16 => MAX_PRODUCTS * size_of::<Symbols>() / 16,
            Rounding::Rs { .. } => blocks * size_of::<Symbols>() / 16,
            _ => blocks,
        };
        Self {
            counter: Counter::new(key, nonce, 0),
            pending: Pending::new(key.lead),
            sampler: Sampler::default(),
            backlog: false,
            products: Products {
                rq: Secret::zeroed(),
                r2: Secret::zeroed(),
            },
            rounded: SecretSlice::zeroed(rounded_len),
            scratch: None,
        }
    }

    /// Starts again at `block`, keeping the working memory.
    pub(super) fn restart(&mut self, key: &StreamKey, nonce: u128, block: u128) {
        self.counter = Counter::new(key, nonce, block);
        (self.pending, self.sampler) = (Pending::new(key.lead), Sampler::default());
        self.backlog = false;
    }

    fn blocks_left(&self, key: &StreamKey) -> u128 {
        key.variant().blocks() - self.counter.next
    }

    /// The whole bytes still to come, if no block is rejected.
    pub(super) fn max_bytes_left(&self, key: &StreamKey) -> u128 {
        let block_bits = key.variant().rounding.max_block_bits() as u128;
        (self.blocks_left(key) * block_bits + u128::from(self.pending.count)) / 8
    }

    /// The cheapest way towards `wanted` more bytes, or `None` at the keystream's end.
    pub(super) fn plan(&self, key: &StreamKey, wanted: usize) -> Option<Task> {
        let (cpu, rounding) = (key.key.cpu, key.variant().rounding);
        let step = 2 * wide::batch_len(cpu);
        let most = match rounding {
            Rounding::Rs { .. } => step,
            _ => step * MAX_PRODUCTS / 2,
        };
        let left = self.blocks_left(key).min(most as u128) as usize;
        if left == 0 || self.sampler.stalled() {
            return self.backlog.then_some(Task::Flush);
        }

        let backlog = usize::from(self.backlog) * step;
        let blocks = rounding
            .blocks_for(wanted, left + backlog)
            .saturating_sub(backlog);
        // Rounding down is right only for fewer blocks than a step costs.
        let steps = (blocks + step - wide::break_even(cpu)) >> step.ilog2();
        let into_step = self.counter.next as usize & (step - 1);
        let packs = rounding != Rounding::Crt || self.pending.count == key.lead;
        if steps > 0 && into_step == 0 && packs {
            return Some(Task::Wide(steps));
        }
        if self.backlog {
            return Some(Task::Flush);
        }
        let blocks = ((blocks.max(1) - 1) | (narrow::batch_len(cpu) - 1)) + 1;
        // Never run past a place where a wide step could start.
        Some(Task::Narrow(blocks.min(MAX_PRODUCTS).min(step - into_step)))
    }

    /// The length of buffer that `task` needs. Beyond its output, it may leave anything there.
    pub(super) fn room(key: &StreamKey, task: Task) -> usize {
        let blocks = match task {
            Task::Narrow(_) => MAX_PRODUCTS,
            Task::Wide(steps) => steps * 2 * wide::batch_len(key.key.cpu),
            Task::Flush => 2 * wide::batch_len(key.key.cpu),
        };
        blocks * key.variant().rounding.max_block_bits() / 8 + wide::RS_SLACK.max(rs::SLACK)
    }

    /// Does `task`, and returns the number of bytes written, which may be zero.
    pub(super) fn run(&mut self, key: &StreamKey, task: Task, out: &mut [u8]) -> usize {
        match task {
            Task::Narrow(blocks) => self.narrow(key, blocks, out),
            Task::Wide(steps) => self.wide(key, steps, out),
            Task::Flush => {
                self.backlog = false;
                let scratch = self
                    .scratch
                    .as_mut()
                    .expect("a step has left its output there");
                wide::rs_flush(key.key.cpu, scratch, out)
            }
        }
    }

    fn narrow(&mut self, key: &StreamKey, blocks: usize, out: &mut [u8]) -> usize {
        let (cpu, rounding) = (key.key.cpu, key.variant().rounding);
        self.counter.take(key, blocks, 1, &mut self.products);
        let products = &self.products.rq[..blocks];
        if let Rounding::Rs {
            symbol_bits,
            run_len,
        } = rounding
        {
            let symbols = &mut bytemuck::cast_slice_mut(&mut self.rounded)[..blocks];
            narrow::symbols(cpu, products, symbols);
            return self
                .sampler
                .write(symbols, symbol_bits, run_len, &mut self.pending, out);
        }
        let rounded = &mut self.rounded[..blocks];
        narrow::round(cpu, products, rounded);
        let mut writer = BitWriter::new(out, &mut self.pending);
        for (&rounded, &r2) in rounded.iter().zip(self.products.r2.iter()) {
            if rounding == Rounding::Crt {
                writer.push(((rounded ^ r2) >> 64) as u64, 64);
                writer.push((rounded ^ r2) as u64, 63);
            } else {
                writer.push(finish::bch_code(cpu, rounded), 64);
            }
        }
        writer.finish()
    }

    fn wide(&mut self, key: &StreamKey, steps: usize, out: &mut [u8]) -> usize {
        let (cpu, rounding, table) = (key.key.cpu, key.variant().rounding, &key.table);
        let batch_len = wide::batch_len(cpu);
        self.counter
            .take(key, 2 * steps, batch_len, &mut self.products);
        let scratch = self.scratch.get_or_insert_with(|| wide::Scratch::new(cpu));
        let bases = &self.products.rq.as_chunks().0[..steps];
        match rounding {
            Rounding::RS_P16_D16 => {
                let (written, empty) = wide::rs_step(cpu, table, &bases[0], scratch, out);
                self.sampler.note(empty, 2 * batch_len as u32);
                // Without a backlog, what came out is left over from before a restart or a flush.
                written
                    * usize::from(core::mem::replace(
                        &mut self.backlog,
                        !self.sampler.stalled(),
                    ))
            }
            Rounding::Rs {
                symbol_bits,
                run_len,
            } => {
                let symbols = bytemuck::cast_slice_mut(&mut self.rounded);
                wide::symbols(cpu, table, &bases[0], scratch, symbols);
                self.sampler
                    .write(symbols, symbol_bits, run_len, &mut self.pending, out)
            }
            _ => {
                let rounded: &mut [Block] = bytemuck::cast_slice_mut(&mut self.rounded);
                let step_len = 2 * batch_len * rounding.max_block_bits() / 8;
                out[0] = *self.pending.bits;
                for (n, (rq, r2)) in bases.iter().zip(self.products.r2.as_chunks().0).enumerate() {
                    wide::round(cpu, table, rq, scratch, rounded);
                    let out = &mut out[n * step_len..];
                    if rounding == Rounding::Crt {
                        finish::crt_step(cpu, rounded, r2, &key.r2_table, key.lead, out);
                    } else {
                        finish::bch_step(cpu, rounded, out);
                    }
                }
                *self.pending.bits = out[steps * step_len] & !(0xff >> key.lead);
                steps * step_len
            }
        }
    }
}
