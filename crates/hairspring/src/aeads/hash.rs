//! The polynomial hash of LAE2, `lae-rs` and `lae-mlwr`, which share POLYVAL's field.

use crate::backend::{Block, Cpu, polyval};
use crate::secret::{Secret, SecretSlice};

/// The most blocks that share one reduction.
pub(super) const MAX_POWERS: usize = 64;

/// The powers of a hash key.
pub(super) struct HashKey {
    cpu: Cpu,
    powers: SecretSlice<Block>,
}

impl HashKey {
    /// A POLYVAL key for about `len` bytes. Each further power costs a product and saves
    /// reductions, which balance near the square root of the number of blocks.
    pub(super) fn polyval(cpu: Cpu, key: &Block, len: usize) -> Self {
        let count = (2 * (len / 16).isqrt()).next_power_of_two().min(MAX_POWERS);
        let mut powers = SecretSlice::zeroed(count);
        polyval::powers(cpu, key, &mut powers);
        Self { cpu, powers }
    }

    /// A long-lived key that multiplies by `factor` itself. POLYVAL's product has a further
    /// `x^-128`, so its key is `factor · x^128`.
    pub(super) fn plain(cpu: Cpu, factor: u128) -> Self {
        /// `x^256` modulo `x^128 + x^127 + x^126 + x^121 + 1`.
        const X_256: u128 = {
            let (mut power, mut n) = (1u128, 0);
            while n < 256 {
                power = (power << 1) ^ ((power >> 127) * (0xc2 << 120 | 1));
                n += 1;
            }
            power
        };
        let mut key = Secret([0; 16]);
        polyval::absorb(
            cpu,
            &[X_256.to_le_bytes()],
            &mut key,
            &[factor.to_le_bytes()],
        );
        Self::polyval(cpu, &key, usize::MAX)
    }

    /// Continues the hash `state` over `blocks`.
    pub(super) fn absorb(&self, state: &mut Block, blocks: &[Block]) {
        if !blocks.is_empty() {
            polyval::absorb(self.cpu, &self.powers, state, blocks);
        }
    }
}

/// The last, short block of a string, padded with zeros.
pub(super) fn padded(tail: &[u8]) -> Block {
    let mut block = [0; 16];
    block[..tail.len()].copy_from_slice(tail);
    block
}
