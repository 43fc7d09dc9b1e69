//! SPRING, its bootstraps and the AEADs over it, on every back end against the reference.
#![no_main]

use std::sync::LazyLock;

use arbitrary::Arbitrary;
use hairspring::Algorithm;
use hairspring::hazmat::{self, CircularKeystream, RqUnit};
use hairspring_fuzz::differential::{self, Message, Passage, on_each_backend};
use hairspring_fuzz::{Pattern, pick};
use hairspring_reference as reference;

#[derive(Arbitrary, Debug)]
struct Input {
    algorithm: u8,
    call: Call,
    /// The coefficients of `a`: one value, and exceptions. This places rejections at will.
    first_unit: Option<(u16, Vec<(u8, u16)>)>,
    key: Pattern,
}

#[derive(Arbitrary, Debug)]
enum Call {
    Keystream(Vec<Passage>),
    /// The keystreams that have a wide kernel, which deserve more than their share of the time.
    WideKeystream(Vec<Passage>),
    Prf(u8, Pattern),
    Aead(u8, Vec<Message>),
    Bootstrap {
        circular: bool,
    },
}

fn algorithms(wanted: fn(Algorithm) -> bool) -> Vec<Algorithm> {
    let is_spring = |name: &str| !name.starts_with("ggm") && name != "lae-mlwr";
    Algorithm::all()
        .filter(|&a| is_spring(a.name()) && wanted(a))
        .collect()
}

static KEYSTREAMS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| algorithms(Algorithm::is_keystream));
static WIDE: LazyLock<Vec<Algorithm>> =
    LazyLock::new(|| algorithms(|a| a.is_seekable() || a.name().ends_with("p16-d16")));
static PRFS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| algorithms(Algorithm::is_prf));
static AEADS: LazyLock<Vec<Algorithm>> = LazyLock::new(|| algorithms(Algorithm::is_aead));

impl Input {
    fn key(&self, len: usize) -> Vec<u8> {
        let mut key = self.key.bytes(len);
        if let Some((value, exceptions)) = &self.first_unit {
            let mut coefficients = [value % 257; 128];
            for &(j, value) in exceptions {
                coefficients[usize::from(j % 128)] = value % 257;
            }
            if let Ok(unit) = RqUnit::from_coefficients(&coefficients) {
                key[..128].copy_from_slice(&unit.to_logs());
            }
        }
        key
    }

    fn choose(&self, among: &[Algorithm]) -> (Algorithm, &'static str, Vec<u8>) {
        let algorithm = *pick(among, self.algorithm);
        (
            algorithm,
            algorithm.name(),
            self.key(algorithm.expanded_key_len()),
        )
    }

    fn keystream(&self, among: &[Algorithm], passages: &[Passage]) {
        let (algorithm, name, key) = self.choose(among);
        differential::keystream(
            algorithm,
            |nonce| hazmat::keystream(name, &key, nonce).unwrap(),
            |nonce, block, len| reference::keystream(name, &key, nonce, block, len),
            passages,
            algorithm.output_len().map_or(12_000, |len| 300 * len),
        );
    }

    fn circular(&self) {
        let (name, master) = ("spring-rs-64-p16-d16", self.key(384));
        let expected = reference::bootstrap::circular(&master)
            .map(|(key, block)| reference::keystream(name, &key, &[], block, 100))
            .filter(|bytes| bytes.len() == 100);
        let start = || {
            let mut bytes = vec![0; 100];
            CircularKeystream::new(name, &master)
                .ok()?
                .fill(&mut bytes)
                .ok()?;
            Some(bytes)
        };
        for (backend, found) in on_each_backend(start) {
            assert!(found == expected, "{backend}'s circular key");
        }
    }

    fn chain(&self) {
        let (name, master) = ("spring-bch-64", self.key(640));
        let expected = reference::bootstrap::chain(name, &master);
        for (backend, found) in on_each_backend(|| hazmat::chain_bootstrap(name, &master).ok()) {
            assert!(found.as_deref() == expected.as_ref(), "{backend}'s chain");
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    match &input.call {
        Call::Keystream(passages) => input.keystream(&KEYSTREAMS, passages),
        Call::WideKeystream(passages) => input.keystream(&WIDE, passages),
        Call::Prf(count, inputs) => {
            let (algorithm, name, key) = input.choose(&PRFS);
            // From 512 inputs on, SPRING-CRT uses its sliced kernel.
            let many = name == "spring-crt-128" && *count >= 128;
            let count = if many {
                384 + usize::from(*count)
            } else {
                1 + usize::from(count % 12)
            };
            differential::prf(
                || hazmat::prf(name, &key).unwrap(),
                |x| reference::prf(name, &key, x),
                &inputs.bytes(count * algorithm.input_len().unwrap()),
            );
        }
        Call::Aead(tag_len, messages) => {
            let (algorithm, name, mut key) = input.choose(&AEADS);
            let longest = if name == "lae-rs" { 10_000 } else { 2500 };
            // The reference has no AEAD answer for a keystream that ends early.
            let ends = |message: &Message| {
                let rs = "spring-rs-128-p16-d16";
                reference::keystream(rs, &key, &message.nonce, 0, 32 + longest).len() < 32 + longest
            };
            if name == "lae-rs" && messages.iter().take(2).any(ends) {
                key = reference::expand_key(name, &[0; 32]);
            }
            differential::aead(algorithm, &key, *tag_len, messages, longest);
        }
        Call::Bootstrap { circular: true } => input.circular(),
        Call::Bootstrap { circular: false } => input.chain(),
    }
});
