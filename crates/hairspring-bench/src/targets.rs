//! The speeds that the project aims at, each a ratio of two tasks in one run.

use hairspring::Backend;

use crate::peer::{AES_256_GCM_SOFT, AGE, CHACHA20, CHACHA20_POLY1305};
use crate::task::Operation::{DecryptFile, Encrypt, EncryptFile, Stream};
use crate::task::{DEFAULT_SCHEME, MIB, Task};

pub const RS: &str = "spring-rs-128-p16-d16";
pub const CRT: &str = "spring-crt-128";
pub const BCH: &str = "spring-bch-128";

/// The algorithms that are measured on every back end, at [`BACKEND_SIZE`].
pub const ON_EVERY_BACKEND: [&str; 10] = [
    RS, CRT, BCH, "ggm-mlwr", "ggm-lwr", "lae1", "lae2", "lae3", "lae-rs", "lae-mlwr",
];
pub const BACKEND_SIZE: usize = 16384;

/// `ours` should be at least so many times as fast as `against`.
pub struct Target {
    pub ours: Task,
    pub against: Task,
    pub at_least: f64,
}

/// The bytes that a command processes.
pub fn command_size(mebibytes: usize, quick: bool) -> usize {
    MIB * if quick { 1 } else { mebibytes }
}

/// The bytes of a file.
pub fn file_size(quick: bool) -> usize {
    command_size(512, quick)
}

/// Every target. They were set for `avx2`, but the ratios can be had for any back end.
pub fn all(backend: Backend, quick: bool) -> Vec<Target> {
    let mut targets = Vec::new();
    let mut add = |ours, against, at_least| {
        targets.push(Target {
            ours,
            against,
            at_least,
        })
    };

    for (name, size, peer, at_least) in [
        (RS, MIB, CHACHA20, 1.05),
        (CRT, MIB, CHACHA20, 0.30),
        (BCH, MIB, CHACHA20, 0.16),
        ("ggm-mlwr", MIB, CHACHA20, 0.60),
        ("lae-rs", 16384, CHACHA20_POLY1305, 1.0),
        ("lae-mlwr", MIB, CHACHA20_POLY1305, 0.7),
        ("lae2", 1500, AES_256_GCM_SOFT, 1.8),
        ("lae2", 64, AES_256_GCM_SOFT, 1.0),
        ("lae3", 1500, AES_256_GCM_SOFT, 0.5),
        ("lae1", 1500, AES_256_GCM_SOFT, 0.15),
    ] {
        add(
            Task::ours(name, backend, Encrypt, size),
            Task::peer(peer, Encrypt, size),
            at_least,
        );
    }

    // Each is long enough to hide the program's start.
    for (name, mebibytes, at_least) in [
        (RS, 512, 0.75),
        (CRT, 256, 0.22),
        (BCH, 128, 0.12),
        ("ggm-mlwr", 512, 0.42),
        ("ggm-lwr", 64, 0.035),
    ] {
        let ours = Task::ours(name, backend, Stream, command_size(mebibytes, quick));
        add(ours, Task::peer(CHACHA20, Encrypt, MIB), at_least);
    }

    let file = |name, operation| Task::ours(name, backend, operation, file_size(quick));
    let age = || Task::peer(AGE, EncryptFile, file_size(quick));
    add(
        file("lae2", EncryptFile),
        Task::peer(AES_256_GCM_SOFT, Encrypt, MIB),
        1.4,
    );
    add(file("lae-rs", EncryptFile), age(), 1.0);
    add(
        file(DEFAULT_SCHEME, EncryptFile).with_threads(2),
        age(),
        1.25,
    );
    for operation in [EncryptFile, DecryptFile] {
        add(
            file("lae2", operation).with_threads(2),
            file("lae2", operation),
            1.7,
        );
    }

    let on = |name, backend| Task::ours(name, backend, Encrypt, BACKEND_SIZE);
    add(on(RS, Backend::Ssse3), on(RS, Backend::Avx2), 0.35);
    for name in [RS, CRT, BCH, "ggm-mlwr"] {
        add(on(name, Backend::Avx512), on(name, Backend::Avx2), 1.0);
    }
    targets
}
