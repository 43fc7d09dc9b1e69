//! Our figures beside those that the papers print.

use super::table::Table;
use super::{Results, figure, size};
use crate::peer::AES_256_GCM_SOFT;
use crate::targets::{BCH, CRT};
use crate::task::Operation::{Encrypt, Prf};
use crate::task::{MIB, Task};

const SPRING: &str = "SPRING, Table 1";
const STRETCHING: &str = "Stretching SPRING, Table 1";
const GGM: &str = "GGM, Table 3";

/// Cycles a byte.
pub fn cycles(results: &Results) -> Table {
    let rs = "spring-rs-64-p16-d16";
    let published = [
        (BCH, Encrypt, SPRING, "Ivy Bridge", 46.0),
        (BCH, Encrypt, STRETCHING, "Haswell", 19.5),
        (BCH, Prf, SPRING, "Ivy Bridge", 60.0),
        (CRT, Encrypt, SPRING, "Ivy Bridge", 23.5),
        (CRT, Prf, SPRING, "Ivy Bridge", 62.0),
        (rs, Encrypt, STRETCHING, "Ivy Bridge", 6.0),
        (rs, Encrypt, STRETCHING, "Haswell", 2.8),
        ("ggm-mlwr", Encrypt, GGM, "Skylake", 39.4),
        // The cycles of the tree and of the output, over the output's bytes.
        (
            "ggm-mlwr",
            Prf,
            "GGM, section 5.3",
            "Skylake",
            (711_374.0 + 236_124.0) / 6144.0,
        ),
        ("ggm-lwr", Encrypt, GGM, "Skylake", 64.2),
    ];
    let caption = "Cycles a byte of output. The papers' processors are older, and do less in a cycle than this one.";
    let text = ["algorithm", "mode", "paper", "its processor"];
    let mut table = Table::new(
        "Beside the papers",
        caption,
        &text,
        ["its cycles/B", "ours"],
    );
    for (name, operation, paper, processor, theirs) in published {
        let wanted = |task: &Task| task.subject == name && (operation == Prf || task.bytes == MIB);
        if let Some(measurement) = results.of(operation).find(|m| wanted(&m.task)) {
            let ours = results.cycles(measurement) / measurement.task.bytes as f64;
            let mode = if operation == Prf {
                "one call"
            } else {
                "counter"
            };
            table.row(
                &[&measurement.task.label(), mode, paper, processor],
                [theirs, ours].map(|n| Some(figure(n))),
            );
        }
    }
    table
}

/// The LAE paper's Tables 1 and 2, which give cycles as a percentage above AES-256-GCM's.
pub fn lae(results: &Results) -> Table {
    let sizes = [16, 40, 64, 128, 1500];
    let published = [
        ("lae1", [450, 205, 186, 135, 87], [470, 222, 206, 156, 114]),
        ("lae2", [74, 12, -3, -19, -34], [80, 24, 9, -2, -15]),
        ("lae3", [367, 146, 119, 72, 28], [374, 151, 123, 76, 36]),
    ];
    let caption = "Encryption speed as a multiple of AES-256-GCM's with AES-NI off. The paper's Tables 1 and 2 are\n\
                   against OpenSSL 1.0.1, and its code does not claim constant time.";
    let mut table = Table::new(
        "Beside the LAE paper",
        caption,
        &["algorithm", "source"],
        sizes.map(size),
    );
    let cell = |ratio: f64| format!("{ratio:.2}x");
    for (name, sandy_bridge, haswell) in published {
        let ours = sizes.map(|bytes| {
            let ours = results
                .of(Encrypt)
                .find(|m| m.task.subject == name && m.task.bytes == bytes)?;
            results
                .ratio(&ours.task, &Task::peer(AES_256_GCM_SOFT, Encrypt, bytes))
                .map(cell)
        });
        if ours.iter().all(Option::is_none) {
            continue;
        }
        let label = format!("`{name}`");
        table.row(&[&label, "ours"], ours);
        for (source, percentages) in [
            ("paper, Sandy Bridge", sandy_bridge),
            ("paper, Haswell", haswell),
        ] {
            table.row(
                &[&label, source],
                percentages.map(|more| Some(cell(100.0 / f64::from(100 + more)))),
            );
        }
    }
    table
}
