//! A file that gets its name only when it is whole and on the disk.
//!
//! On Linux it has no name at all until then, so even `kill -9` or a crash leaves nothing. Where
//! the system or the file system cannot do that, it has a hidden name beside its target, and is
//! removed after a failure or a signal.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::cleanup::{self, Task};
use crate::disk_writer::DiskWriter;
use crate::os;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub struct Staged {
    writer: DiskWriter,
    /// `None` while the file has no name. Dropping it removes the file.
    temporary: Option<TempPath>,
    target: PathBuf,
    may_replace: bool,
}

impl Staged {
    /// `old` describes the file at `path`, if any. A `private` file is for its owner only.
    pub fn create(
        path: &Path,
        may_replace: bool,
        private: bool,
        old: Option<&Metadata>,
    ) -> io::Result<Self> {
        let target = follow_links(path)?;
        let folder = folder_of(&target);
        let mode = if private || old.is_some() {
            0o600
        } else {
            0o666
        };
        let (file, temporary) = match os::create_unnamed(folder, mode) {
            Some(file) => (file, None),
            None => {
                let (file, name) = with_temporary_name(folder, |name| os::create_new(name, mode))?;
                (file, Some(name))
            }
        };
        if let Some(old) = old.filter(|_| !private) {
            os::inherit_access(&file, old);
        }
        Ok(Self {
            writer: DiskWriter::new(file),
            temporary,
            target,
            may_replace,
        })
    }

    pub fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.writer.write(data)
    }

    pub fn commit(self) -> io::Result<()> {
        let Self {
            writer,
            temporary,
            target,
            may_replace,
        } = self;
        let file = writer.finish()?;
        let folder = folder_of(&target);
        os::sync(&file)?;
        // Some file systems report errors only when a descriptor is closed.
        os::close(file.try_clone()?)?;
        match temporary {
            Some(temporary) => {
                drop(file);
                rename(temporary, &target, may_replace)?;
            }
            None => match os::link_unnamed(&file, &target) {
                // A link cannot replace a file, so that takes a name and a rename.
                Err(error) if error.kind() == ErrorKind::AlreadyExists && may_replace => {
                    let ((), name) =
                        with_temporary_name(folder, |name| os::link_unnamed(&file, name))?;
                    rename(name, &target, true)?;
                }
                result => result?,
            },
        }
        os::sync_folder(folder)
    }
}

/// Calls `create` with a free name, which a signal will remove.
fn with_temporary_name<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut tasks = cleanup::tasks();
    // Not derived from the target's name, which may already be as long as a name can be.
    let made = Builder::new()
        .prefix(".hairspring-")
        .suffix(".tmp")
        .make_in(folder, create)?;
    let path = made.path().to_owned();
    tasks.insert(
        Task::RemoveTemporaryFile,
        Box::new(|| drop(fs::remove_file(path))),
    );
    Ok(made.into_parts())
}

fn rename(temporary: TempPath, target: &Path, may_replace: bool) -> io::Result<()> {
    let mut tasks = cleanup::tasks();
    tasks.remove(&Task::RemoveTemporaryFile);
    if may_replace {
        return Ok(temporary.persist(target)?);
    }
    match temporary.persist_noclobber(target) {
        // Some file systems have neither links nor a rename that refuses to replace.
        Err(failed) if target.symlink_metadata().is_err() => Ok(failed.path.persist(target)?),
        result => Ok(result?),
    }
}

/// The file that `path` leads to, which need not exist. Replacing that keeps the links.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}
