//! Workloads that call a library in this process: ours, OpenSSL or aws-lc.

use std::hint::black_box;

use anyhow::{Context, Result, bail};
use aws_lc_rs::aead::{LessSafeKey, UnboundKey};
use hairspring::{Algorithm, AnyAead, Backend, Keystream, Prf};

use super::messages::{self, Aead};
use super::{Workload, timed};
use crate::peer::{Code, Peer, openssl};
use crate::task::{Operation, Task};

const KEY: [u8; 32] = *b"a benchmark key, and no secret..";

pub fn prepare(task: &Task) -> Result<Workload> {
    let Some(backend) = &task.backend else {
        return peer(Peer::named(&task.subject).context("no such peer")?, task);
    };
    let (algorithm, backend): (Algorithm, Backend) = (task.subject.parse()?, backend.parse()?);
    backend.select()?;
    match task.operation {
        Operation::KeySetup => Ok(key_setup(algorithm, backend)),
        Operation::Prf => prf(algorithm),
        _ if algorithm.is_aead() => aead(AnyAead::new(algorithm.name(), &KEY)?, task),
        _ => keystream(algorithm, task.bytes),
    }
}

fn aead(aead: impl Aead, task: &Task) -> Result<Workload> {
    match task.operation {
        Operation::Decrypt => messages::opening(task.bytes, aead),
        _ => Ok(messages::sealing(task.bytes, aead)),
    }
}

fn keystream(algorithm: Algorithm, len: usize) -> Result<Workload> {
    let takes_nonce = algorithm.nonce_len() > 0;
    let mut stream = Keystream::new(algorithm.name(), &KEY, &vec![0; algorithm.nonce_len()])?;
    Ok(messages::encrypting(len, move |nonce, buffer| {
        if takes_nonce {
            stream.restart(nonce)?;
        }
        Ok(stream.apply(buffer)?)
    }))
}

fn prf(algorithm: Algorithm) -> Result<Workload> {
    let prf = Prf::new(algorithm.name(), &KEY)?;
    let mut output = vec![0; prf.output_len()];
    Ok(timed(move |call| {
        // An odd multiplier spreads the count over every bit, so that no two inputs share a path.
        let input = u128::from(call + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        Ok(prf.evaluate(
            &input.to_be_bytes()[..prf.input_len()],
            black_box(&mut output),
        )?)
    }))
}

fn key_setup(algorithm: Algorithm, backend: Backend) -> Workload {
    let (name, nonce) = (algorithm.name(), vec![0; algorithm.nonce_len()]);
    let mut workload = timed(move |_| {
        let key = black_box(&KEY);
        if algorithm.is_aead() {
            black_box(AnyAead::new(name, key)?);
        } else if algorithm.is_keystream() {
            black_box(Keystream::new(name, key, &nonce)?);
        } else {
            black_box(Prf::new(name, key)?);
        }
        Ok(())
    });
    Box::new(move |count| {
        backend.select()?;
        workload(count)
    })
}

fn peer(peer: Peer, task: &Task) -> Result<Workload> {
    let key_setup = task.operation == Operation::KeySetup;
    match peer.code {
        Code::OpenSsl(cipher) | Code::OpenSslWithoutAesNi(cipher) => {
            let mut context = openssl::Context::new(cipher, &KEY)?;
            match key_setup {
                true => Ok(timed(move |_| context.set_key(&KEY))),
                false => aead(context, task),
            }
        }
        Code::AwsLc(cipher) => {
            let make =
                move || UnboundKey::new(cipher, &KEY[..cipher.key_len()]).map(LessSafeKey::new);
            match key_setup {
                true => Ok(timed(move |_| Ok(black_box(make()).map(drop)?))),
                false => aead(make()?, task),
            }
        }
        Code::Age => bail!("age is a command"),
    }
}
