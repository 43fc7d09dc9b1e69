//! Where a result goes, and the outputs that are refused.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, is_separator};

use crate::arguments::{Destination, named};
use crate::escape::escaped;
use crate::failure::{Context, Failure, Result, allow_closed_output};
use crate::input::Input;
use crate::os::{self, FileId};
use crate::staged::Staged;

/// What is written, which decides who may read it and where it may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Key,
    Plaintext,
    Ciphertext,
    Keystream,
    Report,
}

/// An unbuffered output whose errors name it. A new file appears only at [`Output::commit`].
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Standard output, a device or a pipe.
    Stream(File),
    Staged(Staged),
}

impl Output {
    /// Opens the destination, unless that would harm one of `inputs` or an existing file.
    pub fn open(destination: &Destination, content: Content, inputs: &[&Input]) -> Result<Self> {
        match named(destination.output.as_deref()) {
            Some(path) if !os::names_standard_output(path) => {
                Self::named(path, destination.force, content, inputs)
            }
            _ => Self::standard(content, inputs),
        }
    }

    pub fn standard(content: Content, inputs: &[&Input]) -> Result<Self> {
        let name = "standard output";
        let file = os::duplicate(io::stdout()).context(name)?;
        refuse_inputs(name, FileId::of(&file), inputs)?;
        Self::stream(name.into(), file, content)
    }

    fn named(path: &Path, force: bool, content: Content, inputs: &[&Input]) -> Result<Self> {
        let name = escaped(path);
        let cannot_write = format!("cannot write {name}");
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound || os::is_device_name(path) => None,
            Err(error) => return Err(error).context(cannot_write),
        };
        let names_directory = path.to_string_lossy().ends_with(is_separator);
        if names_directory || existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(Failure::Failed(format!(
                "{cannot_write}: it names a directory"
            )));
        }
        if existing.as_ref().is_some_and(|old| !old.is_file()) || os::is_device_name(path) {
            // Checked first, since opening a pipe that only we read would block.
            refuse_inputs(&name, FileId::of_special(path), inputs)?;
            let file = OpenOptions::new()
                .write(true)
                .open(path)
                .context(cannot_write)?;
            return Self::stream(name, file, content);
        }
        refuse_inputs(&name, FileId::at(path), inputs)?;
        // A link to nothing counts too: writing would create a file somewhere else.
        if !force && path.symlink_metadata().is_ok() {
            return Err(Failure::Failed(match content {
                Content::Key => format!("{name} already exists, and keygen never replaces a file"),
                _ => format!("{name} already exists; use --force to replace it"),
            }));
        }
        let private = content != Content::Ciphertext;
        let staged =
            Staged::create(path, force, private, existing.as_ref()).context(cannot_write)?;
        Ok(Self {
            name,
            sink: Sink::Staged(staged),
        })
    }

    fn stream(name: String, file: File, content: Content) -> Result<Self> {
        let refusal = match content {
            Content::Ciphertext => Some("ciphertext to a terminal; use -o FILE, or redirect it"),
            Content::Keystream => Some("a raw keystream to a terminal; redirect it or use a pipe"),
            _ => None,
        };
        if let Some(refusal) = refusal.filter(|_| file.is_terminal()) {
            return Err(Failure::Failed(format!("refusing to write {refusal}")));
        }
        if content == Content::Key {
            os::make_private(&file);
        }
        os::widen_pipe(&file);
        Ok(Self {
            name,
            sink: Sink::Stream(file),
        })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(&self.sink, Sink::Stream(file) if file.is_terminal())
    }

    /// Closes the output, and gives a new file its name once it is on the disk.
    pub fn commit(self) -> Result {
        match self.sink {
            Sink::Stream(file) => os::sync_if_disk(&file).and_then(|()| os::close(file)),
            Sink::Staged(staged) => staged.commit(),
        }
        .map_err(|error| write_failure(&self.name, &error))
    }
}

impl Write for Output {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        loop {
            let result = match &mut self.sink {
                Sink::Stream(file) => file.write(data),
                Sink::Staged(staged) => staged.write(data),
            };
            match (result, &self.sink) {
                (Ok(count), _) => return Ok(count),
                (Err(error), _) if error.kind() == ErrorKind::Interrupted => {}
                (Err(error), Sink::Stream(file)) if error.kind() == ErrorKind::WouldBlock => {
                    os::await_writable(file);
                }
                (Err(error), _) => return Err(write_failure(&self.name, &error).into()),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a whole report to standard output.
pub fn print(report: impl AsRef<[u8]>, inputs: &[&Input]) -> Result {
    let mut output = Output::standard(Content::Report, inputs)?;
    let written = output.write_all(report.as_ref()).map_err(Failure::from);
    allow_closed_output(written.and_then(|()| output.commit()))
}

fn refuse_inputs(name: &str, id: Option<FileId>, inputs: &[&Input]) -> Result {
    match inputs.iter().find(|input| input.is(&id)) {
        Some(input) => Err(Failure::Failed(format!(
            "refusing to write to {name}: it is the same file as the {} ({})",
            input.role, input.name
        ))),
        None => Ok(()),
    }
}

fn write_failure(name: &str, error: &io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::OutputClosed,
        _ => Failure::Failed(format!("cannot write {name}: {error}")),
    }
}
