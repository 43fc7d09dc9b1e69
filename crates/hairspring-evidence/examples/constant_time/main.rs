//! Uses the library with its secrets marked for memcheck. `scripts/constant-time` runs it.
//!
//! `constant_time BACKEND [CASE]` fails if a secret reaches a branch or an address.
//! `constant_time BACKEND --controls` fails unless that happens in every faulty control.

mod algorithms;
mod controls;
mod files;
mod parts;

use std::process::ExitCode;

use hairspring::{Algorithm, Backend};
use hairspring_evidence::memcheck;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Case = (&'static str, Box<dyn Fn() -> Outcome>);

/// Arbitrary bytes. They need to look random only so that SPRING-RS rejects some coefficients.
fn public(len: usize) -> Vec<u8> {
    let step = |&state: &u64| Some(state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let states = std::iter::successors(Some(len as u64), step).skip(1);
    states.map(|state| (state >> 56) as u8).take(len).collect()
}

/// The bytes of [`public`], marked secret.
fn secret(len: usize) -> Vec<u8> {
    let mut bytes = public(len);
    memcheck::make_secret(&mut bytes);
    bytes
}

fn secret_array<const LEN: usize>() -> [u8; LEN] {
    secret(LEN).try_into().expect("the length asked for")
}

/// A clean run means nothing unless the marks got through the computation, to its output.
fn expect_secret(output: &[u8]) -> Outcome {
    match memcheck::is_secret(output) {
        Some(false) => Err("an output is not marked secret, so its path was not checked".into()),
        // Without an answer, the tool is callgrind.
        Some(true) | None => Ok(()),
    }
}

/// Checks that `output` is secret, and that it is the plaintext from `secret` or `public`.
fn expect_plaintext(mut output: Vec<u8>) -> Outcome {
    expect_secret(&output)?;
    memcheck::make_public(&mut output);
    assert_eq!(output, public(output.len()));
    Ok(())
}

fn cases() -> Vec<Case> {
    let by_name = |algorithm: Algorithm| -> Case {
        (
            algorithm.name(),
            Box::new(move || algorithms::check(algorithm)),
        )
    };
    let mut cases: Vec<Case> = Algorithm::all().map(by_name).collect();
    cases.push(("typed", Box::new(parts::typed)));
    cases.push(("ggm-custom", Box::new(parts::ggm_custom)));
    cases.push(("bootstraps", Box::new(parts::bootstraps)));
    cases.push(("steps", Box::new(parts::steps)));
    cases.push(("files", Box::new(files::check)));
    cases
}

fn run(backend: &str, choice: Option<&str>) -> Outcome {
    if !memcheck::is_running() {
        return Err("this needs x86-64 and valgrind: run scripts/constant-time".into());
    }
    let backend: Backend = backend.parse()?;
    backend.select()?;
    if choice == Some("--controls") {
        return controls::check();
    }
    let mut cases = cases();
    cases.retain(|&(name, _)| choice.is_none_or(|choice| choice == name));
    if cases.is_empty() {
        return Err("no case has that name".into());
    }
    let mut leaking = Vec::new();
    for (name, case) in &cases {
        let before = memcheck::errors();
        case().map_err(|error| format!("{name}: {error}"))?;
        leaking.extend((memcheck::errors() > before).then_some(*name));
    }
    if !leaking.is_empty() {
        return Err(format!("{backend}: secrets leak in {}", leaking.join(", ")).into());
    }
    println!("{backend}: {} cases, no leak", cases.len());
    Ok(())
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let backend = arguments.next().unwrap_or_default();
    let outcome = run(&backend, arguments.next().as_deref());
    match outcome.inspect_err(|error| eprintln!("{error}")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
