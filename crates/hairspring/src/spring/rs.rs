//! Rejection sampling for every `P` and `D`. Branches depend only on where rejections fall.

use crate::backend::spring::narrow::Symbols;
use crate::bits::{BitWriter, Pending};
use crate::secret::Secret;

/// This many empty blocks in a row end a keystream.
pub(super) const EMPTY_LIMIT: u32 = 64;
/// The length of SPRING-RS-PRF's output.
pub(super) const PRF_SYMBOLS: usize = 96;

/// The top `BITS` bits of each of 16 nibbles, side by side at the top of a word.
fn squeeze<const BITS: u32>(mut nibbles: u64) -> u64 {
    if BITS < 4 {
        // Each round joins neighbouring fields, whose kept bits are at their tops.
        for field in [4, 8, 16, 32] {
            let kept = BITS * field / 4;
            let pairs = (u128::from(u64::MAX) / ((1 << (2 * field)) - 1)) as u64;
            let tops = pairs * (((1 << kept) - 1) << (2 * field - kept));
            nibbles = nibbles & tops | (nibbles << field & tops) >> kept;
        }
    }
    nibbles
}

/// One bit for each of 16 coefficients, set if its run holds no rejection.
fn accepted(rejected: u16, run_len: u32) -> u16 {
    match run_len {
        1 => !rejected,
        8 => u16::from_le_bytes(
            rejected
                .to_le_bytes()
                .map(|run| if run == 0 { 0xff } else { 0 }),
        ),
        _ if rejected == 0 => 0xffff,
        _ => 0,
    }
}

fn write_as<const BITS: u32>(block: &Symbols, run_len: u32, writer: &mut BitWriter<'_>) -> bool {
    let mut any = false;
    for (n, &nibbles) in block.nibbles.as_chunks().0.iter().enumerate() {
        let symbols = squeeze::<BITS>(u64::from_be_bytes(nibbles));
        let rejected = (block.rejected >> (16 * n)) as u16;
        if rejected == 0 {
            writer.push(symbols, 16 * BITS);
            any = true;
            continue;
        }
        let mut rest = u32::from(accepted(rejected, run_len));
        while rest != 0 {
            let start = rest.trailing_zeros();
            let len = (rest >> start).trailing_ones();
            writer.push(symbols << (start * BITS), len * BITS);
            rest &= u32::MAX << (start + len);
            any = true;
        }
    }
    any
}

/// Appends a block's accepted symbols, and says whether there were any.
pub(super) fn write(
    block: &Symbols,
    symbol_bits: u32,
    run_len: u32,
    writer: &mut BitWriter<'_>,
) -> bool {
    match symbol_bits {
        1 => write_as::<1>(block, run_len, writer),
        2 => write_as::<2>(block, run_len, writer),
        3 => write_as::<3>(block, run_len, writer),
        _ => write_as::<4>(block, run_len, writer),
    }
}

/// Fills `output` with a block's first accepted symbols, and zeros if they run out.
pub(super) fn write_prf(block: &Symbols, symbol_bits: u32, output: &mut [u8]) {
    let mut all = Secret([0; 64 + BitWriter::SLACK]);
    let mut writer = BitWriter::new(&mut *all, Pending::default());
    write(block, symbol_bits, 1, &mut writer);
    writer.finish();
    output.copy_from_slice(&all[..output.len()]);
}
