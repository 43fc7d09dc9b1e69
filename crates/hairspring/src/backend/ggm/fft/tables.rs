//! The powers of `ζ = exp(2πi/512)`, computed in integers while compiling.

use super::points::{Points, coefficient_at};

/// The fixed point of the arithmetic here.
const ONE: i128 = 1 << 62;
/// `round(π·2^62)`.
const PI: i128 = 0xc90f_daa2_2168_c235;

/// The cosine and sine of `ζ^t`, within `2^-57`, and exact on the axes.
const fn fixed_root(t: usize) -> [i128; 2] {
    let angle = PI * (t % 128) as i128 / 256;
    // The series of exp(i·angle), each term added to its own axis.
    let (mut axes, mut term, mut n) = ([0; 4], ONE, 0);
    while term != 0 {
        axes[(n + t / 128) % 4] += term;
        n += 1;
        term = term * angle / ONE / n as i128;
    }
    [axes[0] - axes[2], axes[1] - axes[3]]
}

const fn real(fixed: i128) -> f64 {
    fixed as f64 / ONE as f64
}

/// `ζ^t` as real and imaginary parts.
const fn root(t: usize) -> [f64; 2] {
    let [cos, sin] = fixed_root(t);
    [real(cos), real(sin)]
}

/// The exponent of `ζ^-t`.
const fn minus(t: usize) -> usize {
    512 - t % 512
}

/// The `Points` that hold `$value` at each place `$i`.
macro_rules! points {
    (|$i:ident| $value:expr) => {{
        let (mut points, mut $i) = (Points::ZERO, 0);
        while $i < 128 {
            [points.0[$i], points.0[128 + $i]] = $value;
            $i += 1;
        }
        points
    }};
}

/// The digits `k4 + 2·k3 + 8·k2` of the frequency at `8·k2 + 4·k4 + k3`.
const fn frequency_at(place: usize) -> usize {
    place / 8 * 8 + place % 4 * 2 + place / 4 % 2
}

/// `ζ^(16·n3·(4·k4 + 1))` at `4·k4 + n3`.
pub(super) static FORWARD_3: Points = points!(|i| root(16 * (i % 4) * (4 * (i / 4) + 1)));

/// `ζ^(4·n2·(4·k + 1))` at `8·n2 + place`, for the frequency `k < 8` at `place`.
pub(super) static FORWARD_2: Points =
    points!(|i| root(4 * (i / 8) * (4 * frequency_at(i % 8) + 1)));

/// `ζ^(n1·(4·k + 1))` at `32·n1 + place`, for the frequency `k < 32` at `place`.
pub(super) static FORWARD_1: Points = points!(|i| root(i / 32 * (4 * frequency_at(i % 32) + 1)));

/// `ζ^(-32·n1·k2)` at `4·n1 + k2`.
pub(super) static INVERSE_2: Points = points!(|i| root(minus(32 * (i / 4) * (i % 4))));

/// `ζ^(-8·n·k3)` at `16·k3 + place`, for the coefficient `n < 16` at `place`.
pub(super) static INVERSE_3: Points =
    points!(|i| root(minus(8 * (i / 16) * coefficient_at(i % 16))));

/// `ζ^(-n·(4·k4 + 1)) / 128` at `64·k4 + place`, for the coefficient `n < 64` at `place`.
pub(super) static INVERSE_4: Points = points!(|i| {
    let [re, im] = root(minus(coefficient_at(i % 64) * (4 * (i / 64) + 1)));
    [re / 128.0, im / 128.0]
});

#[cfg(test)]
mod tests {
    use super::*;

    /// The error bound needs more precision than any result would show.
    #[test]
    fn roots_multiply_as_they_should_to_beyond_an_f64() {
        assert_eq!(root(64), [core::f64::consts::FRAC_1_SQRT_2; 2]);
        for (s, t) in (0..512).flat_map(|s| [(s, 1), (s, s), (s, minus(s))]) {
            let ([a, b], [c, d], [re, im]) = (fixed_root(s), fixed_root(t), fixed_root(s + t));
            let errors = [(a * c - b * d) / ONE - re, (a * d + b * c) / ONE - im];
            assert!(errors.iter().all(|e| e.abs() < ONE >> 57), "{s} + {t}");
        }
    }
}
