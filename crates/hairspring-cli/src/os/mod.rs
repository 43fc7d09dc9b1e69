//! Everything that differs between operating systems, behind one set of names.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use not_linux::*;
#[cfg(windows)]
pub use windows::*;
#[cfg(unix)]
pub use {signals::*, terminal::*, unix::*};

/// What other systems do without.
#[cfg(not(target_os = "linux"))]
mod not_linux {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create_unnamed(_folder: &Path, _mode: u32) -> Option<File> {
        None
    }

    pub fn link_unnamed(_file: &File, _name: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn start_write_back(_file: &File) {}

    pub fn suits_direct_writes(_file: &File) -> bool {
        false
    }

    pub fn set_direct(_file: &File, _direct: bool) -> io::Result<()> {
        Ok(())
    }

    pub fn widen_pipe(_file: &File) {}
}
