//! Recomputes the figures of the SPRING papers from the library, and fails if one is wrong.

use std::process::ExitCode;

use hairspring::{Error, KEY_LEN, Keystream, hazmat};
use hairspring_evidence::{random, seeded};

const Q: f64 = 257.0;
const OBSERVED_BLOCKS: u64 = 1 << 18;

/// The chance that none of `count` uniform coefficients is 256.
fn survival(count: i32) -> f64 {
    (1.0 - 1.0 / Q).powi(count)
}

/// The share of coefficients that the library drops, from the length of a keystream's last blocks.
fn observed_loss(run_len: i32) -> Result<f64, Error> {
    let name = format!("spring-rs-128-p16-d{run_len}");
    let key = random(&mut seeded(run_len as u64), KEY_LEN);
    let mut stream = Keystream::new(&name, &key, b"public nonce")?;
    hazmat::seek_block(&mut stream, (1 << 32) - OBSERVED_BLOCKS)?;
    let mut whole = vec![0; 64 * OBSERVED_BLOCKS as usize];
    Ok(1.0 - stream.fill_up_to(&mut whole) as f64 / whole.len() as f64)
}

/// Whether an observed loss is within four standard deviations of that for `run_len`.
fn fits(observed: f64, run_len: i32) -> bool {
    let (loss, runs) = (
        1.0 - survival(run_len),
        128 * OBSERVED_BLOCKS / run_len as u64,
    );
    (observed - loss).abs() < 4.0 * (loss * (1.0 - loss) / runs as f64).sqrt()
}

/// `log2` of the chance that at least `least` of 128 coefficients are 256.
fn log2_rejections(least: i32) -> f64 {
    let choose = |k| {
        (0..k)
            .map(|i| f64::from(128 - i) / f64::from(i + 1))
            .product::<f64>()
    };
    let exactly = |k| choose(k) * Q.powi(-k) * survival(128 - k);
    (least..=128).map(exactly).sum::<f64>().log2()
}

/// A lower bound on the weight of any XOR of the code's output bits, as a function of its input.
///
/// If 64 independent words of length 127 share the roots `α^1, …, α^n`, every word that they span
/// has more than `n` bits set (the BCH bound). A parity bit then makes an odd bound even.
fn distance_bound(code: impl Fn(u128) -> u64) -> u32 {
    // Input bit 64 is the parity bit, and the cyclic positions start after it.
    let columns: Vec<u64> = (0..128).map(|j| code(1 << ((j + 65) % 128))).collect();
    if rank(&columns) < 64 {
        return 0;
    }
    // The powers of `x` modulo `x^7 + x + 1`. Each but the first generates the field.
    let double = |&power: &u8| Some((power << 1 ^ ((power >> 6) * 0x83)) & 0x7f);
    let powers: Vec<u8> = std::iter::successors(Some(1), double).take(127).collect();
    let is_root = |log: usize| {
        (0..7).all(|bit| {
            let terms = (0..127).filter(|j| powers[log * j % 127] >> bit & 1 == 1);
            terms.fold(0, |sum, j| sum ^ columns[j]) == 0
        })
    };
    let run = |log: usize| (1..127).take_while(|n| is_root(log * n)).count() as u32;
    let bound = 1 + (1..127).map(run).fold(0, u32::max);
    let all_even = columns.iter().fold(0, |sum, column| sum ^ column) == 0;
    bound.next_multiple_of(if all_even { 2 } else { 1 })
}

fn rank(vectors: &[u64]) -> usize {
    let mut basis: Vec<u64> = Vec::new();
    for &vector in vectors {
        let reduced = basis.iter().fold(vector, |v, known| v.min(v ^ known));
        basis.extend((reduced != 0).then_some(reduced));
    }
    basis.len()
}

/// The bias of the library's rounding, over the 257 values of a coefficient.
fn rounding_bias() -> f64 {
    let sign = |value| 1.0 - 2.0 * (hazmat::round_bch(&[value; 128]) & 1) as f64;
    (0..257).map(sign).sum::<f64>().abs() / Q
}

fn main() -> Result<ExitCode, Error> {
    let mut sound = true;
    let mut row = |figure: &str, paper: &str, here: String, holds: bool| {
        let verdict = if holds { "ok" } else { "FAILED" };
        println!("{verdict:<7}{figure:<46}paper: {paper:<10}here: {here}");
        sound &= holds;
    };

    // With D = 1 the paper gives all that is dropped, and otherwise the good coefficients only.
    for (run_len, paper) in [(1, 0.4), (8, 2.7), (16, 5.7)] {
        let (loss, observed) = (1.0 - survival(run_len), observed_loss(run_len)?);
        let (what, figure) = match run_len {
            1 => ("coefficients", 100.0 * loss),
            _ => ("good coefficients", 100.0 * (1.0 - survival(run_len - 1))),
        };
        let (all, seen) = (100.0 * loss, 100.0 * observed);
        row(
            &format!("{what} dropped, D = {run_len}"),
            &format!("{paper}%"),
            format!("{figure:.3}%; of all {all:.3}%, observed {seen:.3}%"),
            (figure - paper).abs() < 0.05 && fits(observed, run_len),
        );
    }
    let bits = 512.0 * survival(1);
    row(
        "bits in a block, P = 16, D = 1",
        "510",
        format!("{bits:.2}"),
        bits.round() == 510.0,
    );
    let (short, or_exact) = (log2_rejections(33), log2_rejections(32));
    row(
        "an RS-PRF output has under 96 symbols",
        "< 2^-156",
        format!("2^{short:.1}; 96 or fewer, 2^{or_exact:.1}"),
        short < -156.0,
    );

    let (bias, distance) = (rounding_bias(), distance_bound(hazmat::bch_code));
    row(
        "bias of a rounded bit",
        "1/257",
        format!("1/{}", 1.0 / bias),
        bias == 1.0 / Q,
    );
    row(
        "distance of the BCH code",
        "22",
        format!("at least {distance}"),
        distance == 22,
    );
    let log2_bias = f64::from(distance) * bias.log2();
    row(
        "bias of an XOR of SPRING-BCH's bits",
        "2^-177",
        format!("2^{log2_bias:.1}, which the paper rounds down"),
        log2_bias.floor() == -177.0,
    );
    // Twice the distance is at most the bias times the square root of 2^64.
    let log2_distance = log2_bias + 32.0 - 1.0;
    row(
        "SPRING-BCH's distance from uniform",
        "2^-145",
        format!("2^{log2_distance:.1}"),
        log2_distance.ceil() == -145.0,
    );

    let observed = observed_loss(8)?;
    let caught = !fits(observed, 7) && !fits(observed, 9);
    row(
        "control: runs of 8 taken for 7 or 9",
        "-",
        format!("refused: {caught}"),
        caught,
    );
    let faulty = distance_bound(|rounded| hazmat::bch_code(rounded) ^ (rounded & 1) as u64);
    row(
        "control: a code with one wrong bit",
        "-",
        format!("at least {faulty}"),
        faulty < 22,
    );

    Ok(if sound {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
