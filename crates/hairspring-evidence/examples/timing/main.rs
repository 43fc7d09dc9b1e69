//! Times the library on a fixed secret against random ones, and fails if the two can be told apart.
//!
//! `timing SECONDS [BACKEND...]` spends about that long on each case. `scripts/timing` runs it.

mod cases;
mod welch;

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use hairspring::rand_core::Rng;
use hairspring::{Backend, SpringRng};
use hairspring_evidence::seeded;

use cases::Case;
use welch::Sample;

/// dudect's threshold. Chance alone stays under 5 or so.
const LEAK: f64 = 10.0;
/// Inputs are made this many at a time, so that making one does not disturb its own timing.
const BATCH_LEN: usize = 64;
const MIN_BATCHES: usize = 16;

fn measure_batch(case: &mut Case, rng: &mut SpringRng, inputs: &mut [u8]) -> [Sample; BATCH_LEN] {
    let mut samples = [(); BATCH_LEN].map(|()| (0, rng.next_u32() & 1 == 1));
    // Both classes are written in the same way, which leaves the caches in the same state.
    for (input, &(_, fixed)) in inputs.chunks_mut(case.fixed.len()).zip(&samples) {
        let random = (case.random)(rng);
        let mask = std::hint::black_box(u8::from(fixed).wrapping_neg());
        for ((byte, random), fixed) in input.iter_mut().zip(random).zip(&case.fixed) {
            *byte = random ^ (random ^ fixed) & mask;
        }
    }
    for (input, (time, _)) in inputs.chunks(case.fixed.len()).zip(&mut samples) {
        let start = Instant::now();
        (case.run)(input);
        *time = start.elapsed().as_nanos().try_into().unwrap_or(u32::MAX);
    }
    samples
}

fn measure(case: &mut Case, rng: &mut SpringRng, seconds: f64) -> Vec<Sample> {
    let mut inputs = vec![0; BATCH_LEN * case.fixed.len()];
    // The fastest of three warming batches sets the count, so a busy machine takes as many samples.
    let warm = |_| {
        let start = Instant::now();
        measure_batch(case, rng, &mut inputs);
        start.elapsed().as_secs_f64()
    };
    let batch_seconds = (0..3).map(warm).fold(f64::INFINITY, f64::min);
    let batches = 0..MIN_BATCHES.max((seconds / batch_seconds) as usize);
    batches
        .flat_map(|_| measure_batch(case, rng, &mut inputs))
        .collect()
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let seconds = arguments.next().and_then(|seconds| seconds.parse().ok());
    let seconds: f64 = seconds.ok_or("usage: timing SECONDS [BACKEND...]")?;
    let mut backends: Vec<Backend> = arguments
        .map(|name| name.parse())
        .collect::<Result<_, _>>()?;
    if backends.is_empty() {
        backends.extend(Backend::available());
    }
    let (mut rng, mut status) = (seeded(0), ExitCode::SUCCESS);
    for backend in backends {
        backend.select()?;
        println!(
            "{backend:<58}{:>9}{:>11}{:>8}",
            "samples", "median ns", "|t|"
        );
        for mut case in cases::all(&mut rng)? {
            let mut samples = measure(&mut case, &mut rng, seconds);
            let t = welch::largest_t(&mut samples);
            let (count, median) = (samples.len(), samples[samples.len() / 2].0);
            let verdict = match (t > LEAK, case.leaks) {
                (false, false) => "ok",
                (true, true) => "caught",
                (true, false) => "LEAK",
                (false, true) => "NOT CAUGHT",
            };
            println!(
                "  {:<56}{count:>9}{median:>11}{t:>8.1}  {verdict}",
                case.name
            );
            if (t > LEAK) != case.leaks {
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
