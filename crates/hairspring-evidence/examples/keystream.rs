//! Writes a keystream to standard output until that closes, for `scripts/statistics`.
//!
//! `keystream NAME SEED` takes its key from the number `SEED`. The name `control` is SPRING-BCH
//! without its code, which leaves each bit with a bias of 1/257.

use std::error::Error;
use std::io::{self, Write};

use hairspring::hazmat::{RqUnit, round_bch};
use hairspring::{KEY_LEN, Keystream};
use hairspring_evidence::{nonce, random, seeded};

type Fill = Box<dyn FnMut(&mut [u8]) -> Result<(), hairspring::Error>>;

fn without_bias_reduction(seed: u64) -> Fill {
    let key = random(&mut seeded(seed), 65 * 128);
    let units = key.as_chunks().0.iter().copied().map(RqUnit::from_logs);
    let mut units: Vec<_> = units.collect();
    let (mut product, mut counter) = (units.remove(0), 0u64);
    Box::new(move |out| {
        for block in out.as_chunks_mut().0 {
            *block = round_bch(&product.to_coefficients()).to_be_bytes();
            // The Gray code sets and clears each bit in turn.
            counter += 1;
            let unit = &mut units[counter.trailing_zeros() as usize];
            product = &product * unit;
            *unit = unit.inverse();
        }
        Ok(())
    })
}

/// The full battery reads more than one nonce gives, so each 16 GiB takes the next.
fn keystream(name: &str, seed: u64) -> Result<Fill, hairspring::Error> {
    const PER_NONCE: u128 = 1 << 34;
    let mut nonce = nonce(name.parse()?).to_vec();
    let mut stream = Keystream::new(name, &random(&mut seeded(seed), KEY_LEN), &nonce)?;
    Ok(Box::new(move |out| {
        if let (PER_NONCE.., Some(last)) = (stream.position(), nonce.last_mut()) {
            *last = last.wrapping_add(1);
            stream.restart(&nonce)?;
        }
        stream.fill(out)
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut fill = match &arguments[..] {
        [name, seed] if name == "control" => without_bias_reduction(seed.parse()?),
        [name, seed] => keystream(name, seed.parse()?)?,
        _ => return Err("usage: keystream NAME SEED".into()),
    };
    let (mut buffer, mut output) = (vec![0; 1 << 16], io::stdout().lock());
    loop {
        fill(&mut buffer)?;
        match output.write_all(&buffer) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            written => written?,
        }
    }
}
