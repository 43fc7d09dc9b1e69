//! The Rust side of `benchmark.py`, which starts it.
//!
//! For each line `OPERATION ALGORITHM BYTES CALLS` of its input, it prints the nanoseconds of the
//! fastest call. It writes into buffers that it already has, which is the library's fastest way.

use std::error::Error;
use std::hint::black_box;
use std::io;
use std::time::Instant;

use hairspring::aead::inout::InOutBuf;
use hairspring::{AnyAead, Keystream, TAG_LEN};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const KEY: &[u8] = &[7; 32];
const NONCE: &[u8] = &[9; 12];

fn fastest(calls: usize, mut call: impl FnMut() -> Result<()>) -> Result<u128> {
    (0..calls).try_fold(u128::MAX, |best, _| {
        let start = Instant::now();
        call()?;
        Ok(best.min(start.elapsed().as_nanos()))
    })
}

fn measure(operation: &str, name: &str, len: usize, calls: usize) -> Result<u128> {
    let (message, mut out, mut tag) = (vec![1; len], vec![1; len], [0; TAG_LEN]);
    if operation == "read" {
        let mut stream = Keystream::new(name, KEY, NONCE)?;
        return fastest(calls, || Ok(stream.fill(black_box(&mut out))?));
    }
    let aead = AnyAead::new(name, KEY)?;
    let sealed = aead.seal(NONCE, &[], &message)?;
    fastest(calls, || {
        let out = black_box(&mut out);
        Ok(match operation {
            "encrypt" => aead.seal_detached(NONCE, &[], InOutBuf::new(&message, out)?, &mut tag),
            _ => aead.open_detached(
                NONCE,
                &[],
                InOutBuf::new(&sealed[..len], out)?,
                &sealed[len..],
            ),
        }?)
    })
}

fn main() -> Result<()> {
    if let Some(name) = std::env::args().nth(1) {
        name.parse::<hairspring::Backend>()?.select()?;
    }
    for line in io::stdin().lines() {
        let line = line?;
        let [operation, name, len, calls] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err("expected OPERATION ALGORITHM BYTES CALLS".into());
        };
        println!(
            "{}",
            measure(operation, name, len.parse()?, calls.parse()?)?
        );
    }
    Ok(())
}
