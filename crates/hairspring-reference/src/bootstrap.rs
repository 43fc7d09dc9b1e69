//! SPRING keys without SHAKE (section 4). `None` means that `boot` ran out of blocks.

use crate::bits::{self, gray};
use crate::spring::{Rounding, Spring, Variant};

const UNIT: usize = 128;

/// The function whose keystream is `boot(units)`.
fn boot(units: &[u8]) -> Spring<'_> {
    let variant = Variant {
        k: units.len() / UNIT - 1,
        rounding: Rounding::Rs { p: 16, d: 1 },
    };
    Spring::new(variant, units)
}

/// The expanded key of the SPRING algorithm `name`, from a 640-byte master key.
pub fn chain(name: &str, master: &[u8]) -> Option<Vec<u8>> {
    assert_eq!(master.len(), 5 * UNIT);
    let mut key = master.to_vec();
    for len in [7 * UNIT, 31 * UNIT, crate::expanded_key_len(name)] {
        key = boot(&key).keystream(&[], 0, len);
        if key.len() < len {
            return None;
        }
    }
    Some(key)
}

/// The 65 units that a 384-byte master key grows into, and the block at which their keystream starts.
pub fn circular(master: &[u8]) -> Option<(Vec<u8>, u64)> {
    assert_eq!(master.len(), 3 * UNIT);
    let mut key = master.to_vec();
    let mut unused = Vec::new();
    let mut empty_in_a_row = 0;
    let mut c = 0;
    while key.len() < 65 * UNIT {
        let blocks = 1 << (key.len() / UNIT - 1);
        if c == blocks || empty_in_a_row == 64 {
            return None;
        }
        let block = boot(&key).output(gray(c));
        empty_in_a_row = if block.is_empty() {
            empty_in_a_row + 1
        } else {
            0
        };
        unused.extend(block);
        while unused.len() >= 8 * UNIT && key.len() < 65 * UNIT {
            key.extend(bits::pack(&unused[..8 * UNIT]));
            unused.drain(..8 * UNIT);
        }
        c += 1;
    }
    Some((key, c as u64))
}
