//! OpenSSL without AES-NI, in a child process that takes its turns with the other workloads.
//!
//! Each line is JSON. The child first reports OpenSSL's features, and then answers every
//! `[task, count]` with the time taken.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Workload, library};
use crate::peer::capabilities;
use crate::task::Task;

fn send(mut to: impl Write, message: impl Serialize) -> Result<()> {
    Ok(to.write_all((serde_json::to_string(&message)? + "\n").as_bytes())?)
}

fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> Result<T> {
    let line = from
        .lines()
        .next()
        .context("the child process has stopped")??;
    Ok(serde_json::from_str(&line)?)
}

/// The child's side: runs until standard input closes.
pub fn serve() -> Result<()> {
    send(io::stdout(), capabilities::in_use())?;
    let mut workloads = HashMap::new();
    for line in io::stdin().lines() {
        let (task, count): (Task, u64) = serde_json::from_str(&line?)?;
        if !workloads.contains_key(&task) {
            workloads.insert(task.clone(), library::prepare(&task)?);
        }
        let workload = workloads.get_mut(&task).expect("it was just prepared");
        send(io::stdout(), workload(count)?)?;
    }
    Ok(())
}

/// The parent's side.
pub struct Worker {
    child: Child,
    pipes: Rc<RefCell<(ChildStdin, BufReader<ChildStdout>)>>,
}

impl Worker {
    pub fn start() -> Result<Self> {
        let (mut command, expected) = capabilities::without_aes_ni()?;
        let mut child = command
            .arg("--worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let requests = child.stdin.take().expect("a pipe");
        let mut answers = BufReader::new(child.stdout.take().expect("a pipe"));
        let found: Option<[u64; 2]> = receive(&mut answers)?;
        ensure!(
            found == Some(expected),
            "without AES-NI, OpenSSL's features should be {expected:x?}, but are {found:x?}"
        );
        Ok(Self {
            child,
            pipes: Rc::new(RefCell::new((requests, answers))),
        })
    }

    pub fn prepare(&self, task: &Task) -> Workload {
        let (pipes, task) = (Rc::clone(&self.pipes), task.clone());
        Box::new(move |count| {
            let (requests, answers) = &mut *pipes.borrow_mut();
            send(requests, (&task, count))?;
            receive(answers)
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Either fails only if the child has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
