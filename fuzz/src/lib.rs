//! What the fuzz targets share.

pub mod differential;
pub mod edit;

use std::sync::LazyLock;

use arbitrary::Arbitrary;

/// Whether this is a control run, in which each target spoils some of the library's answers.
/// The fuzzer must find an input that shows it.
pub fn fault_is_planted() -> bool {
    static PLANTED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("PLANT_FAULT").is_some());
    *PLANTED
}

/// The item that `choice` lands on.
pub fn pick<T>(items: &[T], choice: u8) -> &T {
    &items[usize::from(choice) % items.len()]
}

/// A long string from a short description: random or constant, with constant runs laid over it.
/// Constant runs drive sums to the ends of their ranges, which random keys never reach.
#[derive(Arbitrary, Debug)]
pub struct Pattern {
    random: bool,
    seed: u8,
    runs: Vec<(u16, u8, u8)>,
}

impl Pattern {
    pub fn bytes(&self, len: usize) -> Vec<u8> {
        let mut bytes = match self.random {
            true => hairspring_reference::expand("fuzz", &[self.seed], len),
            false => vec![self.seed; len],
        };
        for &(start, run, byte) in &self.runs {
            let start = usize::from(start) % len.max(1);
            bytes[start..len.min(start + usize::from(run))].fill(byte);
        }
        bytes
    }
}
