//! Runs chunks through the cipher on several threads, and delivers them in order.
//!
//! Every thread reads a chunk, transforms it and, as a rule, writes it too, so the chunk stays in
//! one core's cache while the other threads overlap their own steps with these. A thread whose
//! chunk is early does not wait: it leaves it for whoever writes the one before, and takes a
//! spare buffer. The number of buffers is fixed, and bounds the memory.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::num::NonZeroUsize;
use std::io::Read;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Error;
use super::chunk::{Chunk, Chunker};
use super::cipher::ChunkCipher;

const MAX_THREADS: usize = 64;
/// Buffers beyond one a thread, for chunks that are early.
const SPARE_BUFFERS: usize = 6;
/// A quarter of the default, since stacks count against a limit on data memory. Only an
/// unoptimised build comes near it.
const STACK_LEN: usize = 512 * 1024;

/// Seals or opens a chunk.
pub(super) type Transform = fn(&mut ChunkCipher, &mut Chunk) -> Result<(), Error>;

/// Passes each chunk and the result of its `transform` to `deliver`, in order, until a chunk is
/// the last or reading or `deliver` fails.
pub(super) fn run(
    chunker: Chunker<impl Read + Send>,
    mut cipher: ChunkCipher,
    threads: NonZeroUsize,
    transform: Transform,
    deliver: impl FnMut(&Chunk, Result<(), Error>) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let threads = threads.get().min(MAX_THREADS);
    let pipeline = Pipeline {
        source: Mutex::new(Source {
            chunker,
            next_turn: 0,
        }),
        transform,
        deliver: Mutex::new(deliver),
        queue: Mutex::new(Queue {
            free: Vec::new(),
            unallocated: threads + SPARE_BUFFERS,
            early: BTreeMap::new(),
            turn: 0,
            waiting: 0,
            result: None,
        }),
        buffer_freed: Condvar::new(),
    };
    // The first chunk goes alone: a small file needs no threads, and the clones start warm.
    if let Some(chunk) = pipeline.take_buffer(lock(&pipeline.queue)) {
        drop(pipeline.step(&mut cipher, chunk));
    }
    if lock(&pipeline.queue).result.is_none() {
        thread::scope(|scope| {
            for _ in 1..threads {
                let (pipeline, cipher) = (&pipeline, cipher.clone());
                let builder = thread::Builder::new().stack_size(STACK_LEN);
                if builder
                    .spawn_scoped(scope, move || pipeline.work(cipher))
                    .is_err()
                {
                    break;
                }
            }
            pipeline.work(cipher);
        });
    }
    let result = lock(&pipeline.queue).result.take();
    result.expect("the threads end only once the last chunk or an error has been delivered")
}

struct Pipeline<R, D> {
    source: Mutex<Source<R>>,
    transform: Transform,
    /// Never contended: only the thread that holds the chunk whose turn it is takes it.
    deliver: Mutex<D>,
    queue: Mutex<Queue>,
    buffer_freed: Condvar,
}

struct Source<R> {
    chunker: Chunker<R>,
    next_turn: u64,
}

struct Queue {
    /// A stack, so that a thread gets back the buffer that is in its cache.
    free: Vec<Chunk>,
    unallocated: usize,
    early: BTreeMap<u64, Finished>,
    turn: u64,
    /// Threads that wait for a buffer. Waking none would still cost a system call.
    waiting: usize,
    /// Set once, to stop every thread.
    result: Option<Result<(), Error>>,
}

struct Finished {
    chunk: Chunk,
    /// Whether it could be read, and then what the transform said.
    outcome: Result<Result<(), Error>, Error>,
}

impl<R: Read, D: FnMut(&Chunk, Result<(), Error>) -> Result<(), Error>> Pipeline<R, D> {
    fn work(&self, mut cipher: ChunkCipher) {
        let _stop = StopOnPanic(&self.queue, &self.buffer_freed);
        let mut queue = Some(lock(&self.queue));
        while let Some(chunk) = queue.and_then(|queue| self.take_buffer(queue)) {
            queue = self.step(&mut cipher, chunk);
        }
    }

    /// `None` once the work is over.
    fn take_buffer(&self, mut queue: MutexGuard<'_, Queue>) -> Option<Chunk> {
        while queue.result.is_none() {
            if let Some(chunk) = queue.free.pop() {
                return Some(chunk);
            }
            if queue.unallocated > 0 {
                queue.unallocated -= 1;
                return Some(Chunk::new());
            }
            queue.waiting += 1;
            queue = self
                .buffer_freed
                .wait(queue)
                .unwrap_or_else(PoisonError::into_inner);
            queue.waiting -= 1;
        }
        None
    }

    /// Does one chunk and returns with the queue locked, or `None` if the input has ended.
    fn step(&self, cipher: &mut ChunkCipher, mut chunk: Chunk) -> Option<MutexGuard<'_, Queue>> {
        let mut source = self.source.lock().ok()?;
        if source.chunker.ended || lock(&self.queue).result.is_some() {
            return None;
        }
        let read = source.chunker.read_into(&mut chunk);
        source.chunker.ended |= read.is_err();
        let turn = source.next_turn;
        source.next_turn += 1;
        drop(source);

        let outcome = read
            .map(|()| (self.transform)(cipher, &mut chunk))
            .map_err(Error::from);
        let mut queue = lock(&self.queue);
        queue.early.insert(turn, Finished { chunk, outcome });
        Some(self.deliver_in_turn(queue))
    }

    fn deliver_in_turn<'a>(&'a self, mut queue: MutexGuard<'a, Queue>) -> MutexGuard<'a, Queue> {
        while queue.result.is_none() {
            let turn = queue.turn;
            let Some(Finished { chunk, outcome }) = queue.early.remove(&turn) else {
                break;
            };
            drop(queue);
            let result = outcome.and_then(|outcome| lock(&self.deliver)(&chunk, outcome));
            queue = lock(&self.queue);
            queue.turn += 1;
            if result.is_err() || chunk.last {
                queue.result.get_or_insert(result);
                self.buffer_freed.notify_all();
            } else if queue.waiting > 0 {
                self.buffer_freed.notify_one();
            }
            queue.free.push(chunk);
        }
        queue
    }
}

/// Keeps a panic in the caller's reader or writer from leaving the other threads waiting.
struct StopOnPanic<'a>(&'a Mutex<Queue>, &'a Condvar);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            let error = std::io::Error::other("a thread panicked");
            lock(self.0).result.get_or_insert(Err(error.into()));
            self.1.notify_all();
        }
    }
}

/// A panic reaches the caller when the threads are joined, so poison adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
