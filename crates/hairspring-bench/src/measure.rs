//! Times workloads in turn, so that whatever disturbs the machine disturbs them all alike.

use std::hint::black_box;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::task::Task;
use crate::workload::Workload;

/// How long to measure.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The length of one sample, unless one operation takes longer.
    sample: Duration,
    rounds: u32,
    /// The fewest samples of a workload too slow to join every round.
    least_samples: u32,
}

impl Effort {
    pub const FULL: Self = Self {
        sample: Duration::from_millis(2),
        rounds: 50,
        least_samples: 12,
    };
    /// For a few rows, while tuning.
    pub const BRIEF: Self = Self {
        rounds: 20,
        ..Self::FULL
    };
    pub const QUICK: Self = Self {
        sample: Duration::from_micros(100),
        rounds: 1,
        least_samples: 1,
    };
}

/// The time of one operation.
#[derive(Serialize, Deserialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub task: Task,
    /// In the best sample, which is the figure that the tables use.
    pub nanoseconds: f64,
    /// In the median sample. Far above the best, it shows a busy machine.
    pub median_nanoseconds: f64,
    pub samples: usize,
}

impl Measurement {
    /// Bytes a nanosecond, which is GB/s.
    pub fn speed(&self) -> f64 {
        self.task.bytes as f64 / self.nanoseconds
    }
}

struct Sampler {
    task: Task,
    workload: Workload,
    /// The operations in one sample.
    count: u64,
    /// The rounds that it joins.
    turns: u32,
    nanoseconds: Vec<f64>,
}

impl Sampler {
    fn run(&mut self) -> Result<Duration> {
        (self.workload)(self.count).with_context(|| format!("measuring {}", self.task))
    }

    /// Finds how many operations fill a sample, and how many samples there is time for.
    fn calibrate(&mut self, effort: Effort) -> Result<()> {
        if !self.task.operation.runs_a_command() {
            // The first call pays for tables and pages that later ones find ready.
            self.run()?;
        }
        let mut time = self.run()?;
        while time < effort.sample / 8 {
            self.count *= 4;
            time = self.run()?;
        }
        let samples_a_run = time.div_duration_f64(effort.sample);
        self.count = (self.count as f64 / samples_a_run).ceil() as u64;
        let affordable = f64::from(effort.rounds) / samples_a_run.max(1.0);
        self.turns = (affordable as u32).max(effort.least_samples);
        Ok(())
    }

    /// Takes a sample if one of its turns, which are spread evenly, falls in this round.
    fn join(&mut self, round: u32, rounds: u32) -> Result<()> {
        if round * self.turns / rounds != (round + 1) * self.turns / rounds {
            let time = self.run()?;
            self.nanoseconds
                .push(time.as_nanos() as f64 / self.count as f64);
        }
        Ok(())
    }

    fn finish(mut self) -> Measurement {
        self.nanoseconds.sort_by(f64::total_cmp);
        let samples = self.nanoseconds.len();
        Measurement {
            task: self.task,
            nanoseconds: self.nanoseconds[0],
            median_nanoseconds: self.nanoseconds[samples / 2],
            samples,
        }
    }
}

/// The core's clock in GHz, from a chain of XORs and additions that each wait one cycle for the last.
/// The time-stamp counter would not do: it ticks at a fixed rate, whatever the core's.
fn core_ghz() -> f64 {
    const PAIRS: u32 = 1 << 20;
    let [mut x, a, b] = black_box([1u64, 2, 3]);
    let start = Instant::now();
    for _ in 0..PAIRS {
        x = (x ^ a).wrapping_add(b);
    }
    black_box(x);
    f64::from(2 * PAIRS) / start.elapsed().as_nanos() as f64
}

/// The measurements, and the fastest core clock seen among them, in GHz.
pub fn interleave(
    tasks: Vec<Task>,
    workloads: Vec<Workload>,
    effort: Effort,
) -> Result<(Vec<Measurement>, f64)> {
    let progress = |text: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r\x1b[K{text}");
        }
    };
    progress("calibrating");
    let mut samplers = Vec::new();
    for (task, workload) in tasks.into_iter().zip(workloads) {
        let mut sampler = Sampler {
            task,
            workload,
            count: 1,
            turns: 0,
            nanoseconds: Vec::new(),
        };
        sampler.calibrate(effort)?;
        samplers.push(sampler);
    }
    let mut ghz = 0.0;
    for round in 0..effort.rounds {
        progress(&format!("round {} of {}", round + 1, effort.rounds));
        ghz = core_ghz().max(ghz);
        for sampler in &mut samplers {
            sampler.join(round, effort.rounds)?;
        }
    }
    progress("");
    Ok((samplers.into_iter().map(Sampler::finish).collect(), ghz))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::CHACHA20;
    use crate::task::Operation;

    /// Measures a workload that claims `nanoseconds` an operation, and twice that on most runs.
    fn measure(nanoseconds: u64) -> Measurement {
        let mut slowdown = [2, 2, 1].into_iter().cycle();
        let workload = move |count| {
            Ok(Duration::from_nanos(
                count * nanoseconds * slowdown.next().unwrap(),
            ))
        };
        let task = Task::peer(CHACHA20, Operation::Encrypt, 1000);
        interleave(vec![task], vec![Box::new(workload)], Effort::FULL)
            .unwrap()
            .0
            .remove(0)
    }

    #[test]
    fn reports_the_best_and_the_median_of_one_operation() {
        let fast = measure(250);
        assert_eq!((fast.nanoseconds, fast.median_nanoseconds), (250.0, 500.0));
        assert_eq!((fast.speed(), fast.samples), (4.0, 50));
    }

    #[test]
    fn a_slow_workload_joins_fewer_rounds() {
        assert_eq!(measure(1_000_000_000).samples, 12);
    }
}
