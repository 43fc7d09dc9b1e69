use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use hairspring::{Algorithm, Error, Keystream};
use zeroize::Zeroizing;

use crate::arguments::{hex_of_len, require};
use crate::failure::{Failure, Result, allow_closed_output};
use crate::output::{Content, Output};
use crate::secret::{open_key_file, read_key};

/// Fits a second-level cache, and is a whole number of `ggm-mlwr` outputs.
const BUFFER_LEN: usize = 192 * 1024;
const CACHE_LINE: usize = 64;

/// Write raw keystream, on one thread
///
/// This is for tests and research. Never encrypt two messages with one key and nonce.
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring stream -a spring-rs-64-p16-d16 -k my.key -n 1M > sample.bin
  hairspring stream -a ggm-mlwr -k my.key --nonce 000000000000000000000001 | head -c 32 | xxd")]
pub struct Stream {
    /// A keystream that `hairspring algorithms` lists
    #[arg(short, long)]
    algorithm: Algorithm,
    /// Use the key in this file
    #[arg(short, long, value_name = "KEYFILE", value_hint = ValueHint::FilePath)]
    key: PathBuf,
    /// 12 bytes in hexadecimal, for the algorithms that take a nonce
    #[arg(long, value_name = "HEX")]
    nonce: Option<String>,
    /// How much to write; K, M, G and T are powers of 1024 [default: until the output closes]
    #[arg(short = 'n', long, value_name = "BYTES", value_parser = parse_size)]
    bytes: Option<u128>,
}

impl Stream {
    pub fn run(self) -> Result {
        let name = require(self.algorithm, self.algorithm.is_keystream(), "a keystream")?;
        let nonce = match (&self.nonce, self.algorithm.nonce_len()) {
            (None, 0) => Vec::new(),
            (Some(_), 0) => return Err(Failure::Usage(format!("{name} takes no nonce"))),
            (Some(text), len) => hex_of_len(text, len, "the nonce")?,
            (None, len) => {
                let digits = 2 * len;
                return Err(Failure::Usage(format!(
                    "{name} needs --nonce, with {digits} hex digits"
                )));
            }
        };
        let key_file = open_key_file(&self.key)?;
        let output = Output::standard(Content::Keystream, &[&key_file])?;
        let mut keystream = Keystream::new(name, read_key(&key_file)?.as_bytes(), &nonce)?;
        // Where the end is known, too long a request fails now, not after terabytes.
        if let Some(len) = self.bytes.filter(|_| self.algorithm.is_seekable()) {
            keystream.seek_to(len)?;
            keystream.seek_to(0)?;
        }
        allow_closed_output(write(keystream, self.bytes.unwrap_or(u128::MAX), output))
    }
}

fn write(mut keystream: Keystream, mut remaining: u128, mut output: Output) -> Result {
    let mut storage = Zeroizing::new(vec![0; BUFFER_LEN + CACHE_LINE]);
    let aligned = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    while remaining > 0 {
        let buffer = &mut storage[aligned..][..remaining.min(BUFFER_LEN as u128) as usize];
        let len = keystream.fill_up_to(buffer);
        output.write_all(&buffer[..len])?;
        if len < buffer.len() {
            return Err(Error::KeystreamExhausted.into());
        }
        remaining -= len as u128;
    }
    output.commit()
}

fn parse_size(text: &str) -> std::result::Result<u128, &'static str> {
    let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit
        .strip_suffix("iB")
        .filter(|unit| !unit.is_empty())
        .unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|known| known.eq_ignore_ascii_case(unit));
    power
        .zip(digits.parse::<u128>().ok())
        .and_then(|(power, count)| count.checked_mul(1 << (10 * power)))
        .ok_or("give a whole number of bytes, such as 4096 or 512M")
}
