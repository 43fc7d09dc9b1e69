//! Faults that the check must catch.

use std::hint::black_box;

use hairspring::{AnyAead, KEY_LEN, Keystream, NONCE_LEN, Prf, TAG_LEN};
use hairspring_evidence::memcheck;

use crate::{Outcome, expect_secret, public, secret};

fn keystream_byte(key: &[u8]) -> Result<u8, hairspring::Error> {
    let mut byte = [0];
    Keystream::new("spring-rs-64-p16-d16", key, &[])?.fill(&mut byte)?;
    Ok(byte[0])
}

fn early_exit() -> Outcome {
    let tag = AnyAead::new("lae2", &secret(KEY_LEN))?.seal(&public(NONCE_LEN), &[], &[])?;
    black_box(
        tag.iter()
            .zip(public(TAG_LEN))
            .all(|(&a, b)| black_box(a == b)),
    );
    Ok(())
}

/// This also shows that making the rejections public leaves the symbols secret.
fn table_lookup() -> Outcome {
    black_box(public(256)[usize::from(keystream_byte(&secret(KEY_LEN))?)]);
    Ok(())
}

/// The library's own code, on an input that its documentation says must be public.
fn ggm_public_path() -> Outcome {
    let prf = Prf::new("ggm-d128-n6-m4-b2-w4", &public(KEY_LEN))?;
    Ok(prf.evaluate(&secret(16), &mut vec![0; prf.output_len()])?)
}

pub fn check() -> Outcome {
    for (name, control) in [
        (
            "a tag comparison that stops early",
            early_exit as fn() -> Outcome,
        ),
        ("a table indexed by keystream", table_lookup),
        ("a secret input to GGM's public path", ggm_public_path),
    ] {
        let before = memcheck::errors();
        control()?;
        if memcheck::errors() == before {
            return Err(format!("control not caught: {name}").into());
        }
        println!("control caught: {name}");
    }
    if expect_secret(&[keystream_byte(&public(KEY_LEN))?]).is_ok() {
        return Err("control not caught: a key left unmarked".into());
    }
    println!("control caught: a key left unmarked");
    Ok(())
}
