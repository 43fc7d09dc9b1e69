//! Each named algorithm, at lengths that reach each of its kernels.

use hairspring::{Algorithm, AnyAead, Error, KEY_LEN, Keystream, Prf, TAG_LEN, hazmat};
use hairspring_evidence::{memcheck, nonce};

use crate::{Outcome, expect_plaintext, expect_secret, public, secret};

pub fn check(algorithm: Algorithm) -> Outcome {
    let (name, nonce) = (algorithm.name(), nonce(algorithm));
    let (key, expanded) = (secret(KEY_LEN), secret(algorithm.expanded_key_len()));
    if algorithm.is_prf() {
        prf(&Prf::new(name, &key)?)?;
        let mut output = vec![0; algorithm.output_len().expect("it is a PRF")];
        let prf = hazmat::prf(name, &expanded)?;
        prf.evaluate(&public(prf.input_len()), &mut output)?;
        expect_secret(&output)?;
    }
    if algorithm.is_keystream() {
        keystream(Keystream::new(name, &key, nonce)?)?;
        let mut output = [0; 40];
        hazmat::keystream(name, &expanded, nonce)?.fill(&mut output)?;
        expect_secret(&output)?;
    }
    if let Some(shortest_tag) = algorithm.min_tag_len() {
        let cipher = AnyAead::new(name, &key)?;
        // Short, full and padded last blocks; one, few and many; and beyond one GGM output.
        for (associated, len) in [(0, 0), (5, 1), (16, 16), (0, 48), (127, 127), (0, 254)] {
            aead(&cipher, associated, len)?;
        }
        aead(&cipher, 1500, 700)?;
        aead(
            &cipher.clone(),
            0,
            if name == "lae1" { 5000 } else { 70_000 },
        )?;
        aead(&hazmat::aead(name, &expanded, shortest_tag)?, 3, 100)?;
        expect_secret(&cipher.seal(nonce, &[], &public(5000))?)?;
    }
    Ok(())
}

pub fn prf(prf: &Prf) -> Outcome {
    let (input_len, output_len) = (prf.input_len(), prf.output_len());
    let mut output = vec![0; output_len];
    prf.evaluate_secret(&secret(input_len), &mut output)?;
    expect_secret(&output)?;

    let batches = match prf.algorithm().name() {
        // From 512 inputs on, the sliced kernel takes over.
        "spring-crt-128" => vec![secret(7 * input_len), secret(531 * input_len)],
        name if name.starts_with("spring") => vec![secret(7 * input_len)],
        // A GGM batch's inputs are public.
        _ => vec![(0..9u128).flat_map(u128::to_be_bytes).collect()],
    };
    for inputs in batches {
        let mut outputs = vec![0; inputs.len() / input_len * output_len];
        prf.evaluate_many(&inputs, &mut outputs)?;
        expect_secret(&outputs)?;
    }
    Ok(())
}

pub fn keystream(mut stream: Keystream) -> Outcome {
    let algorithm = stream.algorithm();
    let long = algorithm.output_len().map_or(0, |len| 10 * len).max(12_000);
    for len in [1, 50, long, 3] {
        let mut output = vec![0; len];
        stream.fill(&mut output)?;
        expect_secret(&output)?;
        stream.apply(&mut secret(len))?;
    }
    if algorithm.is_seekable() {
        stream.seek_to(1_000_003)?;
        stream.apply(&mut secret(300))?;
    }
    stream.restart(nonce(algorithm))?;
    // Near its end, a SPRING-RS keystream makes a dry run first.
    let blocks = if nonce(algorithm).is_empty() {
        u64::MAX
    } else {
        u32::MAX.into()
    };
    hazmat::seek_block(&mut stream, blocks - 2)?;
    stream.apply(&mut secret(2))?;
    let mut output = vec![0; long];
    let len = stream.fill_up_to(&mut output);
    expect_secret(&output[..len])
}

/// The ciphertext and the tag stay secret too, which is more than is needed.
fn aead(cipher: &AnyAead, associated: usize, len: usize) -> Outcome {
    let (nonce, associated) = (nonce(cipher.algorithm()), secret(associated));
    let mut sealed = cipher.seal(nonce, &associated, &secret(len))?;
    expect_secret(&sealed)?;
    expect_plaintext(cipher.open(nonce, &associated, &sealed)?)?;

    let (body, tag) = sealed.split_at_mut(len);
    tag[len % TAG_LEN / 2] ^= 0x10;
    memcheck::make_secret(tag);
    let refusal = cipher.open_detached(nonce, &associated, body.into(), tag);
    assert_eq!(refusal, Err(Error::InvalidTag));
    Ok(())
}
