//! The Gray counter: each step changes one bit of the input, and so one factor of the product.

use core::array::from_fn;

use super::{Key, Rounding, Variant};
use crate::backend::spring::{Exponents, Logs, Step, r2, subset, wide};
use crate::backend::{Block, Cpu};
use crate::secret::{Secret, SecretSlice};

fn gray(counter: u128) -> u128 {
    counter ^ counter >> 1
}

/// A key with the tables that its keystreams use.
pub(crate) struct StreamKey {
    pub(super) key: Key,
    /// The number of zero bits, 0 or 1, put before the keystream.
    pub(super) lead: u32,
    pub(super) table: wide::Table,
    /// SPRING-CRT: `1 / s_i` and `s_i` in `R2`, for each bit of the counter.
    r2_steps: SecretSlice<[u128; 2]>,
    /// SPRING-CRT: what `table` holds in `Rq`, in `R2`.
    pub(super) r2_table: SecretSlice<Block>,
}

impl StreamKey {
    pub(crate) fn new(cpu: Cpu, variant: Variant, expanded: &[u8]) -> Self {
        Self::with_lead(Key::new(cpu, variant, expanded), 0)
    }

    /// A `spring-crt-128` key whose keystreams start with one zero bit. Block 0 then fills 16
    /// bytes, and block 1, where LAE1 and LAE2 start encrypting, begins on a byte.
    pub(crate) fn for_lae(cpu: Cpu, expanded: &[u8]) -> Self {
        Self::with_lead(Key::new(cpu, Variant::CRT_128, expanded), 1)
    }

    fn with_lead(key: Key, lead: u32) -> Self {
        let (cpu, units, rounding) = (key.cpu, key.units(), key.variant.rounding);
        let crt = rounding == Rounding::Crt;
        // Blocks of 127 bits drift by a bit each against the bytes.
        let rotations = from_fn(|block| if crt { block as i8 - lead as i8 } else { 0 });
        let table = wide::Table::new(cpu, &units.rq[1..], rotations);

        let mut r2_steps = SecretSlice::zeroed(if crt { key.variant.counter_bits() } else { 0 });
        for (steps, unit) in r2_steps.iter_mut().zip(units.r2.iter().skip(1)) {
            let inverse = Secret(unit.0.map(u8::wrapping_neg));
            *steps = [&*inverse, &unit.0].map(|exponents| r2::from_exponents(cpu, exponents));
        }
        let r2_table = match crt {
            true => r2_table(cpu, &r2_steps, rotations),
            false => SecretSlice::zeroed(0),
        };
        Self {
            key,
            lead,
            table,
            r2_steps,
            r2_table,
        }
    }

    pub(crate) fn variant(&self) -> Variant {
        self.key.variant
    }
}

fn r2_table(cpu: Cpu, steps: &[[u128; 2]], rotations: [i8; 8]) -> SecretSlice<Block> {
    let batch_len = wide::batch_len(cpu);
    let mut subsets = SecretSlice::zeroed(batch_len);
    subsets[0] = 1;
    for subset in 1..batch_len {
        let unit = steps[subset.trailing_zeros() as usize][1];
        subsets[subset] = r2::product(cpu, subsets[subset & (subset - 1)], unit);
    }
    let mut table = SecretSlice::zeroed(2 * batch_len);
    for block in 0..2 * batch_len {
        let product: u128 = subsets[gray(block as u128) as usize % batch_len];
        let place = block / batch_len * batch_len + wide::place(cpu, block % batch_len);
        table[place] = product
            .rotate_left(rotations[block % 8] as u32)
            .to_le_bytes();
    }
    table
}

/// The product for the next block. The counter and the nonce are public.
#[derive(Clone)]
pub(super) struct Counter {
    pub(super) next: u128,
    rq: Secret<Logs>,
    r2: Secret<u128>,
}

/// The most products that the counter hands out at a time.
pub(super) const MAX_PRODUCTS: usize = 8;

/// Products that the counter has handed out. `r2` is used only by SPRING-CRT.
#[derive(Clone)]
pub(super) struct Products {
    pub(super) rq: Secret<[Logs; MAX_PRODUCTS]>,
    pub(super) r2: Secret<[u128; MAX_PRODUCTS]>,
}

impl Counter {
    /// `block` is at most the number of blocks, which is the keystream's end.
    pub(super) fn new(key: &StreamKey, nonce: u128, block: u128) -> Self {
        let variant = key.variant();
        let input = nonce << 32 | gray(block) & (variant.blocks() - 1);
        let (mut rq, mut exponents) = (Secret::zeroed(), Secret::<Exponents>::zeroed());
        subset::at_public(key.key.cpu, key.key.units(), input, &mut rq, &mut exponents);
        let r2 = match variant.rounding {
            Rounding::Crt => r2::from_exponents(key.key.cpu, &exponents.0.0),
            _ => 0,
        };
        Self {
            next: block,
            rq,
            r2: Secret(r2),
        }
    }

    /// Hands out `count` products, `stride` blocks apart, and moves past them.
    ///
    /// `stride` is a power of two that divides the counter. The units that the bits below it select
    /// are left as they are, which suits the wide kernels: they supply their own.
    pub(super) fn take(
        &mut self,
        key: &StreamKey,
        count: usize,
        stride: usize,
        out: &mut Products,
    ) {
        let (cpu, last_bit) = (key.key.cpu, key.variant().counter_bits() as u32 - 1);
        let (mut steps, mut block) = ([Step::default(); MAX_PRODUCTS], self.next as u64);
        for step in &mut steps[..count] {
            block = block.wrapping_add(stride as u64);
            // The step off the end changes a product that is never used.
            let bit = block.trailing_zeros().min(last_bit);
            *step = Step {
                bit: bit as u8,
                selected: block >> bit & 2 == 0,
            };
        }
        self.next += (count * stride) as u128;
        let steps = &steps[..count];
        subset::walk(cpu, key.key.units().rq, steps, &mut self.rq, &mut *out.rq);
        if key.variant().rounding == Rounding::Crt {
            r2::walk(cpu, &key.r2_steps, steps, &mut self.r2, &mut *out.r2);
        }
    }
}
