//! `stream`, `prf`, `algorithms` and `HAIRSPRING_BACKEND`.

use hairspring::file::Key;
use hairspring::{Algorithm, Backend, Keystream};
use hairspring_reference::file::key_line;
use hairspring_reference::vectors::{Case, cases};
use serde_json::{Value, json};

use crate::sandbox::{KEY, Run, Sandbox};

const NONCE: &str = "000102030405060708090a0b";

/// The cases that the command can express: a 32-byte key, and the default matrix.
fn plain_cases(file: &'static str) -> Vec<Case> {
    let mut plain = cases(file);
    plain.retain(|case| case.has("key") && !case.has("matrix_seed"));
    assert!(plain.len() > 20);
    plain
}

#[test]
fn prf_gives_the_known_answers() {
    let sandbox = Sandbox::new();
    for case in plain_cases("prf") {
        sandbox.write("key", key_line(&case.bytes("key")));
        let (name, input) = (case.algorithm(), case.text("input"));
        let run = sandbox.run(&format!(
            "prf -a {name} -k key {input} {}",
            input.to_uppercase()
        ));
        let lines = run.succeeds().stdout();
        assert_eq!(lines.lines().count(), 2);
        lines
            .lines()
            .for_each(|line| case.assert_output(&hex::decode(line).unwrap(), "prf"));
    }
}

#[test]
fn stream_gives_the_known_answers() {
    let sandbox = Sandbox::new();
    for case in plain_cases("keystream")
        .iter()
        .filter(|case| case.first_block() == 0)
    {
        sandbox.write("key", key_line(&case.bytes("key")));
        let mut line = format!(
            "stream -a {} -k key -n {}",
            case.algorithm(),
            case.number("length")
        );
        if !case.text("nonce").is_empty() {
            line += &format!(" --nonce {}", case.text("nonce"));
        }
        case.assert_output(&sandbox.run(&line).succeeds().0.stdout, "stream");
    }
}

#[test]
fn a_long_stream_is_the_librarys() {
    let (sandbox, key) = (Sandbox::new(), Key::read(KEY.as_bytes()).unwrap());
    for name in ["spring-crt-128", "spring-rs-128-p16-d16", "ggm-mlwr"] {
        let mut expected = vec![0; 500 * 1024];
        let mut keystream =
            Keystream::new(name, key.as_bytes(), &hex::decode(NONCE).unwrap()).unwrap();
        keystream.fill(&mut expected).unwrap();
        let line = format!("stream -a {name} -k key --nonce {NONCE}");
        sandbox.run(&format!("{line} -n 500K")).prints(&expected);
        sandbox.run(&format!("{line} -n 0")).prints(b"");
        sandbox
            .shell(&format!("hairspring {line} | head -c 400001"))
            .prints(&expected[..400_001]);
    }
}

#[test]
fn a_request_past_the_counters_end_fails_before_any_output() {
    // 2^32 blocks of 8 bytes.
    let line = format!("hairspring stream -a spring-bch-128 -k key --nonce {NONCE} -n");
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .shell(&format!("{line} 32G | head -c 9"))
            .succeeds()
            .0
            .stdout
            .len(),
        9
    );
    let run = sandbox.shell(&format!("{line} {} | head -c 9", (1_u64 << 35) + 1));
    assert!(run.fails("exhausted").0.stdout.is_empty());
}

#[test]
fn bad_arguments_are_named_before_any_output() {
    let sandbox = Sandbox::new();
    for (line, message) in [
        ("stream -a spring-crt-182", "spring-crt-128"),
        (
            "stream -a ggm-d256-n3-m16-b4-w3",
            "ggm-d1-n800-m1840-b2-w16",
        ),
        ("stream -a lae2", "not a keystream"),
        ("stream -a spring-crt-128", "needs --nonce"),
        ("stream -a spring-crt-128 --nonce 0011", "must be 12 bytes"),
        ("stream -a spring-crt-128 --nonce zz", "not hexadecimal"),
        ("stream -a spring-crt-64 --nonce 00", "takes no nonce"),
        ("stream -a spring-crt-64 -n 1.5G", "whole number"),
        ("prf -a spring-rs-64-p16-d16 00", "not a PRF"),
        (
            "prf -a spring-crt-64 0011223344556677 001",
            "input 2 must be 8 bytes",
        ),
        ("prf -a spring-crt-64", "INPUT_HEX"),
    ] {
        assert!(
            sandbox
                .run(&format!("{line} -k key"))
                .fails_as_usage(message)
                .0
                .stdout
                .is_empty()
        );
    }
}

#[test]
fn algorithms_lists_every_name() {
    let sandbox = Sandbox::new();
    let table = sandbox.run("algorithms").succeeds().stdout();
    let listing: Value =
        serde_json::from_str(&sandbox.run("algorithms --json").succeeds().stdout()).unwrap();
    assert_eq!(listing["default_scheme"], "lae-mlwr");
    let entries = listing["algorithms"].as_array().unwrap();
    assert_eq!(entries.len(), Algorithm::all().count());
    for algorithm in Algorithm::all() {
        assert!(
            table.contains(&format!("\n{} ", algorithm.name()))
                && table.contains(algorithm.standing())
        );
    }
    let mut entry = entries
        .iter()
        .find(|entry| entry["name"] == "spring-crt-128")
        .unwrap()
        .clone();
    assert!(entry["standing"].take().is_string());
    let expected = json!({
        "name": "spring-crt-128", "alias": null, "commands": ["stream", "prf"], "seekable": true,
        "key_bytes": 32, "expanded_key_bytes": 24768, "nonce_bytes": 12, "input_bytes": 16,
        "output_bytes": 16, "output_bits": 127, "tag_bytes": null, "min_tag_bytes": null,
        "standing": null,
    });
    assert_eq!(entry, expected);
}

#[test]
fn the_environment_chooses_the_back_end() {
    let sandbox = Sandbox::with_sealed(1000);
    let with = |backend: &str, line: &str| {
        Run::of(sandbox.command(line).env("HAIRSPRING_BACKEND", backend))
    };
    for name in ["portable", "ssse3", "avx2", "avx512", "neon"] {
        if Backend::available().any(|backend| backend.name() == name) {
            assert!(
                with(name, "algorithms --json")
                    .stdout()
                    .contains(&format!("\"backend\": \"{name}\""))
            );
            with(name, "decrypt -k key sealed").prints(&sandbox.read("plain"));
        } else {
            with(name, "algorithms").fails(&format!("cannot run the {name} back end"));
        }
    }
    assert!(
        with("", "algorithms")
            .stdout()
            .contains(&format!("Back end: {} ", Backend::active()))
    );
    with("sse9", "keygen").fails("HAIRSPRING_BACKEND: unknown back end");
}
