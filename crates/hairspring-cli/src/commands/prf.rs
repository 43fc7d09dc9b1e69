use std::path::PathBuf;

use clap::{Args, ValueHint};
use hairspring::Algorithm;

use crate::arguments::{hex_of_len, require};
use crate::failure::Result;
use crate::output::print;
use crate::secret::{open_key_file, read_key};

/// Evaluate a pseudorandom function, and print one hex line an input
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring prf -a spring-bch-64 -k my.key 0000000000000000 00000000000000ff")]
pub struct Prf {
    /// A PRF that `hairspring algorithms` lists
    #[arg(short, long)]
    algorithm: Algorithm,
    /// Use the key in this file
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath)]
    key: PathBuf,
    /// Inputs of 8 or 16 bytes, as the algorithm needs. They are treated as public
    #[arg(required = true, value_name = "INPUT_HEX")]
    inputs: Vec<String>,
}

impl Prf {
    pub fn run(self) -> Result {
        let name = require(self.algorithm, self.algorithm.is_prf(), "a PRF")?;
        let input_len = self.algorithm.input_len().unwrap_or_default();
        let mut inputs = Vec::new();
        for (number, text) in (1..).zip(&self.inputs) {
            inputs.extend(hex_of_len(text, input_len, &format!("input {number}"))?);
        }
        let key_file = open_key_file(&self.key)?;
        let prf = hairspring::Prf::new(name, read_key(&key_file)?.as_bytes())?;
        let mut outputs = vec![0; self.inputs.len() * prf.output_len()];
        prf.evaluate_many(&inputs, &mut outputs)?;
        let lines = outputs
            .chunks(prf.output_len())
            .map(|output| hex::encode(output) + "\n");
        print(lines.collect::<String>(), &[&key_file])
    }
}
