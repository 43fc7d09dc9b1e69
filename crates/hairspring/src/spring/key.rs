//! A SPRING key, and its value at inputs that may be secret.

use super::{Rounding, Variant, rs};
use crate::backend::Cpu;
use crate::backend::spring::subset::{self, Units};
use crate::backend::spring::{Exponents, Logs, Symbols, finish, narrow, prepare, r2, sliced};
use crate::secret::{Secret, SecretBox, SecretSlice};

/// Blocks that share a call of the one-block kernel: as many as its widest vectors hold.
const GROUP: usize = 4;

/// Below this many inputs, making the table for batches costs more than it saves.
const TABLE_BREAK_EVEN: usize = 512;

/// The units `a, s_0, s_1, …`.
#[derive(Clone)]
pub(crate) struct Key {
    pub(super) cpu: Cpu,
    pub(super) variant: Variant,
    rq: SecretSlice<Logs>,
    r2: SecretSlice<Exponents>,
}

impl Key {
    /// `expanded` is [`Variant::expanded_key_len`] bytes long.
    pub(crate) fn new(cpu: Cpu, variant: Variant, expanded: &[u8]) -> Self {
        assert_eq!(expanded.len(), variant.expanded_key_len());
        let (count, crt) = (variant.input_bits + 1, variant.rounding == Rounding::Crt);
        let mut rq = SecretSlice::<Logs>::zeroed(count);
        let mut r2 = SecretSlice::<Exponents>::zeroed(if crt { count } else { 0 });
        for (i, unit) in expanded.chunks_exact(variant.unit_len()).enumerate() {
            rq[i].0.copy_from_slice(&unit[..128]);
            if crt {
                r2[i].0.copy_from_slice(&unit[128..]);
            }
        }
        prepare(&mut rq[0], crt);
        Self {
            cpu,
            variant,
            rq,
            r2,
        }
    }

    pub(super) fn units(&self) -> Units<'_> {
        Units {
            rq: &self.rq,
            r2: &self.r2,
        }
    }

    /// Writes the outputs at big-endian `inputs`, each padded to whole bytes.
    pub(crate) fn evaluate(&self, inputs: &[u8], outputs: &mut [u8]) {
        let input_len = self.variant.input_bits / 8;
        let output_len = self.variant.rounding.max_block_bits().div_ceil(8);
        let many = inputs.len() / input_len >= TABLE_BREAK_EVEN.max(sliced::break_even(self.cpu));
        if many && self.variant == Variant::CRT_128 {
            return BatchKey::new(self.clone()).evaluate_bytes(inputs, outputs);
        }
        let groups = inputs.chunks(GROUP * input_len);
        for (inputs, outputs) in groups.zip(outputs.chunks_mut(GROUP * output_len)) {
            let mut values = Secret([0; GROUP]);
            for (value, input) in values.iter_mut().zip(inputs.chunks_exact(input_len)) {
                *value = input
                    .iter()
                    .fold(0, |high, &byte| high << 8 | u128::from(byte));
            }
            let values = &mut values[..inputs.len() / input_len];
            let outputs = outputs.chunks_exact_mut(output_len);
            if let Rounding::RsPrf { symbol_bits } = self.variant.rounding {
                for (symbols, output) in self.symbols(values).iter().zip(outputs) {
                    rs::write_prf(symbols, symbol_bits, output);
                }
                continue;
            }
            self.round(values);
            for (&value, output) in values.iter().zip(outputs) {
                match self.variant.rounding {
                    Rounding::Crt => output.copy_from_slice(&value.to_be_bytes()),
                    _ => output.copy_from_slice(&finish::bch_code(self.cpu, value).to_be_bytes()),
                }
            }
        }
    }

    /// SPRING-CRT at `input`, in the top 127 bits.
    pub(crate) fn crt(&self, input: u128) -> u128 {
        debug_assert_eq!(self.variant.rounding, Rounding::Crt);
        let mut block = [input];
        self.round_group::<1>(&mut block);
        block[0]
    }

    /// Replaces each input by SPRING-CRT's output, or by the bits that SPRING-BCH encodes.
    fn round(&self, blocks: &mut [u128]) {
        for blocks in blocks.chunks_mut(GROUP) {
            self.round_group::<GROUP>(blocks);
        }
    }

    fn round_group<const LEN: usize>(&self, blocks: &mut [u128]) {
        let mut rq = Secret::<[Logs; LEN]>::zeroed();
        let mut r2 = Secret::<[Exponents; LEN]>::zeroed();
        for (i, &input) in blocks.iter().enumerate() {
            subset::at_secret(self.cpu, self.units(), input, &mut rq[i], &mut r2[i]);
        }
        narrow::round(self.cpu, &rq[..blocks.len()], blocks);
        if self.variant.rounding == Rounding::Crt {
            for (block, exponents) in blocks.iter_mut().zip(r2.iter()) {
                *block = (*block ^ r2::from_exponents(self.cpu, &exponents.0)) & !1;
            }
        }
    }

    fn symbols(&self, inputs: &[u128]) -> Secret<[Symbols; GROUP]> {
        let (mut rq, mut unused) = (Secret::<[Logs; GROUP]>::zeroed(), Exponents([0; 64]));
        for (&input, product) in inputs.iter().zip(rq.iter_mut()) {
            subset::at_secret(self.cpu, self.units(), input, product, &mut unused);
        }
        let mut symbols = Secret::<[Symbols; GROUP]>::zeroed();
        narrow::symbols(self.cpu, &rq[..inputs.len()], &mut symbols[..inputs.len()]);
        symbols
    }
}

/// A `spring-crt-128` key with the table that evaluates it at many secret inputs at once.
pub(crate) struct BatchKey {
    key: Key,
    table: Option<sliced::Table>,
}

impl BatchKey {
    pub(crate) fn new(key: Key) -> Self {
        assert_eq!(key.variant, Variant::CRT_128);
        let useful = sliced::break_even(key.cpu) <= sliced::batch_len(key.cpu);
        let table = useful.then(|| sliced::Table::new(key.units()));
        Self { key, table }
    }

    /// The number of inputs in a full batch.
    pub(crate) fn batch_len(&self) -> usize {
        sliced::batch_len(self.key.cpu)
    }

    /// Replaces each input by its output. `scratch` is working memory, made when first needed.
    pub(crate) fn evaluate(
        &self,
        scratch: &mut Option<SecretBox<sliced::Scratch>>,
        blocks: &mut [u128],
    ) {
        let cpu = self.key.cpu;
        for batch in blocks.chunks_mut(self.batch_len()) {
            match &self.table {
                Some(table) if batch.len() >= sliced::break_even(cpu) => {
                    let scratch =
                        scratch.get_or_insert_with(|| SecretBox::new(sliced::Scratch::new(cpu)));
                    sliced::evaluate(cpu, table, scratch, batch);
                }
                _ => self.key.round(batch),
            }
        }
    }

    /// The output at one input.
    pub(crate) fn crt(&self, input: u128) -> u128 {
        self.key.crt(input)
    }

    fn evaluate_bytes(&self, inputs: &[u8], outputs: &mut [u8]) {
        let (mut scratch, mut blocks) = (None, Secret([0; 64]));
        let outputs = outputs.as_chunks_mut().0.chunks_mut(blocks.len());
        for (inputs, outputs) in inputs.as_chunks().0.chunks(blocks.len()).zip(outputs) {
            for (block, &input) in blocks.iter_mut().zip(inputs) {
                *block = u128::from_be_bytes(input);
            }
            self.evaluate(&mut scratch, &mut blocks[..inputs.len()]);
            for (output, block) in outputs.iter_mut().zip(blocks.iter()) {
                *output = block.to_be_bytes();
            }
        }
    }
}
