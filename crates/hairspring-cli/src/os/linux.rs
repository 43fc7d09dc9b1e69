//! Files without a name, faster writing and larger pipes.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::fcntl::{AT_FDCWD, AtFlags, FcntlArg, OFlag, PosixFadviseAdvice, fcntl, posix_fadvise};
use nix::sys::statfs::{EXT4_SUPER_MAGIC, FsType, OVERLAYFS_SUPER_MAGIC, fstatfs};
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

/// Has the disk start on what is new, and frees the cache of what it has finished. The final sync
/// reports any error.
pub fn start_write_back(file: &File) {
    let _ = posix_fadvise(file, 0, 0, PosixFadviseAdvice::POSIX_FADV_DONTNEED);
}

/// Only plain local file systems do. Others would skip compression, or wait for a server each time.
pub fn suits_direct_writes(file: &File) -> bool {
    const XFS: FsType = FsType(0x5846_5342);
    fstatfs(file).is_ok_and(|system| {
        [EXT4_SUPER_MAGIC, XFS, OVERLAYFS_SUPER_MAGIC].contains(&system.filesystem_type())
    })
}

/// Makes writes bypass the page cache, or use it again.
pub fn set_direct(file: &File, direct: bool) -> io::Result<()> {
    let mut flags = OFlag::from_bits_retain(fcntl(file, FcntlArg::F_GETFL)?);
    flags.set(OFlag::O_DIRECT, direct);
    Ok(fcntl(file, FcntlArg::F_SETFL(flags)).map(drop)?)
}

/// Lets a pipe hold whole chunks, which saves most context switches. Other files refuse it.
pub fn widen_pipe(file: &File) {
    if fcntl(file, FcntlArg::F_GETPIPE_SZ).is_ok_and(|len| len < PIPE_LEN) {
        let _ = fcntl(file, FcntlArg::F_SETPIPE_SZ(PIPE_LEN));
    }
}
