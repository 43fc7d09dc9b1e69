//! Chooses the tasks of a run.

use anyhow::{Result, ensure};
use hairspring::{Algorithm, Backend};

use crate::peer::{AES_256_GCM_SOFT, AGE, CHACHA20, CHACHA20_POLY1305, Peer};
use crate::targets::{self, BACKEND_SIZE, ON_EVERY_BACKEND, Target};
use crate::task::Operation::{self, Decrypt, DecryptFile, Encrypt, EncryptFile, KeySetup, Prf};
use crate::task::{DEFAULT_SCHEME, MIB, SIZES, Task, short_name};

/// Which part of the benchmark to run. The peers that the part is compared with run too.
#[derive(clap::Args, Default)]
pub struct Filter {
    /// Only these algorithms or peers, as in lae2,chacha20 or 'spring-rs-128-*'
    #[arg(short, long = "algorithm", value_name = "NAMES", value_delimiter = ',')]
    algorithms: Vec<String>,
    /// Only messages of these sizes, which may be any up to 1 GiB
    #[arg(short, long = "size", value_name = "BYTES", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=1 << 30))]
    sizes: Vec<u32>,
    /// Only these operations. After --algorithm or --size, commands run only if named here
    #[arg(
        short,
        long = "operation",
        value_name = "OPERATIONS",
        value_delimiter = ','
    )]
    operations: Vec<Operation>,
    /// Only what the table of targets needs
    #[arg(short, long)]
    targets: bool,
    /// After --algorithm or --size, measure our algorithms on every back end
    #[arg(short, long)]
    every_backend: bool,
}

fn matches(pattern: &str, task: &Task) -> bool {
    let long_name = task.algorithm().map(|algorithm| algorithm.name());
    let mut names = long_name.into_iter().chain([&*task.subject]);
    match pattern.strip_suffix('*') {
        Some(prefix) => names.any(|name| name.starts_with(prefix)),
        None => names.any(|name| name == pattern),
    }
}

impl Filter {
    pub fn is_narrow(&self) -> bool {
        !self.algorithms.is_empty() || !self.sizes.is_empty()
    }

    fn admits(&self, task: &Task) -> bool {
        let is_message = matches!(task.operation, Encrypt | Decrypt);
        let operation = match self.operations[..] {
            [] if is_message => true,
            [] => self.sizes.is_empty() && !(self.is_narrow() && task.operation.runs_a_command()),
            _ => self.operations.contains(&task.operation),
        };
        let size =
            !is_message || self.sizes.is_empty() || self.sizes.contains(&(task.bytes as u32));
        let name = self.algorithms.is_empty()
            || self.algorithms.iter().any(|pattern| matches(pattern, task));
        operation && size && name
    }
}

/// Key set-up, and messages of each size.
fn operations(sizes: &[usize], encrypts: bool, is_aead: bool) -> Vec<(Operation, usize)> {
    let mut operations = vec![(KeySetup, 0)];
    // A keystream decrypts as it encrypts.
    for (operation, offered) in [(Encrypt, encrypts), (Decrypt, is_aead)] {
        operations.extend(
            sizes
                .iter()
                .filter(|_| offered)
                .map(|&size| (operation, size)),
        );
    }
    operations
}

fn library_tasks(backend: Backend, sizes: &[usize]) -> Vec<Task> {
    let tasks_of = |algorithm: Algorithm| {
        let encrypts = algorithm.is_keystream() || algorithm.is_aead();
        let mut operations = operations(sizes, encrypts, algorithm.is_aead());
        operations.extend(algorithm.output_len().map(|len| (Prf, len)));
        let task =
            move |(operation, bytes)| Task::ours(short_name(algorithm), backend, operation, bytes);
        operations.into_iter().map(task)
    };
    Algorithm::all().flat_map(tasks_of).collect()
}

fn peer_tasks(sizes: &[usize]) -> Vec<Task> {
    let tasks_of = |peer: Peer| {
        let operations = operations(sizes, true, peer.is_aead()).into_iter();
        operations.map(move |(operation, bytes)| Task::peer(peer, operation, bytes))
    };
    Peer::available()
        .filter(|peer| peer.name != AGE.name)
        .flat_map(tasks_of)
        .collect()
}

fn file_tasks(backend: Backend, quick: bool) -> Vec<Task> {
    let size = targets::file_size(quick);
    let mut tasks = Vec::new();
    for operation in [EncryptFile, DecryptFile] {
        for name in [DEFAULT_SCHEME, "lae-rs", "lae2"] {
            tasks.extend(
                [1, 2].map(|threads| {
                    Task::ours(name, backend, operation, size).with_threads(threads)
                }),
            );
        }
        tasks.push(Task::peer(AGE, operation, size));
    }
    tasks
}

/// The peers beside which the tables show one of our tasks, the main one first.
pub fn yardsticks(task: &Task) -> Vec<Task> {
    let is_aead = task
        .algorithm()
        .is_some_and(|algorithm| algorithm.is_aead());
    let peers = match task.operation {
        _ if task.backend.is_none() => vec![],
        Encrypt | Decrypt if is_aead => vec![CHACHA20_POLY1305, AES_256_GCM_SOFT],
        Encrypt | Decrypt => vec![CHACHA20],
        EncryptFile | DecryptFile => vec![AGE],
        Operation::Stream => return vec![Task::peer(CHACHA20, Encrypt, MIB)],
        KeySetup | Prf => vec![],
    };
    peers
        .into_iter()
        .map(|peer| Task::peer(peer, task.operation, task.bytes))
        .collect()
}

fn can_run(task: &Task) -> bool {
    match &task.backend {
        Some(name) => Backend::available().any(|backend| backend.name() == name),
        None => Peer::available().any(|peer| peer.name == task.subject),
    }
}

/// The tasks, each once, in the order in which tables show them.
pub fn tasks(filter: &Filter, backend: Backend, quick: bool) -> Result<Vec<Task>> {
    let sizes: Vec<usize> = match filter.sizes[..] {
        [] => SIZES.into(),
        _ => filter.sizes.iter().map(|&size| size as usize).collect(),
    };
    let targets: Vec<Target> = targets::all(backend, quick);
    let mut chosen = Vec::new();
    if !filter.targets {
        chosen.extend(library_tasks(backend, &sizes));
        for other in Backend::available() {
            if filter.every_backend && filter.is_narrow() {
                chosen.extend(library_tasks(other, &sizes));
            }
            chosen.extend(
                ON_EVERY_BACKEND.map(|name| Task::ours(name, other, Encrypt, BACKEND_SIZE)),
            );
        }
        chosen.extend(peer_tasks(&sizes));
        chosen.extend(file_tasks(backend, quick));
    }
    chosen.extend(targets.iter().map(|target| target.ours.clone()));

    for pattern in &filter.algorithms {
        if !chosen.iter().any(|task| matches(pattern, task)) {
            // The library suggests the nearest name.
            pattern.parse::<Algorithm>()?;
        }
    }
    let other_backends = !filter.is_narrow() || filter.every_backend;
    let on_backend = |task: &Task| {
        task.backend
            .as_ref()
            .is_none_or(|name| name == backend.name())
    };
    chosen.retain(|task| {
        filter.admits(task) && can_run(task) && (other_backends || on_backend(task))
    });
    ensure!(!chosen.is_empty(), "the filters leave nothing to measure");

    let aimed_at = targets
        .into_iter()
        .filter(|target| chosen.contains(&target.ours));
    let mut beside: Vec<Task> = aimed_at.map(|target| target.against).collect();
    if !filter.targets {
        beside.splice(0..0, chosen.iter().flat_map(yardsticks));
    }
    let mut tasks = Vec::new();
    for task in chosen.into_iter().chain(beside) {
        if can_run(&task) && !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    Ok(tasks)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(name: &str, sizes: &[u32]) -> Result<Vec<Task>> {
        let filter = Filter {
            algorithms: vec![name.into()],
            sizes: sizes.into(),
            ..Filter::default()
        };
        tasks(&filter, Backend::Portable, false)
    }

    #[test]
    fn a_full_run_covers_every_algorithm_and_target() {
        let tasks = tasks(&Filter::default(), Backend::Portable, false).unwrap();
        for algorithm in Algorithm::all() {
            assert!(
                tasks
                    .iter()
                    .any(|task| task.algorithm() == Some(algorithm) && task.bytes > 0)
            );
        }
        for Target { ours, against, .. } in targets::all(Backend::Portable, false) {
            if can_run(&ours) && can_run(&against) {
                assert!(tasks.contains(&ours) && tasks.contains(&against), "{ours}");
            }
        }
    }

    #[test]
    fn one_cell_brings_only_its_peer() {
        let ours = Task::ours("ggm-mlwr", Backend::Portable, Encrypt, 777);
        let expected = [ours, Task::peer(CHACHA20, Encrypt, 777)];
        assert_eq!(only("ggm-d256-n3-m16-b4-w16", &[777]).unwrap(), expected);
        assert_eq!(only("ggm-ml*", &[777]).unwrap(), expected);
    }

    #[test]
    fn a_row_runs_no_command() {
        assert!(
            only("lae2", &[])
                .unwrap()
                .iter()
                .all(|task| !task.operation.runs_a_command())
        );
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        assert!(
            only("lae-mlrw", &[])
                .unwrap_err()
                .to_string()
                .contains("lae-mlwr")
        );
    }
}
