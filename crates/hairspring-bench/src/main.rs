//! Hairspring's speed beside its peers, measured in one run.
//!
//! A run is a list of [`task::Task`]s, chosen in [`plan`]. Each becomes a [`workload`], which
//! [`measure`] times in turn with all the others. [`report`] turns the times into tables and a chart.

mod machine;
mod measure;
mod peer;
mod plan;
mod report;
mod targets;
mod task;
mod workload;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, io};

use anyhow::{Context, Result};
use clap::Parser;
use hairspring::Backend;

use machine::Machine;
use measure::Effort;
use report::Results;

/// Measures Hairspring beside OpenSSL, aws-lc and age, and prints Markdown tables.
///
/// With no filter it measures everything, which takes about three minutes.
#[derive(Parser)]
#[command(name = "hairspring-bench")]
struct Options {
    /// The back end to measure [default: the fastest]. With avx2, the peers are held to AVX2 too
    #[arg(short, long, env = "HAIRSPRING_BACKEND")]
    backend: Option<Backend>,
    #[command(flatten)]
    filter: plan::Filter,
    /// Run everything once or twice on small files, to show that it works. The figures mean little
    #[arg(long)]
    quick: bool,
    /// Also write tables.md, results.json and speed.svg into this directory
    #[arg(long, value_name = "DIRECTORY")]
    out: Option<PathBuf>,
    /// Report on an earlier run's results.json instead of measuring
    #[arg(long, value_name = "FILE", conflicts_with_all = ["quick", "Filter"])]
    from: Option<PathBuf>,
    /// The hairspring command to time [default: build it with Cargo]
    #[arg(long, value_name = "FILE")]
    command: Option<PathBuf>,
    /// Time the tasks that arrive on standard input, for a parent process
    #[arg(long, hide = true)]
    worker: bool,
}

fn measure(options: &Options, backend: Backend) -> Result<Results> {
    let effort = if options.quick {
        Effort::QUICK
    } else if options.filter.is_narrow() {
        Effort::BRIEF
    } else {
        Effort::FULL
    };
    let tasks = plan::tasks(&options.filter, backend, options.quick)?;
    let mut workshop = workload::Workshop::new(options.command.clone());
    let workloads = tasks.iter().map(|task| {
        let workload = workshop.prepare(task);
        workload.with_context(|| format!("preparing {task}"))
    });
    let workloads = workloads.collect::<Result<Vec<_>>>()?;
    let (measurements, core_ghz) = measure::interleave(tasks, workloads, effort)?;
    Ok(Results {
        backend: backend.to_string(),
        quick: options.quick,
        machine: Machine::describe(core_ghz, &workshop),
        measurements,
    })
}

fn run(options: &Options) -> Result<ExitCode> {
    if options.worker {
        workload::worker::serve()?;
        return Ok(ExitCode::SUCCESS);
    }
    let results = if let Some(path) = &options.from {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
        read().with_context(|| format!("reading {}", path.display()))?
    } else {
        let backend = options.backend.unwrap_or_else(Backend::active);
        backend.select()?;
        if let Some(mut again) = peer::capabilities::held_to(backend)? {
            let status = again.args(env::args_os().skip(1)).status()?;
            return Ok(status
                .code()
                .map_or(ExitCode::FAILURE, |code| (code as u8).into()));
        }
        if cfg!(debug_assertions) {
            eprintln!("warning: this is a debug build; run with --release");
        }
        measure(options, backend)?
    };
    let markdown = report::markdown(&results);
    io::stdout().write_all(markdown.as_bytes())?;
    if let Some(directory) = &options.out {
        let write = || {
            fs::create_dir_all(directory)?;
            fs::write(directory.join("tables.md"), markdown)?;
            fs::write(directory.join("results.json"), report::json(&results))?;
            fs::write(directory.join("speed.svg"), report::chart(&results))
        };
        write().with_context(|| format!("writing into {}", directory.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
