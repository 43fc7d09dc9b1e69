//! Help, the man page and completions.

use crate::sandbox::Sandbox;

const REFERENCE: &str = include_str!("../../../../docs/command.md");

/// The subcommands that `--help` lists.
fn subcommands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run("--help").succeeds().stdout();
    let list = help
        .split_once("Commands:\n")
        .unwrap()
        .1
        .split("\n\n")
        .next()
        .unwrap();
    let names = list
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names
        .filter(|name| !["", "help"].contains(name))
        .map(String::from)
        .collect();
    assert!(names.len() >= 10);
    names
}

#[test]
fn every_subcommand_and_option_is_in_the_man_page_the_completions_and_the_reference() {
    let sandbox = Sandbox::new();
    let man = sandbox.run("man").succeeds().stdout().replace("\\-", "-");
    assert!(man.contains(".TH hairspring 1") && man.contains("HAIRSPRING_BACKEND"));
    let scripts = ["bash", "zsh", "fish", "powershell", "elvish"].map(|shell| {
        sandbox
            .run(&format!("completions {shell}"))
            .succeeds()
            .stdout()
    });
    for name in subcommands(&sandbox) {
        let help = sandbox.run(&format!("{name} --help")).succeeds().stdout();
        assert!(help.contains("Examples:\n"), "{name}");
        assert!(
            man.contains(&format!(".SH {}\n", name.to_uppercase())),
            "{name}"
        );
        let options = help
            .split([' ', '|', ';', '\n'])
            .filter_map(|word| word.strip_prefix("--"));
        for word in options.chain([name.as_str()]) {
            assert!(
                scripts.iter().chain([&man]).all(|text| text.contains(word)),
                "{word}"
            );
            assert!(REFERENCE.contains(word), "{word}");
        }
    }
}

#[test]
fn bash_completes_a_scheme() {
    let script = "source <(hairspring completions bash)
        COMP_WORDS=(hairspring encrypt -s lae-m) COMP_CWORD=3
        _hairspring hairspring lae-m -s; echo \"${COMPREPLY[@]}\"";
    Sandbox::new().shell(script).prints(b"lae-mlwr\n");
}

#[test]
fn wrong_usage_has_status_2() {
    let sandbox = Sandbox::new();
    sandbox.run("").fails_as_usage("Usage:");
    sandbox.run("encrpyt").fails_as_usage("'encrypt'");
    sandbox
        .run("--version")
        .prints(concat!("hairspring ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}
