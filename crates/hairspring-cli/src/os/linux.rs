//! Files without a name, early write-back and larger pipes.

use std::fs::{File, OpenOptions};
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::fcntl::{AT_FDCWD, AtFlags, FcntlArg, OFlag, PosixFadviseAdvice, fcntl, posix_fadvise};
use nix::unistd::linkat;

/// The most that an ordinary user gets by default: four chunks.
const PIPE_LEN: i32 = 1 << 20;

/// A file in `folder` that vanishes with the process, if [`link_unnamed`] will be able to name it.
pub fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
    let mut options = OpenOptions::new();
    options
        .write(true)
        .mode(mode)
        .custom_flags(OFlag::O_TMPFILE.bits());
    options
        .open(folder)
        .ok()
        .filter(|file| proc_path(file).exists())
}

/// Fails if `name` exists.
pub fn link_unnamed(file: &File, name: &Path) -> io::Result<()> {
    Ok(linkat(
        AT_FDCWD,
        &proc_path(file),
        AT_FDCWD,
        name,
        AtFlags::AT_SYMLINK_FOLLOW,
    )?)
}

fn proc_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Asks the disk to start on this part, and does not wait. The final sync reports any error.
pub fn start_write_back(file: &File, range: Range<u64>) {
    if let (Ok(start), Ok(len)) = (range.start.try_into(), (range.end - range.start).try_into()) {
        let _ = posix_fadvise(file, start, len, PosixFadviseAdvice::POSIX_FADV_DONTNEED);
    }
}

/// Lets a pipe hold whole chunks, which saves most context switches. Other files refuse it.
pub fn widen_pipe(file: &File) {
    if fcntl(file, FcntlArg::F_GETPIPE_SZ).is_ok_and(|len| len < PIPE_LEN) {
        let _ = fcntl(file, FcntlArg::F_SETPIPE_SZ(PIPE_LEN));
    }
}
