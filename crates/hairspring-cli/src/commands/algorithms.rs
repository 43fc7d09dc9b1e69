use clap::Args;
use hairspring::file::Scheme;
use hairspring::{Algorithm, Backend, KEY_LEN, TAG_LEN};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::output::print;

/// List the algorithms with their sizes and standing, and the back end in use
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring algorithms
  HAIRSPRING_BACKEND=portable hairspring algorithms --json")]
pub struct Algorithms {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Algorithms {
    pub fn run(self) -> Result {
        print(if self.json { json() } else { table() }, &[])
    }
}

/// The subcommands that take the algorithm.
fn commands(algorithm: Algorithm) -> Vec<&'static str> {
    let uses = [
        (algorithm.is_aead(), "encrypt"),
        (algorithm.is_keystream(), "stream"),
        (algorithm.is_prf(), "prf"),
    ];
    uses.into_iter()
        .filter_map(|(takes, name)| takes.then_some(name))
        .collect()
}

fn backends() -> Vec<&'static str> {
    Backend::available().map(Backend::name).collect()
}

fn json() -> String {
    let describe = |algorithm: Algorithm| {
        json!({
            "name": algorithm.name(),
            "alias": algorithm.alias(),
            "commands": commands(algorithm),
            "seekable": algorithm.is_seekable(),
            "key_bytes": KEY_LEN,
            "expanded_key_bytes": algorithm.expanded_key_len(),
            "nonce_bytes": algorithm.nonce_len(),
            "input_bytes": algorithm.input_len(),
            "output_bytes": algorithm.output_len(),
            "output_bits": algorithm.output_bits(),
            "tag_bytes": algorithm.is_aead().then_some(TAG_LEN),
            "min_tag_bytes": algorithm.min_tag_len(),
            "standing": algorithm.standing(),
        })
    };
    let object = json!({
        "backend": Backend::active().name(),
        "available_backends": backends(),
        "default_scheme": Scheme::default().name(),
        "algorithms": Algorithm::all().map(describe).collect::<Value>(),
    });
    format!("{object:#}\n")
}

fn table() -> String {
    let row = |[name, commands, nonce, input, output, standing]: [&str; 6]| {
        format!("{name:<36}{commands:<12}{nonce:>6}{input:>7}{output:>8}  {standing}\n")
    };
    let size = |len: Option<usize>| {
        len.filter(|&len| len > 0)
            .map_or("-".into(), |n| n.to_string())
    };
    let mut text = row(["NAME", "COMMANDS", "NONCE", "INPUT", "OUTPUT", "STANDING"]);
    let mut standings = Vec::new();
    for algorithm in Algorithm::all() {
        let standing = algorithm.standing();
        let note = standings
            .iter()
            .position(|&seen| seen == standing)
            .unwrap_or_else(|| {
                standings.push(standing);
                standings.len() - 1
            });
        let alias = algorithm.alias().map(|alias| format!(" ({alias})"));
        text += &row([
            &format!("{}{}", algorithm.name(), alias.unwrap_or_default()),
            &commands(algorithm).join(", "),
            &size(Some(algorithm.nonce_len())),
            &size(algorithm.input_len()),
            &size(algorithm.output_len()),
            &format!("[{}]", note + 1),
        ]);
    }
    text += "\n";
    for (note, standing) in (1..).zip(standings) {
        text += &format!("[{note}] {standing}\n");
    }
    text + &format!(
        "\nSizes are in bytes. Every key has {KEY_LEN}, and every tag in a file {TAG_LEN}.\n\
         None of these algorithms is standardised, and this code is unaudited.\n\
         Default scheme: {}\nBack end: {} (available: {})\n",
        Scheme::default(),
        Backend::active(),
        backends().join(", "),
    )
}
