//! A disk or a folder that fails.

use hairspring::file::CHUNK_LEN;

use crate::sandbox::Sandbox;
use crate::system::*;

#[test]
fn a_failed_write_sync_or_close_gives_the_reason_and_leaves_nothing_half_written() {
    let sandbox = Sandbox::with_sealed(3 * CHUNK_LEN);
    sandbox.write("old", "old content");
    for file_system in FILE_SYSTEMS {
        for (fault, reason) in [
            (DISK_FULL, "No space left on device"),
            (SYNC_FAILS, "Input/output error"),
            (CLOSE_FAILS, "uota exceeded"),
            (UNREADABLE, "cannot read"),
        ] {
            for job in [
                "encrypt -k key plain",
                "decrypt -k key sealed",
                "decrypt -k key --salvage sealed",
            ] {
                for output in ["new", "old --force"] {
                    let command =
                        sandbox.script(&format!("{HIGH_DESCRIPTORS} hairspring {job} -o {output}"));
                    run_with(&[file_system, &[fault]].concat(), command).fails(reason);
                    assert_eq!(sandbox.listing(), "key old plain sealed");
                    assert_eq!(sandbox.read("old"), b"old content");
                }
            }
        }
        let command = sandbox.command("keygen -o new");
        run_with(&[file_system, &[SYNC_FAILS]].concat(), command).fails("Input/output error");
        assert_eq!(sandbox.listing(), "key old plain sealed");
    }
}

#[test]
fn a_limit_on_file_size_is_an_error_and_not_a_crash() {
    let sandbox = Sandbox::with_sealed(15 << 20);
    // In KiB: before direct writes begin, within their first and last blocks, and after them.
    for limit in [600, 4096, 5001, 13_001, 15_000] {
        for job in ["encrypt -k key plain", "decrypt -k key sealed"] {
            sandbox
                .shell(&format!("ulimit -f {limit}; hairspring {job} -o new"))
                .fails("File too large");
            assert_eq!(sandbox.listing(), "key plain sealed");
        }
    }
}

#[test]
fn standard_output_that_fails_is_reported() {
    let sandbox = Sandbox::with_sealed(5);
    for line in [
        "keygen",
        "encrypt -k key plain",
        "decrypt -k key sealed",
        "verify -k key sealed",
        "inspect sealed",
        "stream -a spring-crt-64 -k key",
        "algorithms",
    ] {
        sandbox
            .shell(&format!("hairspring {line} >/dev/full"))
            .fails("No space left on device");
    }
    let script = format!("exec >redirected; {HIGH_DESCRIPTORS} hairspring decrypt -k key sealed");
    run_with(&[CLOSE_FAILS], sandbox.script(&script)).fails("cannot write standard output");

    let unheard = sandbox.shell("hairspring decrypt -k key plain 2>/dev/full");
    assert_eq!(unheard.0.status.code(), Some(1));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("old", "old content");
    for line in ["keygen -o new", "encrypt -k key -o old --force plain"] {
        run_with(&[NO_UNNAMED_FILES, NO_NEW_FILES], sandbox.command(line))
            .fails("Permission denied");
    }
    assert_eq!(sandbox.read("old"), b"old content");
}
