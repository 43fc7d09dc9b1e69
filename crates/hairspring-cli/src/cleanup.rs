//! What has to be undone if a signal ends the process.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::os;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    RemoveTemporaryFile,
    #[cfg(unix)]
    RestoreTerminal,
}

type Tasks = BTreeMap<Task, Box<dyn FnOnce() + Send>>;

static TASKS: Mutex<Tasks> = Mutex::new(BTreeMap::new());

/// The tasks. While they are held a signal has to wait, so a change and its entry are one step.
///
/// The first call must come from the main thread while it is the only one. Until then signals
/// end the process at once, since there is nothing to undo.
pub fn tasks() -> MutexGuard<'static, Tasks> {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        os::on_termination(|| {
            let mut tasks = lock();
            std::mem::take(&mut *tasks)
                .into_values()
                .for_each(|undo| undo());
            // Held until the process is gone, so that nothing new is started.
            std::mem::forget(tasks);
        });
    });
    lock()
}

fn lock() -> MutexGuard<'static, Tasks> {
    TASKS.lock().unwrap_or_else(PoisonError::into_inner)
}
