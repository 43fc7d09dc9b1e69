//! Files on Unix.

use std::fs::{self, File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

/// What tells whether two names or descriptors are one file.
///
/// Terminals, sockets and `/dev/null` have none, since they can be input and output at once.
#[derive(PartialEq, Eq)]
pub enum FileId {
    Inode { device: u64, number: u64 },
    Disk(u64),
}

impl FileId {
    pub fn of(file: &File) -> Option<Self> {
        Self::from_metadata(&file.metadata().ok()?)
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::from_metadata(&fs::metadata(path).ok()?)
    }

    /// For a device or a pipe, which must not be opened just to find out.
    pub fn of_special(path: &Path) -> Option<Self> {
        Self::at(path)
    }

    fn from_metadata(metadata: &Metadata) -> Option<Self> {
        let kind = metadata.file_type();
        if kind.is_block_device() {
            return Some(Self::Disk(metadata.rdev()));
        }
        (kind.is_file() || kind.is_fifo()).then(|| Self::Inode {
            device: metadata.dev(),
            number: metadata.ino(),
        })
    }
}

/// A standard stream without Rust's buffer, which would copy the data and search it for lines.
pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Whether `path` is `/dev/stdout` or the like, which may lead to a file that must not be replaced.
pub fn names_standard_output(path: &Path) -> bool {
    let inode = |metadata: Metadata| (metadata.dev(), metadata.ino());
    let standard = duplicate(io::stdout())
        .and_then(|file| file.metadata())
        .map(inode);
    (path.is_symlink() || path.starts_with("/dev/fd"))
        && standard
            .is_ok_and(|standard| fs::metadata(path).map(inode).is_ok_and(|id| id == standard))
}

/// Unix tells a device by its metadata, not its name.
pub fn is_device_name(_path: &Path) -> bool {
    false
}

pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

/// Takes a regular file from everyone but its owner, where we may.
pub fn make_private(file: &File) {
    if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
        let _ = file.set_permissions(Permissions::from_mode(0o600));
    }
}

/// Gives a file the owner, group and mode of the one that it replaces, as far as we may.
pub fn inherit_access(file: &File, old: &Metadata) {
    let same_group = fchown(file, None, Some(old.gid())).is_ok();
    let mode = old.mode() & if same_group { 0o666 } else { 0o606 };
    let _ = file.set_permissions(Permissions::from_mode(mode));
    let _ = fchown(file, Some(old.uid()), None);
}

/// Waits until the file is on the disk, if its file system can say.
pub fn sync(file: &File) -> io::Result<()> {
    let cannot = |error: &io::Error| {
        matches!(
            error.kind(),
            ErrorKind::InvalidInput | ErrorKind::Unsupported
        ) || error.raw_os_error() == Some(nix::libc::ENOTSUP)
    };
    match file.sync_all() {
        // macOS asks for a stronger sync than network file systems have.
        Err(error) if cannot(&error) => match nix::unistd::fsync(file).map_err(io::Error::from) {
            Err(error) if cannot(&error) => Ok(()),
            result => result,
        },
        result => result,
    }
}

pub fn sync_if_disk(file: &File) -> io::Result<()> {
    match FileId::of(file) {
        Some(FileId::Disk(_)) => sync(file),
        _ => Ok(()),
    }
}

/// Makes a new name last. A folder that we may write but not read cannot be synced.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder).map_or(Ok(()), |folder| sync(&folder))
}

/// Unlike dropping the file, this reports an error.
pub fn close(file: File) -> io::Result<()> {
    Ok(nix::unistd::close(file)?)
}

/// For a stream that another program left in non-blocking mode.
pub fn await_readable(file: &File) {
    await_event(file, PollFlags::POLLIN);
}

pub fn await_writable(file: &File) {
    await_event(file, PollFlags::POLLOUT);
}

fn await_event(file: &File, event: PollFlags) {
    // The call that follows reports any error.
    let _ = poll(&mut [PollFd::new(file.as_fd(), event)], PollTimeout::NONE);
}
