//! The main job, by name and through pipes of every temper.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::thread;

use hairspring::file::{CHUNK_LEN, Key, Scheme};
use hairspring_reference::file as reference;
use serde_json::{Value, json};

use crate::sandbox::{KEY, Run, Sandbox, TEXT, pattern};

#[test]
fn files_around_the_chunk_size_round_trip_by_name_and_through_pipes() {
    for len in [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 9 * CHUNK_LEN] {
        let sandbox = Sandbox::with_sealed(len);
        sandbox.run("decrypt -k key -o back sealed").prints(b"");
        assert!(sandbox.read("back") == pattern(len));
        let piped = "cat plain | hairspring encrypt -k key | hairspring decrypt -k key -o - -";
        sandbox.shell(piped).prints(&pattern(len));
        sandbox
            .run("verify -k key sealed")
            .prints(format!("sealed: OK, {len} bytes verified\n").as_bytes());
        assert_eq!(sandbox.listing(), "back key plain sealed");
    }
}

#[test]
fn large_outputs_are_whole_wherever_they_end_among_the_direct_writes() {
    const MIB: usize = 1 << 20;
    for len in [4 * MIB, 4 * MIB + 1, 6 * MIB, 6 * MIB + 1, 17 * MIB - 1] {
        let sandbox = Sandbox::with_sealed(len);
        sandbox.run("decrypt -k key -o back sealed").succeeds();
        assert!(sandbox.read("back") == pattern(len), "{len}");
    }
}

#[test]
fn every_scheme_writes_what_the_reference_reads() {
    let sandbox = Sandbox::new();
    let key = Key::read(KEY.as_bytes()).unwrap();
    for scheme in Scheme::all() {
        sandbox
            .run(&format!(
                "encrypt -k key -s {scheme} -o sealed --force plain"
            ))
            .succeeds();
        let opened = reference::decrypt(
            reference::Secret::Key(key.as_bytes()),
            &sandbox.read("sealed"),
        );
        assert_eq!(opened.as_deref(), Some(TEXT));
        sandbox.run("decrypt -k key sealed").prints(TEXT);
        assert!(
            sandbox
                .run("inspect sealed")
                .stdout()
                .contains(&format!("scheme:     {scheme}\n"))
        );
    }
    sandbox
        .run("encrypt -k key -s lae4 plain")
        .fails_as_usage("lae-mlwr");
}

#[test]
fn any_number_of_threads_reads_what_any_other_wrote() {
    let sandbox = Sandbox::new();
    sandbox.write("plain", pattern(20 * CHUNK_LEN + 3));
    for (writers, readers) in [(1, 8), (3, 1), (1_000_000, 1_000_000)] {
        let script = format!(
            "ulimit -d 98304
             hairspring encrypt -k key -j {writers} plain | hairspring decrypt -k key -j {readers}"
        );
        sandbox.shell(&script).prints(&sandbox.read("plain"));
    }
    sandbox
        .run("encrypt -k key -j 0 plain")
        .fails_as_usage("--threads");
}

/// Feeds a few bytes at a time through a socket that was left in non-blocking mode.
fn trickle(sandbox: &Sandbox, line: &str, input: &[u8]) -> Vec<u8> {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let theirs = || Stdio::from(OwnedFd::from(theirs.try_clone().unwrap()));
    let child = sandbox
        .command(line)
        .stdin(theirs())
        .stdout(theirs())
        .spawn()
        .unwrap();
    let (mut feeder, mut output) = (ours.try_clone().unwrap(), Vec::new());
    thread::scope(|scope| {
        scope.spawn(|| ours.read_to_end(&mut output).unwrap());
        let (slowly, rest) = input.split_at(120);
        for piece in slowly.chunks(3) {
            feeder.write_all(piece).unwrap();
            thread::sleep(std::time::Duration::from_millis(2));
        }
        rest.chunks(13)
            .for_each(|piece| feeder.write_all(piece).unwrap());
        feeder.shutdown(std::net::Shutdown::Write).unwrap();
        let run = Run(child.wait_with_output().unwrap());
        feeder.shutdown(std::net::Shutdown::Read).unwrap();
        run.succeeds();
    });
    output
}

#[test]
fn input_may_arrive_a_few_bytes_at_a_time() {
    let (sandbox, plaintext) = (Sandbox::new(), pattern(CHUNK_LEN + 20));
    let sealed = trickle(&sandbox, "encrypt -k key", &plaintext);
    assert!(trickle(&sandbox, "decrypt -k key", &sealed) == plaintext);
    let script = "hairspring encrypt -k <(dd bs=1 status=none <key) plain | dd bs=1 status=none |
        hairspring decrypt -k key";
    sandbox.shell(script).prints(TEXT);
}

#[test]
fn an_output_that_closes_early_ends_the_command_quietly() {
    let sandbox = Sandbox::with_sealed(12 * CHUNK_LEN);
    for (line, status) in [
        ("encrypt -k key /dev/zero", 141),
        ("decrypt -k key sealed", 141),
        ("stream -a spring-crt-64 -k key", 0),
    ] {
        let run = sandbox.shell(&format!("hairspring {line} | head -c 10"));
        assert_eq!(
            (run.0.status.code(), run.stderr().as_str()),
            (Some(status), ""),
            "{line}"
        );
        assert_eq!(run.0.stdout.len(), 10);
    }
    for line in [
        "algorithms",
        "man",
        "completions bash",
        "--help",
        "inspect sealed",
        "verify -k key sealed",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        Run::of(sandbox.command(line).stdout(closed)).succeeds();
    }
}

#[test]
fn inspect_describes_a_file_without_its_key() {
    let sandbox = Sandbox::with_sealed(CHUNK_LEN + 1);
    let parse = |run: Run| serde_json::from_str::<Value>(&run.succeeds().stdout()).unwrap();
    let expected = json!({
        "version": 1, "scheme": "lae-mlwr", "secret": "key", "argon2": null,
        "file_bytes": 262_266, "plaintext_bytes": 262_145, "chunks": 2,
    });
    assert_eq!(parse(sandbox.run("inspect --json sealed")), expected);

    sandbox.write("words", "words");
    let piped = "hairspring encrypt --passphrase-file words -o empty
        cat empty | hairspring inspect --json -";
    let expected = json!({
        "version": 1, "scheme": "lae-mlwr", "secret": "passphrase",
        "argon2": { "memory_kib": 65536, "passes": 3, "lanes": 4 },
        "file_bytes": null, "plaintext_bytes": null, "chunks": null,
    });
    assert_eq!(parse(sandbox.shell(piped)), expected);

    sandbox
        .run("inspect plain")
        .fails("plain: not a Hairspring file");
    sandbox
        .shell("head -c 95 sealed >cut; hairspring inspect cut")
        .fails("ends early");
}
