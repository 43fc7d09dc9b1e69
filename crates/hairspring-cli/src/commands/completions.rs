use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::failure::Result;
use crate::output::print;

/// Print a script that makes a shell complete this command
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring completions bash > ~/.local/share/bash-completion/completions/hairspring")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "hairspring", &mut script);
        print(script, &[])
    }
}
