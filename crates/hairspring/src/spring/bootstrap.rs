//! Keys grown from a short master key by SPRING-RS itself: section 4 of the specification.

use alloc::vec;
use alloc::vec::Vec;

use zeroize::Zeroizing;

use super::rs;
use crate::Error;
use crate::backend::Cpu;
use crate::backend::spring::{Logs, Symbols, narrow, prepare};
use crate::bits::Pending;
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
    sampler: rs::Sampler,
}

impl Boot {
    fn new(cpu: Cpu, start: &[u8], total: usize) -> Self {
        let mut bytes = Zeroizing::new(vec![0; total + 64 + rs::SLACK]);
        bytes[..start.len()].copy_from_slice(start);
        let (len, pending) = (start.len(), Pending::new(0));
        Self {
            cpu,
            bytes,
            len,
            pending,
            blocks: 0,
            sampler: rs::Sampler::default(),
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
        let out = &mut self.bytes[self.len..];
        self.len += self.sampler.write(&*symbols, 4, 1, &mut self.pending, out);
        self.blocks += 1;
        if self.sampler.stalled() {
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
