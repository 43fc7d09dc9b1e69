//! A file or standard input, unbuffered, whose errors name it.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Seek};
use std::path::Path;

use crate::arguments::named;
use crate::escape::escaped;
use crate::failure::{Context, Failure, Result};
use crate::os::{self, FileId};

pub struct Input {
    pub name: String,
    /// What the file is to this command, as in "the key file".
    pub role: &'static str,
    pub id: Option<FileId>,
    file: File,
}

impl Input {
    pub fn data(path: Option<&Path>) -> Result<Self> {
        Self::open(path, "input")
    }

    pub fn open(path: Option<&Path>, role: &'static str) -> Result<Self> {
        let (name, file) = match named(path) {
            Some(path) => (escaped(path), File::open(path)),
            None => ("standard input".into(), os::duplicate(io::stdin())),
        };
        let file = file.context(format_args!("cannot open the {role} {name}"))?;
        if file.metadata().is_ok_and(|metadata| metadata.is_dir()) {
            return Err(Failure::Failed(format!(
                "the {role} {name} is a directory, not a file"
            )));
        }
        os::widen_pipe(&file);
        Ok(Self {
            name,
            role,
            id: FileId::of(&file),
            file,
        })
    }

    /// The bytes not yet read, if this is a regular file.
    pub fn remaining(&self) -> Option<u64> {
        let metadata = self
            .file
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())?;
        metadata
            .len()
            .checked_sub((&self.file).stream_position().ok()?)
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_terminal()
    }

    pub fn is(&self, id: &Option<FileId>) -> bool {
        self.id.is_some() && self.id == *id
    }
}

impl Read for &Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (&self.file).read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    os::await_readable(&self.file)
                }
                result => return Ok(result.context(format_args!("cannot read {}", self.name))?),
            }
        }
    }
}
