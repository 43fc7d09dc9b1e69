//! How a command fails: its message and its exit status.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::process::ExitCode;

use hairspring::file;

use crate::os;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub enum Failure {
    /// The command line cannot work, whatever the files hold.
    Usage(String),
    Failed(String),
    /// The output's reader has gone, as `head` does.
    OutputClosed,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let status = match self {
            Self::Usage(_) => 2,
            Self::Failed(_) => 1,
            Self::OutputClosed => return os::exit_for_closed_output(),
        };
        warn(self);
        ExitCode::from(status)
    }

    /// Adds advice on a line of its own.
    pub fn hint(self, hint: impl Display) -> Self {
        match self {
            Self::Usage(message) => Self::Usage(format!("{message}\n  {hint}")),
            Self::Failed(message) => Self::Failed(format!("{message}\n  {hint}")),
            Self::OutputClosed => self,
        }
    }

    /// An error about the file `name`, unless it is an input's or output's and says so itself.
    pub fn of_file(name: &str, error: file::Error) -> Self {
        if let file::Error::Io(error) = &error
            && let Some(failure) = error
                .get_ref()
                .and_then(|inner| inner.downcast_ref::<Self>())
        {
            return failure.clone();
        }
        Self::Failed(format!("{name}: {error}"))
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(message) | Self::Failed(message) => f.write_str(message),
            Self::OutputClosed => f.write_str("the output was closed"),
        }
    }
}

impl std::error::Error for Failure {}

/// Lets a failure pass through `Read` and `Write`.
impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        Self::other(failure)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Self::Failed(error.to_string()))
    }
}

impl From<hairspring::Error> for Failure {
    fn from(error: hairspring::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

pub trait Context<T> {
    /// Fails with `subject: error`.
    fn context(self, subject: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn context(self, subject: impl Display) -> Result<T> {
        self.map_err(|error| Failure::Failed(format!("{subject}: {error}")))
    }
}

/// For output that is there to be looked at, of which the reader may take as little as it likes.
pub fn allow_closed_output(result: Result) -> Result {
    match result {
        Err(Failure::OutputClosed) => Ok(()),
        other => other,
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it survives that being closed or full.
pub fn warn(message: impl Display) {
    let _ = io::stderr().write_all(format!("hairspring: {message}\n").as_bytes());
}
