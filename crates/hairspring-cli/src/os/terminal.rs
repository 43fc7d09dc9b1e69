//! Asking for a passphrase on a Unix terminal, whatever the standard streams are.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};

use nix::sys::termios::{
    _POSIX_VDISABLE, InputFlags, LocalFlags, SetArg, SpecialCharacterIndices, tcgetattr, tcsetattr,
};
use zeroize::Zeroizing;

use crate::cleanup::{self, Task};

/// Under the length at which some terminals cut a line without saying so.
const MAX_TYPED_LEN: usize = 1000;

/// Reads a line without echo. The terminal is put back afterwards, even if a signal comes.
pub fn ask_hidden(prompt: &str) -> io::Result<Zeroizing<String>> {
    let mut terminal = OpenOptions::new().read(true).write(true).open("/dev/tty")?;
    hide_typing(&terminal)?;
    let line = terminal
        .write_all(prompt.as_bytes())
        .and_then(|()| read_line(&terminal));
    if let Some(restore) = cleanup::tasks().remove(&Task::RestoreTerminal) {
        restore();
    }
    line
}

fn hide_typing(terminal: &File) -> io::Result<()> {
    // In a background job this stops us until we are in the foreground, where the settings are
    // ours and not those of the shell's line editor.
    nix::sys::termios::tcdrain(terminal)?;
    let before = tcgetattr(terminal)?;
    let mut hidden = before.clone();
    hidden
        .local_flags
        .remove(LocalFlags::ECHO | LocalFlags::ECHONL);
    hidden
        .local_flags
        .insert(LocalFlags::ICANON | LocalFlags::ISIG);
    hidden.input_flags.insert(InputFlags::ICRNL);
    // So that erasing `é` erases both of its bytes.
    #[cfg(any(target_os = "linux", target_vendor = "apple"))]
    hidden.input_flags.insert(InputFlags::IUTF8);
    // After Ctrl-Z and `fg`, the shell would have turned the echo back on.
    hidden.control_chars[SpecialCharacterIndices::VSUSP as usize] = _POSIX_VDISABLE;

    let mut kept = terminal.try_clone()?;
    let restore = move || {
        let _ = tcsetattr(&kept, SetArg::TCSANOW, &before);
        let _ = kept.write_all(b"\n");
    };
    let mut tasks = cleanup::tasks();
    tcsetattr(terminal, SetArg::TCSANOW, &hidden)?;
    tasks.insert(Task::RestoreTerminal, Box::new(restore));
    Ok(())
}

fn read_line(mut terminal: &File) -> io::Result<Zeroizing<String>> {
    let mut line = Zeroizing::new(Vec::with_capacity(MAX_TYPED_LEN + 1));
    let mut byte = Zeroizing::new([0]);
    // An overlong line is read to its end too, or the shell would get the rest.
    while terminal.read(&mut *byte)? == 1 && byte[0] != b'\n' {
        if line.len() <= MAX_TYPED_LEN {
            line.push(byte[0]);
        }
    }
    if line.len() > MAX_TYPED_LEN {
        return Err(io::Error::other(format!(
            "it is longer than {MAX_TYPED_LEN} bytes"
        )));
    }
    let text =
        str::from_utf8(&line).map_err(|_| io::Error::other("the terminal does not send UTF-8"))?;
    Ok(Zeroizing::new(text.to_owned()))
}
