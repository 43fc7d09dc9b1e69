//! Writes a new file so that the disk works while the cipher does, and the final sync is short.
//!
//! Filling the page cache costs as much as the ciphers do, and pushes other files out of it. So
//! where the file system suits, all but the start and the end of a large file goes straight to the
//! disk, from a thread that mostly sleeps. Elsewhere the cache is asked to write back early.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use zeroize::Zeroizing;

use crate::os;

/// A smaller file is written plainly. Also the distance between requests for write-back.
const STEP: u64 = 4 << 20;
const BLOCK_LEN: usize = 2 << 20;
/// One being filled, one being written and one ready.
const BLOCKS: usize = 3;
/// What a direct write needs of its address, offset and length.
const ALIGNMENT: usize = 4096;
const STACK_LEN: usize = 128 * 1024;

pub struct DiskWriter {
    file: File,
    /// The bytes that went through the page cache.
    cached: u64,
    direct: Option<Direct>,
}

impl DiskWriter {
    pub fn new(file: File) -> Self {
        Self {
            file,
            cached: 0,
            direct: None,
        }
    }

    pub fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        if let Some(direct) = &mut self.direct {
            return direct.write(data);
        }
        let to_next_step = (STEP - self.cached % STEP) as usize;
        let count = self.file.write(&data[..data.len().min(to_next_step)])?;
        self.cached += count as u64;
        if count == to_next_step {
            os::start_write_back(&self.file);
            if self.cached == STEP && os::suits_direct_writes(&self.file) {
                self.direct = Direct::start(&self.file).ok();
            }
        }
        Ok(count)
    }

    /// The file, with everything written but not yet synced. No thread is left.
    pub fn finish(mut self) -> io::Result<File> {
        if let Some(Direct {
            filling,
            full,
            empty,
            thread,
        }) = self.direct
        {
            drop(full);
            empty.into_iter().try_for_each(|block| block.map(drop))?;
            thread.join().map_err(|_| stopped())?;
            os::set_direct(&self.file, false)?;
            self.file.write_all(filling.bytes())?;
        }
        Ok(self.file)
    }
}

struct Direct {
    filling: Block,
    full: Sender<Block>,
    /// Blocks that have been written, or the error that ended the thread.
    empty: Receiver<io::Result<Block>>,
    thread: JoinHandle<()>,
}

impl Direct {
    fn start(file: &File) -> io::Result<Self> {
        let file = file.try_clone()?;
        let (full, to_write) = mpsc::channel::<Block>();
        let (written, empty) = mpsc::channel();
        for _ in 1..BLOCKS {
            written.send(Ok(Block::new())).map_err(|_| stopped())?;
        }
        let thread = thread::Builder::new()
            .stack_size(STACK_LEN)
            .spawn(move || {
                // If this is refused, the same writes go through the cache.
                let _ = os::set_direct(&file, true);
                for mut block in to_write {
                    let result = write_all(&file, block.bytes());
                    let failed = result.is_err();
                    block.len = 0;
                    if written.send(result.map(|()| block)).is_err() || failed {
                        break;
                    }
                }
            })?;
        Ok(Self {
            filling: Block::new(),
            full,
            empty,
            thread,
        })
    }

    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        if self.filling.len == BLOCK_LEN {
            let next = self.empty.recv().map_err(|_| stopped())??;
            // If the thread has ended, its error is waiting in `empty`.
            let _ = self.full.send(mem::replace(&mut self.filling, next));
        }
        Ok(self.filling.append(data))
    }
}

/// Goes back to the cache if a direct write is refused, as after a short one on a full disk.
fn write_all(mut file: &File, mut data: &[u8]) -> io::Result<()> {
    match file.write(data) {
        Ok(count) if count == data.len() => return Ok(()),
        Ok(count) => data = &data[count..],
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::InvalidInput | ErrorKind::Interrupted
            ) => {}
        Err(error) => return Err(error),
    }
    os::set_direct(file, false)?;
    file.write_all(data)
}

fn stopped() -> io::Error {
    io::Error::other("the thread that writes to the disk has stopped")
}

struct Block {
    storage: Zeroizing<Vec<u8>>,
    start: usize,
    len: usize,
}

impl Block {
    fn new() -> Self {
        let storage = Zeroizing::new(vec![0_u8; BLOCK_LEN + ALIGNMENT]);
        let start = storage.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        Self {
            storage,
            start,
            len: 0,
        }
    }

    fn bytes(&self) -> &[u8] {
        &self.storage[self.start..][..self.len]
    }

    /// Takes as much as fits.
    fn append(&mut self, data: &[u8]) -> usize {
        let count = data.len().min(BLOCK_LEN - self.len);
        self.storage[self.start + self.len..][..count].copy_from_slice(&data[..count]);
        self.len += count;
        count
    }
}
