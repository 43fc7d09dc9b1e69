//! The Markdown report. A section shows whatever was measured, and vanishes if nothing was.

use super::table::Table;
use super::{Results, distinct, figure, papers, size};
use crate::measure::Measurement;
use crate::peer::Peer;
use crate::plan::yardsticks;
use crate::task::{Operation, Task};

/// The whole report, in sections of the second level.
pub fn markdown(results: &Results) -> String {
    let keystreams =
        "A keystream with a 64-bit input has no nonce, so its messages continue one stream.";
    let sealing = "Each message is encrypted in place, with no associated data.";
    let opening = "Each message is verified, and decrypted into another buffer.";
    let tables = [
        targets(results),
        messages(results, "Keystreams", keystreams, Operation::Encrypt, false),
        messages(
            results,
            "Authenticated encryption",
            sealing,
            Operation::Encrypt,
            true,
        ),
        messages(
            results,
            "Authenticated decryption",
            opening,
            Operation::Decrypt,
            true,
        ),
        commands(results),
        backends(results),
        single_calls(results),
        papers::cycles(results),
        papers::lae(results),
    ];
    tables
        .iter()
        .fold(method(results), |text, table| text + &table.to_string())
}

fn method(results: &Results) -> String {
    let Results {
        backend, machine, ..
    } = results;
    let spread = |m: &Measurement| m.median_nanoseconds / m.nanoseconds - 1.0;
    let mut spreads: Vec<f64> = results.measurements.iter().map(spread).collect();
    spreads.sort_by(f64::total_cmp);
    let sampling = match results.quick {
        true => "**This is a `--quick` run, whose figures mean little.**".into(),
        false => format!(
            "Each figure is the best of up to {} samples of about 2 ms (12 or more, where one operation takes\n\
             longer), taken in turn with all the others. The median sample was typically {:.1}% slower.",
            results
                .measurements
                .iter()
                .map(|m| m.samples)
                .max()
                .unwrap_or(0),
            100.0 * spreads.get(spreads.len() / 2).unwrap_or(&0.0)
        ),
    };
    let held = match machine.peers_held_to_avx2 {
        true => "held to AVX2",
        false => "not held to our vector width",
    };
    format!(
        "## Method\n\n\
         - Processor: {}, {} cores. One is used, unless a command says `-j 2`.\n\
         - Our back end: `{backend}`.\n\
         - Peers: {}; {held}. A cipher is OpenSSL's unless it says aws-lc.\n\
         - Cycles are the core's own, at {:.2} GHz as timed by a chain of dependent instructions.\n\n\
         {sampling}\n\
         Every message has a new nonce, from a counter. Keys and contexts are reused.\n",
        machine.processor,
        machine.cores,
        machine.peers.join(", "),
        machine.core_ghz,
    )
}

fn megabytes(measurement: &Measurement) -> String {
    figure(1000.0 * measurement.speed())
}

fn times(ratio: f64) -> String {
    format!("{}x", figure(ratio))
}

fn targets(results: &Results) -> Table {
    let caption = match &results.backend[..] {
        "avx2" => "Our speed as a multiple of the other's, in the same run.",
        _ => {
            "Our speed as a multiple of the other's, in the same run. The targets are set for `--backend avx2`."
        }
    };
    let mut table = Table::new(
        "Targets",
        caption,
        &["work", "against"],
        ["at least", "measured", "result"],
    );
    for outcome in results.outcomes() {
        let (ours, against) = (&outcome.target.ours, &outcome.target.against);
        let mut work = format!("{}, {}", ours.label(), size(ours.bytes));
        let other = match (&ours.backend, &against.backend) {
            (Some(one), Some(other)) if one != other => {
                work += &format!(", on `{one}`");
                format!("itself on `{other}`")
            }
            (_, Some(_)) => format!("itself with `-j {}`", against.threads),
            _ => against.label(),
        };
        let verdict = if outcome.is_met() {
            "met"
        } else {
            "**missed**"
        };
        let numbers = [
            format!("{:?}x", outcome.target.at_least),
            times(outcome.ratio),
            verdict.into(),
        ];
        table.row(&[&work, &other], numbers.map(Some));
    }
    table
}

fn is_aead(task: &Task) -> bool {
    task.algorithm()
        .is_some_and(|algorithm| algorithm.is_aead())
        || Peer::named(&task.subject).is_some_and(Peer::is_aead)
}

/// Speed against message size.
fn messages(
    results: &Results,
    title: &str,
    note: &str,
    operation: Operation,
    aeads: bool,
) -> Table {
    let tasks = || {
        results
            .of(operation)
            .map(|m| &m.task)
            .filter(|task| is_aead(task) == aeads)
    };
    let mut sizes = distinct(tasks().map(|task| task.bytes));
    sizes.sort_unstable();
    let longest = sizes.last().copied().unwrap_or(0);
    let peer = tasks().find_map(|task| yardsticks(task).into_iter().next());
    let peer = peer.map(|peer| Task {
        bytes: longest,
        ..peer
    });

    let caption = format!(
        "MB/s for each size of message; the last columns are for {}.\n{note}",
        size(longest)
    );
    let mut header: Vec<String> = sizes.iter().copied().map(size).collect();
    header.push("cycles/B".into());
    header.extend(peer.as_ref().map(|peer| format!("to {}", peer.label())));
    let mut table = Table::new(title, &caption, &["algorithm"], header);
    for row in distinct(tasks().map(|task| Task {
        bytes: longest,
        ..task.clone()
    })) {
        let at = |&bytes: &usize| {
            results
                .find(&Task {
                    bytes,
                    ..row.clone()
                })
                .map(megabytes)
        };
        let mut cells: Vec<_> = sizes.iter().map(at).collect();
        cells.push(
            results
                .find(&row)
                .map(|m| figure(results.cycles(m) / longest as f64)),
        );
        cells.extend(
            peer.as_ref()
                .map(|peer| results.ratio(&row, peer).map(times)),
        );
        table.row(&[&row.label()], cells);
    }
    table
}

fn commands(results: &Results) -> Table {
    let caption = "From start to exit. Input is in the page cache and output is discarded, so no disk is measured.";
    let mut table = Table::new(
        "Commands",
        caption,
        &["command", "against"],
        ["size", "MB/s", "ratio"],
    );
    for operation in [
        Operation::Stream,
        Operation::EncryptFile,
        Operation::DecryptFile,
    ] {
        for measurement in results.of(operation) {
            let task = &measurement.task;
            let label = match (&task.backend, operation) {
                (None, Operation::DecryptFile) => "`age -d`".into(),
                _ => task.label(),
            };
            let peer = yardsticks(task).into_iter().next();
            let ratio = peer.as_ref().and_then(|peer| results.ratio(task, peer));
            let against = peer
                .filter(|_| ratio.is_some())
                .map(|peer| peer.label())
                .unwrap_or_default();
            table.row(
                &[&label, &against],
                [
                    Some(size(task.bytes)),
                    Some(megabytes(measurement)),
                    ratio.map(times),
                ],
            );
        }
    }
    table
}

fn backends(results: &Results) -> Table {
    let tasks = || {
        results
            .measurements
            .iter()
            .map(|m| &m.task)
            .filter(|task| task.operation == Operation::Encrypt)
    };
    let mut names = distinct(tasks().filter_map(|task| task.backend.clone()));
    names.sort_by_key(|name| {
        name.parse()
            .map(|backend: hairspring::Backend| backend as u8)
            .ok()
    });
    let header = ["size".into()]
        .into_iter()
        .chain(names.iter().map(|name| format!("`{name}`")));
    let mut table = Table::new(
        "Back ends",
        "MB/s, encrypting, all on this processor.",
        &["algorithm"],
        header,
    );
    for row in distinct(tasks().map(|task| Task {
        backend: None,
        ..task.clone()
    })) {
        let on = |name: &String| {
            results
                .find(&Task {
                    backend: Some(name.clone()),
                    ..row.clone()
                })
                .map(megabytes)
        };
        let cells: Vec<_> = names.iter().map(on).collect();
        if cells.iter().flatten().count() > 1 {
            table.row(
                &[&row.label()],
                [Some(size(row.bytes))].into_iter().chain(cells),
            );
        }
    }
    table
}

fn single_calls(results: &Results) -> Table {
    let caption = "Key set-up starts from 32 bytes and includes wiping; a GGM matrix is made once for all keys, and is not\n\
                   counted. OpenSSL's keys go into a context that exists. A PRF call is at a fresh, public input.";
    let header = [
        "key set-up, µs",
        "PRF call, µs",
        "PRF call, cycles",
        "PRF output",
    ];
    let mut table = Table::new(
        "Key set-up and single PRF calls",
        caption,
        &["algorithm"],
        header,
    );
    let all = || {
        results
            .of(Operation::KeySetup)
            .chain(results.of(Operation::Prf))
    };
    for label in distinct(all().map(|m| m.task.label())) {
        let find = |operation| results.of(operation).find(|m| m.task.label() == label);
        let microseconds = |m: &Measurement| figure(m.nanoseconds / 1000.0);
        let call = find(Operation::Prf);
        let cells = [
            find(Operation::KeySetup).map(microseconds),
            call.map(microseconds),
            call.map(|m| figure(results.cycles(m))),
            call.map(|m| size(m.task.bytes)),
        ];
        table.row(&[&label], cells);
    }
    table
}
