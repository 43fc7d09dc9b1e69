//! Key files and passphrase files that are unusual, wrong or hostile.

use crate::sandbox::{KEY, Run, Sandbox, TEXT, pattern, utf16};

#[test]
fn a_key_file_works_however_it_was_saved() {
    let sandbox = Sandbox::with_sealed(5);
    for file in [
        format!("{KEY}\r\n").into_bytes(),
        format!("\u{feff}{KEY}").into_bytes(),
        format!("# retyped\r\r  {}  \r", KEY.to_lowercase()).into_bytes(),
        utf16(&format!("{KEY}\r\n")),
        KEY.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        sandbox.write("saved", file);
        sandbox.run("decrypt -k saved sealed").prints(&pattern(5));
    }
    sandbox
        .shell("cat key | hairspring decrypt -k - sealed")
        .prints(&pattern(5));
}

#[test]
fn a_passphrase_file_works_however_it_was_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("words", " caf\u{e9} noir \n");
    sandbox
        .run("encrypt --passphrase-file words -o sealed plain")
        .succeeds();
    for file in [
        " cafe\u{301} noir ".into(),
        "\u{feff} caf\u{e9} noir \r\nsecond line\r\n".into(),
        utf16(" cafe\u{301} noir \r\n"),
    ] {
        sandbox.write("saved", file);
        sandbox
            .run("decrypt --passphrase-file saved sealed")
            .prints(TEXT);
    }
    sandbox.write("trimmed", "caf\u{e9} noir\n");
    let run = sandbox.run("verify --passphrase-file trimmed sealed");
    assert!(
        !run.fails("wrong passphrase or damaged header")
            .stderr()
            .contains("noir")
    );
    sandbox
        .run("decrypt -k key sealed")
        .fails("encrypted with a passphrase");
}

#[test]
fn an_empty_or_undecodable_passphrase_is_refused() {
    let sandbox = Sandbox::new();
    for (file, message) in [
        (&b""[..], "empty"),
        (b"\r\nwords\r\n", "empty"),
        (b"caf\xe9\n", "UTF-8"),
    ] {
        sandbox.write("words", file);
        sandbox
            .run("encrypt --passphrase-file words -o sealed plain")
            .fails(message);
    }
    assert_eq!(sandbox.listing(), "key plain words");
}

#[test]
fn a_mistyped_key_is_named_and_not_echoed() {
    let sandbox = Sandbox::with_sealed(5);
    for (at, wrong) in [
        (3, "X"),
        (15, "I"),
        (20, "B"),
        (30, "X"),
        (40, "x"),
        (50, ""),
        (73, "8"),
    ] {
        sandbox.write(
            "typed",
            format!("{}{wrong}{}\n", &KEY[..at], &KEY[at + 1..]),
        );
        for line in [
            "decrypt -k typed sealed",
            "encrypt -k typed plain",
            "stream -a spring-crt-64 -k typed",
        ] {
            assert!(sandbox.run(line).fails("mistyped").0.stdout.is_empty());
        }
    }
    sandbox
        .run(&format!("decrypt -k {KEY} sealed"))
        .fails("never the key itself");
    sandbox
        .run(&format!("decrypt -k key sealed {KEY}"))
        .fails_as_usage("unexpected argument");
}

#[test]
fn swapped_arguments_are_named() {
    let sandbox = Sandbox::with_sealed(100_000);
    sandbox.write("small", TEXT);
    for line in [
        "encrypt -k small key",
        "encrypt -k plain key",
        "decrypt -k sealed key",
        "verify -k sealed key",
        "decrypt --passphrase-file sealed small",
        "decrypt key",
        "inspect key",
    ] {
        assert!(sandbox.run(line).fails("swapped").0.stdout.is_empty());
    }
    sandbox
        .run("encrypt -k key ./key")
        .fails("both the input and the key file");
    sandbox
        .shell("cat key | hairspring encrypt -k /dev/stdin")
        .fails("both the input and the key file");
    sandbox
        .run("encrypt -k -")
        .fails_as_usage("both the secret and the data");
}

#[test]
fn the_wrong_secret_or_none_is_named() {
    let sandbox = Sandbox::with_sealed(5);
    sandbox.run("keygen -o other").succeeds();
    sandbox
        .run("decrypt -k other -o out sealed")
        .fails("sealed: wrong key or damaged header");
    sandbox
        .run("decrypt -o out sealed")
        .fails("name the key file with -k");
    sandbox
        .run("decrypt --passphrase-file other sealed")
        .fails("encrypted with a key file");
    sandbox
        .run("decrypt -k missing sealed")
        .fails("key file missing: No such file");
    sandbox.run("encrypt -k key .").fails("is a directory");
    sandbox.run("encrypt plain").fails_as_usage("--key");
    sandbox
        .run("encrypt -k key -p plain")
        .fails_as_usage("cannot be used with");
    assert_eq!(sandbox.listing(), "key other plain sealed");
}

/// With one second of processor time and 16 MiB of memory.
fn frugally(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.shell(&format!("ulimit -t 1 -d 16384; hairspring {line}"))
}

#[test]
fn huge_and_endless_secret_files_are_refused_at_once() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    for option in ["-k", "--passphrase-file"] {
        for file in ["huge", "/dev/zero", "/dev/urandom", "<(yes)"] {
            frugally(&sandbox, &format!("encrypt {option} {file} plain")).fails("too large");
        }
    }
}

#[test]
fn absurd_argon2_costs_are_refused_before_any_work() {
    let sandbox = Sandbox::with_sealed(5);
    sandbox.write("words", "words");
    for (costs, message) in [
        ([u32::MAX, 3, 4], "limits are"),
        ([(2 << 20) + 1, 1, 1], "limits are"),
        ([65536, 17, 4], "limits are"),
        ([65536, 3, 17], "limits are"),
        ([65536, 3, u32::MAX], "limits are"),
        ([31, 3, 4], "impossible"),
        ([65536, 0, 4], "impossible"),
        ([65536, 3, 0], "impossible"),
        ([2 << 20, 16, 16], "not enough memory"),
    ] {
        let mut file = sandbox.read("sealed");
        file[12] = 1;
        file[13..25].copy_from_slice(costs.map(u32::to_be_bytes).as_flattened());
        sandbox.write("hostile", file);
        frugally(&sandbox, "decrypt --passphrase-file words hostile").fails(message);
    }
}
