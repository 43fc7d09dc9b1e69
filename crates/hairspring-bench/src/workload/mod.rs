//! Turns a task into something that can be timed.

mod commands;
mod library;
mod messages;
pub mod worker;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::peer::Peer;
use crate::task::Task;
use commands::Commands;
use worker::Worker;

/// Does its operation so many times, and says how long that took.
pub type Workload = Box<dyn FnMut(u64) -> Result<Duration>>;

/// The workload that repeats `step`, which is told how many steps came before it.
fn timed(mut step: impl FnMut(u64) -> Result<()> + 'static) -> Workload {
    let mut done = 0;
    Box::new(move |count| {
        let start = Instant::now();
        (done..done + count).try_for_each(&mut step)?;
        done += count;
        Ok(start.elapsed())
    })
}

/// What workloads share, each part made when the first of them needs it.
pub struct Workshop {
    program: Option<PathBuf>,
    commands: Option<Commands>,
    worker: Option<Worker>,
}

impl Workshop {
    /// `program` is the `hairspring` command, if it is not to be built.
    pub fn new(program: Option<PathBuf>) -> Self {
        Self {
            program,
            commands: None,
            worker: None,
        }
    }

    /// The workload lasts only as long as the workshop.
    pub fn prepare(&mut self, task: &Task) -> Result<Workload> {
        if task.operation.runs_a_command() {
            return match &mut self.commands {
                Some(commands) => commands.prepare(task),
                None => self
                    .commands
                    .insert(Commands::new(self.program.take())?)
                    .prepare(task),
            };
        }
        if Peer::named(&task.subject).is_some_and(Peer::needs_worker) {
            return Ok(match &self.worker {
                Some(worker) => worker.prepare(task),
                None => self.worker.insert(Worker::start()?).prepare(task),
            });
        }
        library::prepare(task)
    }

    /// The version of `age`, if a workload runs it.
    pub fn age_version(&self) -> Option<String> {
        self.commands.as_ref()?.age_version()
    }
}
