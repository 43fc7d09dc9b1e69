//! Hides processor features from the peers, and checks that OpenSSL obeyed.
//!
//! OpenSSL and aws-lc read `OPENSSL_ia32cap` once, as they load, so a change needs a new process.
//! Its two halves, split by a colon, mask CPUID leaves 1 and 7. OpenSSL 3.0 clears all of leaf 7
//! when there is no colon, so a mask for AES-NI alone would take AVX2 and BMI with it.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hairspring::Backend;

use super::openssl;

const VARIABLE: &str = "OPENSSL_ia32cap";
/// In leaf 1.
const AES_NI: u64 = 1 << 57;
/// In leaf 7: AVX-512F and AVX-512VL. Each AVX-512 path of either library tests one of them.
const AVX_512: u64 = 1 << 16 | 1 << 31;

/// The features that this process's OpenSSL uses, from leaves 1 and 7; none except on x86.
pub fn in_use() -> Option<[u64; 2]> {
    let settings = openssl::processor_settings();
    let words = settings
        .split_once("OPENSSL_ia32cap=")?
        .1
        .split(' ')
        .next()?;
    let mut words = words
        .split(':')
        .map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    Some([words.next()??, words.next()??])
}

/// Whether the peers have been told to leave AVX-512 alone.
pub fn are_held_to_avx2() -> bool {
    env::var(VARIABLE).is_ok_and(|mask| mask == format!(":~{AVX_512:#x}"))
}

fn this_program(mask: String) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.env(VARIABLE, mask);
    Ok(command)
}

/// This program again, if it takes that to give the peers no wider vectors than `backend` has.
pub fn held_to(backend: Backend) -> Result<Option<Command>> {
    if backend != Backend::Avx2 {
        return Ok(None);
    }
    if !are_held_to_avx2() {
        return this_program(format!(":~{AVX_512:#x}")).map(Some);
    }
    let [_, leaf_7] = in_use().context("OpenSSL does not say which processor features it uses")?;
    ensure!(
        leaf_7 & AVX_512 == 0,
        "OpenSSL ignores {VARIABLE}, and still uses AVX-512"
    );
    Ok(None)
}

/// This program with AES-NI off and all else as it is here, and what [`in_use`] must then say.
pub fn without_aes_ni() -> Result<(Command, [u64; 2])> {
    let [leaf_1, leaf_7] =
        in_use().context("OpenSSL does not say which processor features it uses")?;
    let command = this_program(format!("~{:#x}:~{:#x}", AES_NI | !leaf_1, !leaf_7))?;
    Ok((command, [leaf_1 & !AES_NI, leaf_7]))
}
