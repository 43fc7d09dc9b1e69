//! The subcommands, one a file. Each has its options, its help and a `run`.

mod algorithms;
mod completions;
mod decrypt;
mod encrypt;
mod estimate;
mod inspect;
mod keygen;
mod man;
mod prf;
mod stream;
mod verify;

use clap::Subcommand;

use crate::failure::Result;

#[derive(Subcommand)]
pub enum Command {
    Keygen(keygen::Keygen),
    Encrypt(encrypt::Encrypt),
    Decrypt(decrypt::Decrypt),
    Verify(verify::Verify),
    Inspect(inspect::Inspect),
    Stream(stream::Stream),
    Prf(prf::Prf),
    Algorithms(algorithms::Algorithms),
    Estimate(estimate::Estimate),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    pub fn run(self) -> Result {
        match self {
            Self::Keygen(command) => command.run(),
            Self::Encrypt(command) => command.run(),
            Self::Decrypt(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Stream(command) => command.run(),
            Self::Prf(command) => command.run(),
            Self::Algorithms(command) => command.run(),
            Self::Estimate(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}
