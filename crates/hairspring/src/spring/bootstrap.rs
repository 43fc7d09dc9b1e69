//! Keys grown from a short master key by SPRING-RS itself: section 4 of the specification.

use alloc::vec;
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::rs;
use crate::Error;
use crate::backend::Cpu;
use crate::backend::spring::narrow::{self, Symbols};
use crate::backend::spring::{Logs, prepare};
use crate::bits::{BitWriter, Pending};
use crate::secret::Secret;

const UNIT_LEN: usize = 128;
pub(crate) const CHAIN_MASTER_LEN: usize = 5 * UNIT_LEN;
pub(crate) const CIRCULAR_MASTER_LEN: usize = 3 * UNIT_LEN;

/// The `boot` stream, whose key may grow between blocks.
struct Boot {
    cpu: Cpu,
    /// What has been produced, after the bytes that the stream was given to start with.
    bytes: Zeroizing<Vec<u8>>,
    len: usize,
    pending: Pending,
    blocks: u64,
    empty_run: u32,
}

impl Boot {
    fn new(cpu: Cpu, start: &[u8], total: usize) -> Self {
        let mut bytes = Zeroizing::new(vec![0; total + 64 + 2 * BitWriter::SLACK]);
        bytes[..start.len()].copy_from_slice(start);
        let (len, pending) = (start.len(), Pending::default());
        Self {
            cpu,
            bytes,
            len,
            pending,
            blocks: 0,
            empty_run: 0,
        }
    }

    /// The next block's product under `units`, unless they are too few to have that block.
    fn product(&self, units: &[u8]) -> Result<Secret<Logs>, Error> {
        let units = units.as_chunks::<UNIT_LEN>().0;
        let (input, mut product) = (self.blocks ^ self.blocks >> 1, Secret(Logs(units[0])));
        for bit in (0..u64::BITS as usize).filter(|bit| input >> bit & 1 == 1) {
            let unit = units.get(1 + bit).ok_or(Error::KeystreamExhausted)?;
            for (sum, &log) in product.0.0.iter_mut().zip(unit) {
                *sum = sum.wrapping_add(log);
            }
        }
        prepare(&mut product, false);
        Ok(product)
    }

    fn append_block(&mut self, product: &Logs) -> Result<(), Error> {
        let mut symbols = Secret::<[Symbols; 1]>::zeroed();
        narrow::symbols(self.cpu, core::slice::from_ref(product), &mut *symbols);
        let mut writer = BitWriter::new(&mut self.bytes[self.len..], self.pending);
        let any = rs::write(&symbols[0], 4, 1, &mut writer);
        let (written, pending) = writer.finish();
        (self.len, self.pending) = (self.len + written, pending);
        self.blocks += 1;
        self.empty_run = if any { 0 } else { self.empty_run + 1 };
        if self.empty_run == rs::EMPTY_LIMIT {
            return Err(Error::KeystreamExhausted);
        }
        Ok(())
    }

    fn into_bytes(mut self, total: usize) -> Zeroizing<Vec<u8>> {
        self.bytes.truncate(total);
        self.bytes
    }
}

/// An expanded key of `len` bytes, by way of keys of 7 and 31 units.
pub(crate) fn chain(
    cpu: Cpu,
    master: &[u8; CHAIN_MASTER_LEN],
    len: usize,
) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut units = Zeroizing::new(master.to_vec());
    for total in [7 * UNIT_LEN, 31 * UNIT_LEN, len] {
        let mut boot = Boot::new(cpu, &[], total);
        while boot.len < total {
            boot.append_block(&*boot.product(&units)?)?;
        }
        units = boot.into_bytes(total);
    }
    Ok(units)
}

/// A key of 65 units that is its own stream's start, and the first block that is not part of it.
pub(crate) fn circular(
    cpu: Cpu,
    master: &[u8; CIRCULAR_MASTER_LEN],
) -> Result<(Zeroizing<Vec<u8>>, u64), Error> {
    let total = 65 * UNIT_LEN;
    let mut boot = Boot::new(cpu, master, total);
    while boot.len < total {
        boot.append_block(&*boot.product(&boot.bytes[..boot.len])?)?;
    }
    let first_block = boot.blocks;
    Ok((boot.into_bytes(total), first_block))
}
