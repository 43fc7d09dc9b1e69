//! Files, signals and the console on Windows. A new file takes its access rules from its folder.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{self, Path};
use std::process::{self, ExitCode};
use std::thread;
use std::time::Duration;

use same_file::Handle;
use zeroize::Zeroizing;

/// `STATUS_CONTROL_C_EXIT`.
const INTERRUPTED_STATUS: i32 = 0xC000_013A_u32.cast_signed();

/// What tells whether two names or handles are one file. Only regular files have one.
#[derive(PartialEq, Eq)]
pub struct FileId(Handle);

impl FileId {
    pub fn of(file: &File) -> Option<Self> {
        file.metadata().ok().filter(Metadata::is_file)?;
        Handle::from_file(file.try_clone().ok()?).ok().map(Self)
    }

    pub fn at(path: &Path) -> Option<Self> {
        Self::of(&File::open(path).ok()?)
    }

    pub fn of_special(_path: &Path) -> Option<Self> {
        None
    }
}

pub fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub fn names_standard_output(_path: &Path) -> bool {
    false
}

/// `NUL`, `CON`, a named pipe or a disk.
pub fn is_device_name(path: &Path) -> bool {
    path::absolute(path).is_ok_and(|path| path.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
}

pub fn create_new(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

pub fn make_private(_file: &File) {}

pub fn inherit_access(_file: &File, _old: &Metadata) {}

pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

pub fn sync_if_disk(_file: &File) -> io::Result<()> {
    Ok(())
}

pub fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub fn close(file: File) -> io::Result<()> {
    drop(file);
    Ok(())
}

pub fn await_readable(_file: &File) {
    thread::sleep(Duration::from_millis(1));
}

pub use await_readable as await_writable;

pub fn prepare_process() {}

/// Has `undo` run before Ctrl-C or the closing of the console ends the process.
pub fn on_termination(undo: fn()) {
    let _ = ctrlc::set_handler(move || {
        undo();
        process::exit(INTERRUPTED_STATUS);
    });
}

pub fn exit_for_closed_output() -> ExitCode {
    ExitCode::FAILURE
}

pub fn ask_hidden(prompt: &str) -> io::Result<Zeroizing<String>> {
    rpassword::prompt_password(prompt).map(Zeroizing::new)
}
