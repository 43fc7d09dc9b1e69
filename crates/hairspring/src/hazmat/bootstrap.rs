//! The two key bootstraps of "Stretching SPRING".

use alloc::vec::Vec;

use zeroize::{ZeroizeOnDrop, Zeroizing};

use crate::algorithm::Family;
use crate::backend::Cpu;
use crate::spring::{Rounding, Variant, bootstrap};
use crate::{Algorithm, Argument, DEFAULT_SEED, Error, Keystream};

/// The expanded key of the SPRING algorithm `name`, grown from a 640-byte master key.
///
/// The name only sets the length, so a master key must serve one algorithm alone.
pub fn chain_bootstrap(name: &str, master_key: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let algorithm: Algorithm = name.parse()?;
    let Family::Spring(variant) = algorithm.family() else {
        return Err(algorithm.unsupported("cannot be bootstrapped: only SPRING keys can"));
    };
    let master_key = Argument::MasterKey.array(master_key)?;
    bootstrap::chain(Cpu::active(), master_key, variant.expanded_key_len())
}

/// A `spring-rs-64-pP-dD` keystream whose key is grown from a 384-byte master key by its own first
/// blocks.
///
/// Those blocks are the key, so it cannot be exported, rewound or evaluated at a chosen input.
#[derive(Debug)]
pub struct CircularKeystream {
    stream: Keystream,
    first_block: u64,
}

impl CircularKeystream {
    /// Grows the key, and starts at the first block that is not part of it.
    pub fn new(name: &str, master_key: &[u8]) -> Result<Self, Error> {
        let algorithm: Algorithm = name.parse()?;
        let Family::Spring(Variant {
            input_bits: 64,
            rounding: Rounding::Rs { .. },
        }) = algorithm.family()
        else {
            return Err(
                algorithm.unsupported("takes no circular key: only spring-rs-64-pP-dD does")
            );
        };
        let master_key = Argument::MasterKey.array(master_key)?;
        let (expanded, first_block) = bootstrap::circular(Cpu::active(), master_key)?;
        let mut stream = Keystream::from_expanded(algorithm, &DEFAULT_SEED, &expanded, &[])?;
        stream.seek_block(first_block)?;
        Ok(Self {
            stream,
            first_block,
        })
    }

    /// The counter at which the keystream starts.
    pub fn first_block(&self) -> u64 {
        self.first_block
    }

    /// As [`Keystream::fill`].
    pub fn fill(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.stream.fill(out)
    }

    /// As [`Keystream::apply`].
    pub fn apply(&mut self, data: &mut [u8]) -> Result<(), Error> {
        self.stream.apply(data)
    }
}

impl ZeroizeOnDrop for CircularKeystream {}
