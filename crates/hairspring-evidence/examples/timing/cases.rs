//! What is timed.

use std::hint::black_box;

use hairspring::hazmat::{self, RqUnit};
use hairspring::{Algorithm, AnyAead, Error, KEY_LEN, Prf, SpringRng, TAG_LEN};
use hairspring_evidence::{algorithm, nonce, random};

const VALID: &str = "names and lengths are fixed";
/// Long enough for the one-block kernels, and for two steps of the wide ones.
const STREAM_LEN: usize = 8192;

type Draw = Box<dyn FnMut(&mut SpringRng) -> Vec<u8>>;
type Run = Box<dyn FnMut(&[u8])>;

/// An operation, and the two classes of its secret input.
pub struct Case {
    pub name: String,
    pub fixed: Vec<u8>,
    pub random: Draw,
    pub run: Run,
    /// Whether it is a control, which must be caught.
    pub leaks: bool,
}

impl Case {
    fn new(name: String, fixed: Vec<u8>, run: impl FnMut(&[u8]) + 'static) -> Self {
        let len = fixed.len();
        Self {
            name,
            fixed,
            random: Box::new(move |rng| random(rng, len)),
            run: Box::new(run),
            leaks: false,
        }
    }

    fn control(self, name: &str) -> Self {
        let name = format!("control: {name}");
        Self {
            name,
            leaks: true,
            ..self
        }
    }
}

/// Key set-up and a keystream, with every byte of the fixed expanded key set to `byte`.
fn stream_key(name: &'static str, byte: u8, len: usize) -> Case {
    let (algorithm, mut output) = (algorithm(name), vec![0; len]);
    let fixed = vec![byte; algorithm.expanded_key_len()];
    Case::new(
        format!("{name}: key of {byte:#04x}"),
        fixed,
        move |expanded| {
            let mut stream = hazmat::keystream(name, expanded, nonce(algorithm)).expect(VALID);
            stream.fill(&mut output[..16]).expect(VALID);
            stream.restart(nonce(algorithm)).expect(VALID);
            stream.fill(black_box(&mut output)).expect(VALID);
        },
    )
}

/// SPRING-RS may show its rejections, so these keys have none: each `s_i` is 1, and `a` has no 256.
fn rs_key(name: &'static str, rng: &mut SpringRng) -> Case {
    let len = algorithm(name).expanded_key_len();
    let draw = move |rng: &mut SpringRng| loop {
        let mut key = random(rng, 128);
        let a = RqUnit::from_logs(key[..].try_into().expect(VALID));
        if !a.to_coefficients().contains(&256) {
            key.resize(len, 0);
            return key;
        }
    };
    Case {
        name: format!("{name}: key without rejections"),
        fixed: draw(rng),
        random: Box::new(draw),
        ..stream_key(name, 0, STREAM_LEN)
    }
}

fn aead_key(algorithm: Algorithm) -> Case {
    let fixed = vec![0; algorithm.expanded_key_len()];
    Case::new(format!("{algorithm}: key"), fixed, move |expanded| {
        let cipher = hazmat::aead(algorithm.name(), expanded, TAG_LEN).expect(VALID);
        black_box(cipher.seal(nonce(algorithm), &[], &[0; 600])).expect(VALID);
    })
}

fn message(cipher: AnyAead, len: usize) -> Case {
    let algorithm = cipher.algorithm();
    let name = format!("{algorithm}: sealing and opening {len} bytes");
    Case::new(name, vec![0; len], move |message| {
        let sealed = cipher.seal(nonce(algorithm), &[], message).expect(VALID);
        black_box(cipher.open(nonce(algorithm), &[], &sealed)).expect(VALID);
    })
}

/// A tag that is wrong only in its last byte, against random tags.
fn refusal(cipher: AnyAead) -> Result<Case, Error> {
    let algorithm = cipher.algorithm();
    let mut nearly = cipher.seal(nonce(algorithm), &[], &[])?;
    nearly[TAG_LEN - 1] ^= 0x80;
    Ok(Case::new(
        format!("{algorithm}: refusing a tag"),
        nearly,
        move |tag| {
            assert!(cipher.open(nonce(algorithm), &[], tag).is_err());
        },
    ))
}

/// The same, by a comparison that stops at the first difference.
fn early_exit(cipher: AnyAead) -> Result<Case, Error> {
    let honest = refusal(cipher.clone())?;
    let run = Box::new(move |tag: &[u8]| {
        let right = cipher
            .seal(nonce(cipher.algorithm()), &[], &[])
            .expect(VALID);
        assert!(!right.iter().zip(tag).all(|(a, b)| black_box(a == b)));
    });
    Ok(Case { run, ..honest }.control("lae2 with a tag comparison that stops early"))
}

fn inputs(prf: Prf, count: usize) -> Case {
    let name = format!("{}: {count} secret input(s)", prf.algorithm());
    let mut output = vec![0; count * prf.output_len()];
    Case::new(name, vec![0; count * prf.input_len()], move |input| {
        let evaluate = if count == 1 {
            Prf::evaluate_secret
        } else {
            Prf::evaluate_many
        };
        evaluate(&prf, input, black_box(&mut output)).expect(VALID);
    })
}

pub fn all(rng: &mut SpringRng) -> Result<Vec<Case>, Error> {
    let key = random(rng, KEY_LEN);
    let mut cases = vec![
        stream_key("spring-bch-128", 0, STREAM_LEN),
        stream_key("spring-crt-128", 0, STREAM_LEN),
        rs_key("spring-rs-128-p16-d16", rng),
        rs_key("spring-rs-64-p4-d1", rng),
        stream_key("ggm-mlwr", 0, 8 * STREAM_LEN),
        // A secret of zero, the likeliest to find a shortcut in floating point.
        stream_key("ggm-mlwr", 0x88, 16),
        stream_key("ggm-lwr", 0, STREAM_LEN),
    ];
    for algorithm in Algorithm::all().filter(|algorithm| algorithm.is_aead()) {
        let cipher = AnyAead::new(algorithm.name(), &key)?;
        // These two have no key but their keystream's.
        if !matches!(algorithm.name(), "lae-rs" | "lae-mlwr") {
            cases.push(aead_key(algorithm));
        }
        cases.extend([message(cipher.clone(), 2100), refusal(cipher)?]);
    }
    for (name, count) in [
        ("spring-bch-128", 1),
        ("spring-crt-128", 1),
        ("spring-crt-128", 512),
        ("ggm-mlwr", 1),
        ("ggm-lwr", 1),
    ] {
        cases.push(inputs(Prf::new(name, &key)?, count));
    }
    cases.push(early_exit(AnyAead::new("lae2", &key)?)?);
    let rejections = inputs(Prf::new("spring-rs-prf-128-p16", &key)?, 1);
    cases.push(rejections.control("SPRING-RS, whose rejections are public"));
    Ok(cases)
}
