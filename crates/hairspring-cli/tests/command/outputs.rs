//! What may be named as the output, and who can read it afterwards.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, symlink};

use crate::sandbox::{KEY, Run, Sandbox, TEXT, pattern};
use crate::system::{FILE_SYSTEMS, run_with};

#[test]
fn an_existing_file_needs_force() {
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::with_sealed(5);
        sandbox.write("old", "old content");
        for line in [
            "encrypt -k key -o old plain",
            "decrypt -k key --salvage -o old sealed",
        ] {
            run_with(faults, sandbox.command(line)).fails("old already exists; use --force");
            assert_eq!(sandbox.read("old"), b"old content");
        }
        run_with(
            faults,
            sandbox.command("decrypt -k key -o old --force sealed"),
        )
        .succeeds();
        assert_eq!(sandbox.read("old"), pattern(5));
        assert_eq!(sandbox.listing(), "key old plain sealed");
    }
}

#[test]
fn the_input_and_the_secret_are_never_the_output() {
    let sandbox = Sandbox::with_sealed(5);
    sandbox.write("words", "words");
    sandbox
        .shell("mkdir sub; ln -s . here; mkfifo fifo")
        .succeeds();
    for (line, victim) in [
        ("encrypt -k key plain", "plain"),
        ("encrypt -k key <plain", "plain"),
        ("encrypt -k key plain", "key"),
        ("encrypt -k - plain <key", "key"),
        ("encrypt --passphrase-file words plain", "words"),
        ("decrypt -k key --salvage sealed", "sealed"),
        ("decrypt -k key sealed", "key"),
    ] {
        let before = sandbox.read(victim);
        sandbox
            .shell(&format!("ln -f {victim} hard; ln -sf {victim} soft"))
            .succeeds();
        for output in [
            format!("-o {victim}"),
            format!("-o {victim} --force"),
            format!("-o $PWD/sub/../here/{victim} --force"),
            "-o hard --force".into(),
            "-o soft --force".into(),
            format!(">>{victim}"),
            format!("-o /dev/stdout --force 1<>{victim}"),
        ] {
            sandbox
                .shell(&format!("hairspring {line} {output}"))
                .fails("is the same file as the");
            assert_eq!(sandbox.read(victim), before, "{line} {output}");
        }
    }
    for line in [
        "stream -a spring-crt-64 -k key -n 9",
        "prf -a spring-crt-64 -k key 0011223344556677",
    ] {
        sandbox
            .shell(&format!("hairspring {line} >>key"))
            .fails("same file as the key file");
    }
    sandbox
        .shell("hairspring verify -k key sealed >>sealed")
        .fails("same file as the input");
    sandbox
        .shell("hairspring encrypt -k key -o fifo <>fifo")
        .fails("same file as the input");
}

#[test]
fn devices_and_pipes_are_written_to_and_not_replaced() {
    let sandbox = Sandbox::with_sealed(5);
    sandbox.shell("mkfifo fifo; ln -s fifo to-fifo").succeeds();
    for output in ["fifo", "to-fifo", "fifo --force", "to-fifo --force"] {
        let script =
            format!("timeout 60 cat fifo & hairspring decrypt -k key sealed -o {output} && wait");
        sandbox.shell(&script).prints(&pattern(5));
        assert!(sandbox.path("to-fifo").is_symlink());
        assert!(
            fs::metadata(sandbox.path("fifo"))
                .unwrap()
                .file_type()
                .is_fifo()
        );
    }
    sandbox
        .run("decrypt -k key -o /dev/stdout sealed")
        .prints(&pattern(5));
    let appended =
        "echo -n old >log; hairspring decrypt -k key -o /dev/stdout sealed >>log; cat log";
    sandbox
        .shell(appended)
        .prints(&[b"old", &pattern(5)[..]].concat());

    symlink("/dev/null", sandbox.path("to-null")).unwrap();
    sandbox
        .shell("hairspring encrypt -k key -o to-null </dev/null")
        .prints(b"");
    assert!(sandbox.path("to-null").is_symlink());
}

#[test]
fn force_replaces_what_a_link_leads_to_and_keeps_the_link() {
    let sandbox = Sandbox::with_sealed(5);
    sandbox
        .shell("mkdir sub; echo old >sub/old; ln -s old sub/link; ln -s sub/link chain")
        .succeeds();
    sandbox
        .shell("ln -s sub/new dangling; ln -s loop loop")
        .succeeds();
    for (link, target) in [("chain", "sub/old"), ("dangling", "sub/new")] {
        sandbox
            .run(&format!("decrypt -k key -o {link} sealed"))
            .fails("already exists");
        sandbox
            .run(&format!("decrypt -k key -o {link} --force sealed"))
            .succeeds();
        assert!(sandbox.path(link).is_symlink());
        assert_eq!(sandbox.read(target), pattern(5));
    }
    sandbox
        .run("decrypt -k key -o loop --force sealed")
        .fails("symbolic links");
    for output in ["sub", "sub/", "absent/"] {
        sandbox
            .run(&format!("decrypt -k key -o {output} --force sealed"))
            .fails("directory");
    }
    sandbox
        .run("decrypt -k key -o absent/out sealed")
        .fails("absent/out: No such file");
}

#[test]
fn keygen_never_replaces_or_adds_to_a_key() {
    let sandbox = Sandbox::new();
    sandbox.run("keygen -o key").fails("already exists");
    sandbox
        .shell("hairspring keygen >>key")
        .fails("already holds a key");
    sandbox
        .run("keygen -o key --force")
        .fails_as_usage("--force");
    assert_eq!(sandbox.read("key"), format!("{KEY}\n").as_bytes());

    let [first, second] = [(); 2].map(|()| sandbox.run("keygen").succeeds().stdout());
    assert!(first.starts_with("HAIRSPRING-KEY-1") && first.len() == 75 && first != second);
    sandbox.write("new", first);
    sandbox
        .shell("hairspring encrypt -k new plain | hairspring decrypt -k new")
        .prints(TEXT);
}

#[test]
fn keys_and_plaintext_are_for_their_owner_only() {
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::new();
        let shell = sandbox.script(
            "set -e; umask 0; echo old >replaced; echo old >backup; chmod 640 backup
             hairspring keygen -o named
             hairspring keygen >redirected
             hairspring encrypt -k key -o sealed plain
             hairspring encrypt -k key -o backup --force plain
             hairspring decrypt -k key -o back sealed
             hairspring decrypt -k key -o replaced --force sealed",
        );
        run_with(faults, shell).succeeds();
        let modes = [
            "named",
            "redirected",
            "back",
            "replaced",
            "sealed",
            "backup",
        ]
        .map(|name| sandbox.mode(name));
        assert_eq!(modes, [0o600, 0o600, 0o600, 0o600, 0o666, 0o640]);
    }
}

#[test]
fn any_name_that_the_system_allows_works() {
    let names: [&[u8]; 5] = [
        &[b'n'; 254],
        b"\xff\xfe not UTF-8",
        b"a\nb\x1b[2J",
        b"-k",
        "\u{1f511} \\*".as_bytes(),
    ];
    for faults in FILE_SYSTEMS {
        let sandbox = Sandbox::new();
        for name in names {
            let [key, sealed, back] = [b"k", b"s", b"b"].map(|end| [b"./", name, end].concat());
            let [key, sealed, back] = [&key, &sealed, &back].map(|name| OsStr::from_bytes(name));
            let run = |line: &str, arguments: &[&OsStr]| {
                let mut command = sandbox.command(line);
                command.args(arguments);
                run_with(faults, command).succeeds();
            };
            run("keygen -o", &[key]);
            run("encrypt plain -k", &[key, "-o".as_ref(), sealed]);
            sandbox.write(back, "old");
            run("decrypt --force -k", &[key, "-o".as_ref(), back, sealed]);
            assert_eq!(sandbox.read(back), TEXT);
        }
    }
    let too_long = format!("encrypt -k key plain -o {}", "n".repeat(256));
    Sandbox::new().run(&too_long).fails("File name too long");
}

#[test]
fn control_characters_in_names_are_shown_escaped() {
    let sandbox = Sandbox::with_sealed(5);
    let name = OsStr::from_bytes(b"a\x1b]0;b\x07\n\r\xc2\x9b\xe2\x80\xae\x9bz");
    let check = |line: &str| {
        let run = Run::of(sandbox.command(line).arg(name));
        let shown = run.stdout() + &run.stderr();
        assert!(
            shown.contains(r"a\u{1b}]0;b\u{7}\n\r\u{9b}\u{202e}\x9bz"),
            "{line}: {shown:?}"
        );
        assert!(
            shown
                .chars()
                .all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic())
        );
    };
    [
        "decrypt -k key",
        "decrypt sealed -k",
        "inspect",
        "inspect sealed",
        "encrypt -k key -s",
        "",
    ]
    .into_iter()
    .for_each(check);
    sandbox.write(name, sandbox.read("sealed"));
    [
        "verify -k key",
        "encrypt -k key plain -o",
        "encrypt plain -k",
        "keygen -o",
    ]
    .into_iter()
    .for_each(check);
}
