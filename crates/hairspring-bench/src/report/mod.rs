//! A run's results as Markdown, JSON and a chart.

mod chart;
mod papers;
mod sections;
mod table;

use hairspring::Backend;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::machine::Machine;
use crate::measure::Measurement;
use crate::targets::{self, Target};
use crate::task::{Operation, Task};

pub use chart::chart;
pub use sections::markdown;

/// All that a report is made from.
#[derive(Serialize, Deserialize)]
pub struct Results {
    pub backend: String,
    pub quick: bool,
    pub machine: Machine,
    pub measurements: Vec<Measurement>,
}

/// A target, and how the run did.
struct Outcome {
    target: Target,
    ratio: f64,
}

impl Outcome {
    fn is_met(&self) -> bool {
        self.ratio >= self.target.at_least
    }
}

impl Results {
    fn find(&self, task: &Task) -> Option<&Measurement> {
        self.measurements
            .iter()
            .find(|measurement| measurement.task == *task)
    }

    /// How many times as fast one task is as another.
    fn ratio(&self, task: &Task, against: &Task) -> Option<f64> {
        Some(self.find(task)?.speed() / self.find(against)?.speed())
    }

    /// The measurements of the peers and of the run's own back end.
    fn of(&self, operation: Operation) -> impl Iterator<Item = &Measurement> {
        self.measurements
            .iter()
            .filter(move |Measurement { task, .. }| {
                task.operation == operation
                    && task
                        .backend
                        .as_ref()
                        .is_none_or(|name| *name == self.backend)
            })
    }

    fn cycles(&self, measurement: &Measurement) -> f64 {
        measurement.nanoseconds * self.machine.core_ghz
    }

    /// The targets whose tasks were both measured.
    fn outcomes(&self) -> Vec<Outcome> {
        let targets = self
            .backend
            .parse()
            .map(|backend: Backend| targets::all(backend, self.quick));
        let outcome = |target: Target| {
            let ratio = self.ratio(&target.ours, &target.against)?;
            Some(Outcome { target, ratio })
        };
        targets.into_iter().flatten().filter_map(outcome).collect()
    }
}

/// The results, with the targets added.
pub fn json(results: &Results) -> String {
    let target = |outcome: &Outcome| {
        let Target {
            ours,
            against,
            at_least,
        } = &outcome.target;
        json!({"ours": ours, "against": against, "at_least": at_least, "ratio": outcome.ratio, "met": outcome.is_met()})
    };
    let mut document = json!(results);
    document["targets"] = results.outcomes().iter().map(target).collect();
    format!("{document:#}\n")
}

/// The distinct items, in the order in which they first come.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// Three significant digits, or all that come before the point.
fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. if bytes > 0 => format!("{} MiB", bytes >> 20),
        10.. if bytes > 0 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::AES_256_GCM_SOFT;

    #[test]
    fn a_target_is_met_or_missed_by_its_ratio() {
        let measured = |task, nanoseconds| Measurement {
            task,
            nanoseconds,
            median_nanoseconds: nanoseconds,
            samples: 1,
        };
        let ours = |bytes| Task::ours("lae2", Backend::Avx2, Operation::Encrypt, bytes);
        let peer = |bytes| Task::peer(AES_256_GCM_SOFT, Operation::Encrypt, bytes);
        let results = Results {
            backend: "avx2".into(),
            quick: false,
            machine: Machine::describe(3.0, &crate::workload::Workshop::new(None)),
            measurements: vec![
                measured(ours(1500), 1000.0),
                measured(peer(1500), 2000.0),
                measured(ours(64), 400.0),
                measured(peer(64), 300.0),
            ],
        };
        let again: Results = serde_json::from_str(&json(&results)).unwrap();
        let outcomes: Vec<_> = again
            .outcomes()
            .iter()
            .map(|o| (figure(o.ratio), o.is_met()))
            .collect();
        assert_eq!(outcomes, [("2.00".into(), true), ("0.750".into(), false)]);
        assert_eq!(markdown(&again).matches("**missed**").count(), 1);
    }

    #[test]
    fn figures_and_sizes() {
        assert_eq!(
            [0.01234, 1.0, 45.67, 12345.6].map(figure),
            ["0.0123", "1.00", "45.7", "12346"]
        );
        assert_eq!(
            [0, 1500, 16384, 1 << 29].map(size),
            ["0 B", "1500 B", "16 KiB", "512 MiB"]
        );
    }
}
