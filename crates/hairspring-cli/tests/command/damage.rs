//! Damaged files: `decrypt`, `verify` and `decrypt --salvage`.

use hairspring::file::CHUNK_LEN;
use hairspring_reference::file::{self as reference, Secret};

use crate::sandbox::{Sandbox, chunk_at, pattern, utf16};

#[test]
fn damage_is_located_and_leaves_no_output() {
    let sandbox = Sandbox::with_sealed(3 * CHUNK_LEN);
    let file = sandbox.read("sealed");
    let chunk = |index| &file[chunk_at(index)..chunk_at(index + 1)];
    let header = &file[..chunk_at(0)];
    let flipped = |at: usize| [&file[..at], &[file[at] ^ 4], &file[at + 1..]].concat();
    let foreign = Sandbox::with_sealed(3 * CHUNK_LEN).read("sealed");

    sandbox.write("old", "old content");
    // The file, what the message says, and how many chunks may reach a pipe.
    for (damaged, message, intact) in [
        (Vec::new(), "not a Hairspring file", 0),
        (
            b"hairspring is a small spring\n".repeat(9),
            "not a Hairspring file",
            0,
        ),
        (flipped(10), "unknown format version 5", 0),
        (flipped(30), "wrong key or damaged header", 0),
        (
            file[..50].into(),
            "the file ends early, at byte 50: its header",
            0,
        ),
        (
            header.into(),
            "the file ends early, at byte 89: chunk 0 is missing",
            0,
        ),
        (
            file[..chunk_at(2)].into(),
            "ends early, at byte 524409: chunk 2 is missing",
            1,
        ),
        (
            file[..chunk_at(2) + 15].into(),
            "ends early, at byte 524424: chunk 2 is missing",
            2,
        ),
        (
            file[..chunk_at(2) + 16].into(),
            "chunk 2 is damaged, cut or extended",
            2,
        ),
        (
            file[..file.len() - 1].into(),
            "chunk 2 is damaged, cut or extended",
            2,
        ),
        (
            flipped(chunk_at(2) - 1),
            "chunk 1 is damaged, cut or extended (it starts at byte 262249)",
            1,
        ),
        (
            [header, chunk(1), chunk(0), chunk(2)].concat(),
            "chunk 0 is damaged",
            0,
        ),
        (
            [header, chunk(0), chunk(2)].concat(),
            "chunk 1 is damaged",
            1,
        ),
        (
            [header, chunk(0), &foreign[chunk_at(1)..]].concat(),
            "chunk 1 is damaged",
            1,
        ),
        (
            [&file[..], b"\n"].concat(),
            "at byte 786569, but more bytes follow",
            2,
        ),
        (file.repeat(2), "chunk 2 is damaged, cut or extended", 2),
    ] {
        sandbox.write("damaged", damaged);
        sandbox.run("decrypt -k key -o new damaged").fails(message);
        sandbox
            .run("decrypt -k key -j 1 -o old --force damaged")
            .fails(message);
        sandbox.run("verify -k key damaged").fails(message);
        let piped = sandbox.run("decrypt -k key -j 4 damaged").fails(message);
        assert!(piped.0.stdout == pattern(intact * CHUNK_LEN), "{message}");
        assert_eq!(sandbox.listing(), "damaged key old plain sealed");
        assert_eq!(sandbox.read("old"), b"old content");
    }
}

#[test]
fn verify_lists_every_damaged_chunk_and_salvage_keeps_the_rest() {
    let sandbox = Sandbox::with_sealed(5 * CHUNK_LEN + 10);
    let (mut file, mut expected) = (sandbox.read("sealed"), sandbox.read("plain"));
    sandbox
        .run("decrypt -k key --salvage sealed")
        .prints(&expected);
    for index in [0, 3] {
        file[chunk_at(index) + 77] ^= 1;
        expected[index * CHUNK_LEN..][..CHUNK_LEN].fill(0);
    }
    sandbox.write("damaged", &file);
    assert_eq!(
        sandbox
            .run("verify -k key damaged")
            .fails("2 faults")
            .stdout(),
        "damaged: chunk 0 is damaged, cut or extended (it starts at byte 89)\n\
         damaged: chunk 3 is damaged, cut or extended (it starts at byte 786569)\n"
    );
    sandbox
        .run("decrypt -k key --salvage -o rescued damaged")
        .fails("output bytes 0 to 262143 are zeros")
        .fails("output bytes 786432 to 1048575 are zeros")
        .fails("salvaged 786442 bytes, and wrote zeros for 524288\n");
    assert!(sandbox.read("rescued") == expected);
    assert_eq!(sandbox.mode("rescued"), 0o600);

    sandbox.write("cut", &file[..chunk_at(3)]);
    let run = sandbox
        .run("decrypt -k key --salvage cut")
        .fails("ends early")
        .fails("length is not known");
    assert!(run.0.stdout == expected[..3 * CHUNK_LEN]);

    sandbox.run("keygen -o other").succeeds();
    sandbox
        .run("decrypt -k other --salvage -o nothing damaged")
        .fails("wrong key");
    assert!(!sandbox.path("nothing").exists());
}

#[test]
fn a_conversion_to_text_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("key", reference::key_line(&[1; 32]));
    // With a line feed in the salt it is the header that fails; without, chunk 0.
    for first in [b'\n', 0x80] {
        let salt: Vec<u8> = [first].into_iter().chain(0x90..0xaf).collect();
        let file = reference::encrypt("lae2", Secret::Key(&[1; 32]), &salt, &pattern(2000));
        assert_eq!(file[..chunk_at(0)].contains(&b'\n'), first == b'\n');
        let latin_1: String = file.iter().copied().map(char::from).collect();
        for (converted, cause) in [
            (
                file.split(|&byte| byte == b'\n')
                    .collect::<Vec<_>>()
                    .join(&b"\r\n"[..]),
                "CRLF text",
            ),
            (utf16(&latin_1), "UTF-16 text"),
            (utf16(&latin_1)[2..].into(), "UTF-16 text"),
            (
                latin_1.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                "UTF-16 text",
            ),
            (format!("\u{feff}{latin_1}").into(), "UTF-8 text"),
            (latin_1.clone().into(), "UTF-8 text"),
            (
                String::from_utf8_lossy(&file).into_owned().into(),
                "UTF-8 text",
            ),
            (
                latin_1.replace(|c: char| !c.is_ascii(), "?").into(),
                "ASCII text",
            ),
        ] {
            sandbox.write("converted", converted);
            sandbox.run("decrypt -k key -o out converted").fails(cause);
            sandbox.run("verify -k key converted").fails(cause);
        }
    }
    assert_eq!(sandbox.listing(), "converted key plain");
}
