//! What has no algorithm name: the typed interface, and `hazmat`.

use std::hint::black_box;

use hairspring::aead::{Aead, KeyInit};
use hairspring::cipher::{KeyIvInit, StreamCipher};
use hairspring::hazmat::{self, CircularKeystream, GgmParameters, R2Unit, RqUnit};
use hairspring::rand_core::{Rng, SeedableRng};
use hairspring::{Error, KEY_LEN, Lae2, NONCE_LEN, SpringCrt128, SpringRng};
use hairspring_evidence::memcheck;

use crate::{Outcome, algorithms, expect_plaintext, expect_secret, public, secret, secret_array};

pub fn typed() -> Outcome {
    let (key, nonce) = (secret_array::<KEY_LEN>(), [1; NONCE_LEN].into());
    let cipher: Lae2 = Lae2::new(&key.into());
    let sealed = cipher
        .encrypt(&nonce, &secret(100)[..])
        .expect("a short message");
    expect_plaintext(
        cipher
            .decrypt(&nonce, &sealed[..])
            .expect("an intact message"),
    )?;
    assert!(cipher.decrypt(&nonce, &sealed[1..]).is_err());

    let mut output = [0; 3000];
    SpringCrt128::new(&key.into(), &nonce).apply_keystream(&mut output);
    expect_secret(&output)?;
    let mut rng = SpringRng::from_seed(key);
    rng.fill_bytes(&mut output);
    expect_secret(&output)?;
    expect_secret(&rng.next_u64().to_le_bytes())
}

/// Shapes that no named set has, with a matrix seed.
pub fn ggm_custom() -> Outcome {
    for (degree, rank, rows, bits, width) in [(8, 3, 8, 5, 2), (1, 21, 56, 1, 8), (512, 1, 4, 7, 4)]
    {
        let parameters = GgmParameters::new(degree, rank, rows, bits, width)?;
        let (seed, expanded) = (public(32), secret((degree * rank * bits).div_ceil(8)));
        algorithms::prf(&hazmat::ggm_prf(parameters, &seed, &expanded)?)?;
        let nonce = public(NONCE_LEN);
        algorithms::keystream(hazmat::ggm_keystream(parameters, &seed, &expanded, &nonce)?)?;
    }
    Ok(())
}

pub fn bootstraps() -> Outcome {
    expect_secret(&hazmat::chain_bootstrap("spring-crt-128", &secret(640))?)?;
    let mut output = [0; 10_000];
    CircularKeystream::new("spring-rs-64-p16-d16", &secret(384))?.fill(&mut output)?;
    expect_secret(&output)
}

fn low_bytes(coefficients: &[u16; 128]) -> [u8; 128] {
    black_box(coefficients).map(|coefficient| coefficient as u8)
}

pub fn steps() -> Outcome {
    let a = RqUnit::from_logs(secret_array());
    let b = (&(&a * &a) * &a.inverse()).to_coefficients();
    expect_secret(&RqUnit::from_coefficients(&b)?.to_logs())?;
    expect_secret(&low_bytes(&hazmat::inverse_transform(&hazmat::transform(
        &b,
    ))))?;

    let unit = R2Unit::from_exponents(&secret_array());
    let u = (&(&unit * &unit) * &unit.inverse()).to_coefficients();
    expect_secret(
        &R2Unit::from_coefficients(u)?
            .to_coefficients()
            .to_le_bytes(),
    )?;

    let mut zero = [0; 128];
    memcheck::make_secret(&mut zero);
    assert_eq!(
        RqUnit::from_coefficients(&zero).err(),
        Some(Error::NotAUnit)
    );
    assert_eq!(
        R2Unit::from_coefficients(u ^ 1).err(),
        Some(Error::NotAUnit)
    );

    expect_secret(&hazmat::bch_code(hazmat::round_bch(&b)).to_be_bytes())?;
    expect_secret(&hazmat::round_crt(&b, u))?;
    let mut with_rejection = b;
    with_rejection[37] = 256;
    memcheck::make_secret(&mut with_rejection);
    for (p, d) in [(2, 1), (4, 8), (8, 1), (16, 16)] {
        expect_secret(&hazmat::round_rs(&with_rejection, p, d)?)?;
    }
    Ok(())
}
