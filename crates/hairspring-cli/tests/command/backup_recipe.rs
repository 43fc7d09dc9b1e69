//! Runs the scripts in `docs/backups.md`, as they are printed there.

use std::fs;

use crate::sandbox::Sandbox;

const PAGE: &str = include_str!("../../../../docs/backups.md");

/// The first script under this heading.
fn script(heading: &str) -> &'static str {
    let section = PAGE.split_once(&format!("\n## {heading}\n")).unwrap().1;
    section
        .split_once("```bash\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0
}

#[test]
fn the_recipe_restores_and_keeps_last_nights_file_when_tar_dies() {
    let sandbox = Sandbox::new();
    sandbox.write("backup", script("Make a backup"));
    sandbox
        .shell("mkdir documents vault broken; echo monday >documents/diary")
        .succeeds();
    let back_up = "bash backup documents vault/documents.tar.hs key";
    let restored = || {
        sandbox
            .shell("rm -rf restored; cp key backup.key; cp vault/documents.tar.hs .")
            .succeeds();
        sandbox.shell(script("Restore")).succeeds();
        sandbox.read("restored/diary")
    };
    sandbox.shell(back_up).succeeds();
    assert_eq!(restored(), b"monday\n");

    let last_night = sandbox.read("vault/documents.tar.hs");
    sandbox.write("documents/diary", "tuesday\n");
    for death in ["exit 2", "kill -9 $$"] {
        let tar =
            format!("printf '#!/bin/sh\\necho half an archive\\n%s\\n' '{death}' >broken/tar");
        let run = sandbox.shell(&format!(
            "{tar}; chmod +x broken/tar; PATH=$PWD/broken:$PATH {back_up}"
        ));
        assert!(!run.0.status.success());
        assert_eq!(sandbox.read("vault/documents.tar.hs"), last_night);
        assert_eq!(fs::read_dir(sandbox.path("vault")).unwrap().count(), 1);
    }

    sandbox.shell(back_up).succeeds();
    assert_eq!(restored(), b"tuesday\n");
}
