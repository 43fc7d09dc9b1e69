//! The SPRING PRFs and keystreams: sections 3 and 4 of the specification.
//!
//! A key is a list of ring units. The input's bits select some, and the output is their product's
//! coefficients, rounded. Units are stored as logarithms, so the product is a sum of bytes.

pub(crate) mod bootstrap;
mod counter;
mod generator;
mod key;
mod rs;
mod stream;

pub(crate) use counter::StreamKey;
pub(crate) use key::{BatchKey, Key};
pub(crate) use stream::{Sink, Stream};

/// One of SPRING's variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    /// 64 or 128.
    pub(crate) input_bits: usize,
    pub(crate) rounding: Rounding,
}

/// How a product becomes output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Bch,
    Crt,
    /// `symbol_bits` is `log2 P`, and `run_len` is `D`.
    Rs {
        symbol_bits: u32,
        run_len: u32,
    },
    RsPrf {
        symbol_bits: u32,
    },
}

impl Rounding {
    /// The fastest SPRING-RS, which has a kernel of its own.
    pub(crate) const RS_P16_D16: Self = Self::Rs {
        symbol_bits: 4,
        run_len: 16,
    };

    /// The length of a block, if it is fixed.
    pub(crate) const fn block_bits(self) -> Option<usize> {
        match self {
            Self::Bch => Some(64),
            Self::Crt => Some(127),
            Self::Rs { .. } => None,
            Self::RsPrf { symbol_bits } => Some(rs::PRF_SYMBOLS * symbol_bits as usize),
        }
    }

    /// About how many blocks give `len` bytes, but no more than `limit`.
    fn blocks_for(self, len: usize, limit: usize) -> usize {
        let block_bits = self.max_block_bits();
        match len.saturating_mul(8) {
            bits if bits >= limit * block_bits => limit,
            bits => (bits as u32).div_ceil(block_bits as u32) as usize,
        }
    }

    /// The length of a block with nothing rejected.
    const fn max_block_bits(self) -> usize {
        match (self, self.block_bits()) {
            (Self::Rs { symbol_bits, .. }, _) => 128 * symbol_bits as usize,
            (_, bits) => bits.expect("only SPRING-RS's blocks vary"),
        }
    }
}

impl Variant {
    pub(crate) const CRT_128: Self = Self {
        input_bits: 128,
        rounding: Rounding::Crt,
    };

    const fn unit_len(self) -> usize {
        match self.rounding {
            Rounding::Crt => 192,
            _ => 128,
        }
    }

    pub(crate) const fn expanded_key_len(self) -> usize {
        (self.input_bits + 1) * self.unit_len()
    }

    /// The width of the counter. With a 128-bit input, a nonce fills the rest.
    const fn counter_bits(self) -> usize {
        if self.input_bits == 64 { 64 } else { 32 }
    }

    /// The number of blocks in a keystream.
    pub(crate) const fn blocks(self) -> u128 {
        1 << self.counter_bits()
    }
}
