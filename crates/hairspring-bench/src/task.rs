//! What can be measured.

use std::fmt;

use clap::ValueEnum;
use hairspring::{Algorithm, Backend};
use serde::{Deserialize, Serialize};

use crate::peer::Peer;

/// The message sizes, in bytes.
pub const SIZES: [usize; 7] = [16, 40, 64, 128, 1500, 16384, MIB];
pub const MIB: usize = 1 << 20;

/// The subject of a file task that leaves the scheme to the command.
pub const DEFAULT_SCHEME: &str = "default";

/// One kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    /// Set a new nonce and encrypt one message in place
    Encrypt,
    /// Set a new nonce, and verify and decrypt one message into another buffer
    Decrypt,
    /// Make a key from 32 bytes, and drop it
    KeySetup,
    /// Evaluate a PRF at a fresh input
    Prf,
    /// Run `hairspring stream`
    Stream,
    /// Run the command that encrypts a file
    EncryptFile,
    /// Run the command that decrypts a file
    DecryptFile,
}

impl Operation {
    /// Whether it starts a program, which makes it slow to measure.
    pub fn runs_a_command(self) -> bool {
        matches!(self, Self::Stream | Self::EncryptFile | Self::DecryptFile)
    }
}

/// One figure to measure.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Task {
    /// One of our algorithms, or a peer.
    pub subject: String,
    /// Our back end; none for a peer.
    pub backend: Option<String>,
    pub operation: Operation,
    /// The bytes that one operation processes.
    pub bytes: usize,
    pub threads: usize,
}

/// The alias where there is one.
pub fn short_name(algorithm: Algorithm) -> &'static str {
    algorithm.alias().unwrap_or(algorithm.name())
}

impl Task {
    pub fn ours(name: &str, backend: Backend, operation: Operation, bytes: usize) -> Self {
        let backend = Some(backend.to_string());
        Self {
            subject: name.into(),
            backend,
            operation,
            bytes,
            threads: 1,
        }
    }

    pub fn peer(peer: Peer, operation: Operation, bytes: usize) -> Self {
        Self {
            subject: peer.name.into(),
            backend: None,
            operation,
            bytes,
            threads: 1,
        }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The algorithm, unless the subject is a peer or the default scheme.
    pub fn algorithm(&self) -> Option<Algorithm> {
        self.subject.parse().ok()
    }

    /// The subject as a report shows it.
    pub fn label(&self) -> String {
        if let Some(peer) = Peer::named(&self.subject) {
            return peer.label.into();
        }
        let (name, threads) = (&self.subject, self.threads);
        let verb = match self.operation {
            Operation::Stream => return format!("`hairspring stream -a {name}`"),
            Operation::EncryptFile => "encrypt",
            Operation::DecryptFile => "decrypt",
            _ => return format!("`{name}`"),
        };
        match (name == DEFAULT_SCHEME, verb) {
            (true, _) => format!("`hairspring {verb} -j {threads}`"),
            (false, "encrypt") => format!("`hairspring encrypt -s {name} -j {threads}`"),
            (false, _) => format!("`hairspring decrypt -j {threads}` of `{name}`"),
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({:?}, {} bytes)",
            self.subject, self.operation, self.bytes
        )
    }
}
