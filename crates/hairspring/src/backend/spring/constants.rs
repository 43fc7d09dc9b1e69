//! The transform's constants, all computed and bounds-checked at compile time.

use super::Logs;
use crate::backend::lanes::Lanes;
use crate::z257::{ROOT, inverse, public_log, public_pow};

/// `128 * 257`: added to keep the inputs of `twiddle` unsigned.
pub(super) const OFFSET: u16 = 32896;

/// `1/41`, the root that interpolation uses.
const Z: i32 = inverse(ROOT);

/// Input `m` of the 16-point transform is row `i2 = -m`, which makes its root `z^-16 = 2`.
pub(super) const fn row(m: usize) -> usize {
    (16 - m) % 16
}
const _: () = assert!(public_pow(Z, 16 * row(1)) == 2);

/// The logarithms of the factors that the 16-point transform expects on its inputs: 4 where bit 1
/// of `m` is set, which saves `dft8` four shifts, and 1/86 where bit 0 is, which `Plan::join` undoes.
const INPUT_SCALES: [u8; 128] = {
    let (mut scales, mut i) = ([0; 128], 0);
    while i < 128 {
        let m = row(i / 8);
        scales[i] = public_log(public_pow(4, m >> 1 & 1) * public_pow(inverse(86), m & 1));
        i += 1;
    }
    scales
};

/// Multiplies a key's first unit by the factors that every kernel expects on a product.
///
/// The parity of a centred `b` is the nearest-rounding of `b / 2`, so with `parity`, which halves
/// the product, SPRING-BCH's rounding serves SPRING-CRT.
pub(crate) fn prepare(first_unit: &mut Logs, parity: bool) {
    let half = if parity {
        const { public_log(inverse(2)) }
    } else {
        0
    };
    for (log, scale) in first_unit.0.iter_mut().zip(INPUT_SCALES) {
        *log = log.wrapping_add(scale).wrapping_add(half);
    }
}

/// The logarithm of `X` at each of the 128 points.
pub(super) const LOG_X: [u8; 128] = {
    let (mut logs, mut i) = ([0; 128], 0);
    let root = public_log(ROOT);
    while i < 128 {
        logs[i] = root.wrapping_mul(2 * i as u8 + 1);
        i += 1;
    }
    logs
};

/// `3^(step n) - less` for `n` in `0..16`.
const fn powers_of_three(step: usize, less: i32) -> [u8; 16] {
    let (mut table, mut n) = ([0; 16], 0);
    while n < 16 {
        let entry = public_pow(3, step * n) - less;
        assert!(entry < 256);
        table[n] = entry as u8;
        n += 1;
    }
    table
}
pub(super) const LOW_POWERS: [u8; 16] = powers_of_three(1, 0);
pub(super) const HIGH_POWERS_LESS_ONE: [u8; 16] = powers_of_three(16, 1);

/// The number nearest zero that equals `x` modulo 257.
const fn centre(x: i32) -> i32 {
    (x.rem_euclid(257) + 128) % 257 - 128
}

/// `w` as an operand of `twiddle`.
const fn factor(w: i32, paired: bool) -> u16 {
    let w = centre(w);
    assert!(w.abs() <= 127);
    if paired {
        u16::from_le_bytes([w as u8, -w as u8])
    } else {
        w as u16
    }
}

/// Each of a column's four first butterflies may be scaled by any factor, which later twiddles
/// undo. These are the first scales, in the order of a search through `1..128`, that pass the
/// bound in `column`.
const SCALES: [[i32; 4]; 16] = [
    [1, 1, 1, 1],
    [1, 2, 9, 9],
    [2, 2, 68, 2],
    [1, 5, 13, 12],
    [4, 4, 32, 1],
    [2, 6, 9, 1],
    [1, 11, 1, 11],
    [3, 5, 19, 6],
    [1, 2, 2, 2],
    [1, 1, 23, 2],
    [1, 1, 4, 2],
    [1, 3, 5, 1],
    [1, 1, 1, 1],
    [2, 3, 20, 38],
    [1, 1, 17, 1],
    [1, 14, 46, 12],
];

/// Where each layer's factors start in a column's 24 constants.
pub(super) const LAYER_6: usize = 8;
pub(super) const LAYER_7: usize = 12;
pub(super) const TWIST: usize = 16;

/// The constants of the 8-point transform on column `j1`.
///
/// A twiddle by `w` gives at most `255 |w|`, whatever its input. Every value is `OFFSET` plus one
/// twiddled term from each of a few butterflies, so it stays in `1..=65535` if their factors'
/// sizes add up to at most 127, which is asserted here.
const fn column(j1: usize, paired: bool) -> [u16; 24] {
    let scale = SCALES[j1];
    let mut w = [0; TWIST];
    let mut n = 0;
    while n < 4 {
        w[n] = scale[n];
        w[n + 4] = scale[n] * public_pow(Z, 8 * j1);
        let (parity, k) = (n / 2, n % 2);
        w[LAYER_6 + n] =
            scale[parity] * inverse(scale[parity + 2]) * public_pow(Z, 4 * (j1 + 16 * k));
        w[LAYER_7 + n] = scale[0] * inverse(scale[1]) * public_pow(Z, 2 * (j1 + 16 * n));
        n += 1;
    }

    let (mut size, mut constants) = ([0; TWIST], [0; 24]);
    n = 0;
    while n < TWIST {
        size[n] = centre(w[n]).abs();
        constants[n] = factor(w[n], paired);
        n += 1;
    }
    n = 0;
    while n < 4 {
        assert!(size[n] + size[n + 4] <= 127);
        assert!(size[1] + size[5] + size[LAYER_6 + 2 + n % 2] <= 127);
        assert!(size[0] + size[4] + size[LAYER_6 + n % 2] + size[LAYER_7 + n] <= 127);
        n += 1;
    }

    // `dft8` leaves every fourth column four times too big.
    let gain = if j1.is_multiple_of(4) { 4 } else { 1 };
    n = 0;
    while n < 8 {
        let twist = public_pow(Z, j1 + 16 * n) * inverse(128 * gain * scale[0]) % 257;
        constants[TWIST + n] = (255 * (257 - twist)) as u16;
        n += 1;
    }
    constants
}

/// Every constant, in the two layouts that the kernels load.
pub(super) struct Plan {
    /// The factors that join two 8-point transforms, each twice: `86 * 2^k`, whose sizes are at
    /// most 107 where those of `2^k` would reach 128.
    pub(super) join: [[u8; 4]; 8],
    /// `columns[j1][n]`: constant `n` of column `j1`, twice.
    pub(super) columns: [[[u8; 4]; 24]; 16],
    /// `across[h][n]`: constant `n` of the columns `8h..8h + 8`.
    pub(super) across: [[[u8; 16]; 24]; 2],
}

impl Plan {
    #[inline(always)]
    pub(super) fn of<V: Lanes>() -> &'static Self {
        static PAIRED: Plan = Plan::new(true);
        static PLAIN: Plan = Plan::new(false);
        // Hidden from the compiler, which would turn one multiplication by a known constant
        // into several shifts and additions.
        core::hint::black_box(if V::PAIRED_FACTORS { &PAIRED } else { &PLAIN })
    }

    const fn new(paired: bool) -> Self {
        let mut plan = Self {
            join: [[0; 4]; 8],
            columns: [[[0; 4]; 24]; 16],
            across: [[[0; 16]; 24]; 2],
        };
        let mut j1 = 0;
        while j1 < 16 {
            if j1 < 8 {
                let [low, high] = factor(86 << j1, paired).to_le_bytes();
                plan.join[j1] = [low, high, low, high];
            }
            let (constants, mut n) = (column(j1, paired), 0);
            while n < 24 {
                let [low, high] = constants[n].to_le_bytes();
                plan.columns[j1][n] = [low, high, low, high];
                plan.across[j1 / 8][n][j1 % 8 * 2] = low;
                plan.across[j1 / 8][n][j1 % 8 * 2 + 1] = high;
                n += 1;
            }
            j1 += 1;
        }
        plan
    }
}
