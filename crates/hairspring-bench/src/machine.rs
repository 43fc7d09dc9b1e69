//! Where and against what a run was made.

use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use crate::peer::{capabilities, openssl};
use crate::workload::Workshop;

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    pub cores: usize,
    /// Estimated, not read from a counter.
    pub core_ghz: f64,
    /// Each peer and its version.
    pub peers: Vec<String>,
    pub peers_held_to_avx2: bool,
    /// The processor features that OpenSSL says it uses.
    pub openssl_settings: String,
}

/// Linux's name for the processor. Virtual machines blur the name, so the numbers follow it.
fn processor() -> Option<String> {
    let text = fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = text.lines().filter_map(|line| line.split_once(':'));
        fields
            .find(|(key, _)| key.trim() == name)
            .map(|(_, value)| value.trim())
    };
    let (name, family, model) = (field("model name")?, field("cpu family")?, field("model")?);
    Some(format!("{name} (family {family}, model {model})"))
}

impl Machine {
    pub fn describe(core_ghz: f64, workshop: &Workshop) -> Self {
        let mut peers = vec![
            openssl::version(),
            format!("aws-lc {}", aws_lc_rs::awslc_version()),
        ];
        peers.extend(
            workshop
                .age_version()
                .map(|version| format!("age {version}")),
        );
        Self {
            processor: processor().unwrap_or_else(|| env::consts::ARCH.into()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            core_ghz,
            peers,
            peers_held_to_avx2: capabilities::are_held_to_avx2(),
            openssl_settings: openssl::processor_settings(),
        }
    }
}
