//! GGM trees of any shape and `lae-mlwr`, on every back end against the reference.
#![no_main]

use arbitrary::Arbitrary;
use hairspring::hazmat::{self, GgmParameters};
use hairspring::{Algorithm, NONCE_LEN};
use hairspring_fuzz::differential::{self, Message, Passage};
use hairspring_fuzz::{Pattern, pick};
use hairspring_reference::ggm::{Ggm, Parameters};
use hairspring_reference::{bits, names};

#[derive(Arbitrary, Debug)]
struct Input {
    call: Call,
    key: Pattern,
}

#[derive(Arbitrary, Debug)]
enum Call {
    Keystream(Shape, Vec<Passage>),
    /// The first input, and the bit that each later one flips, so that they share part of a path.
    Prf(Shape, u128, Vec<u8>),
    Aead(Vec<Message>),
}

#[derive(Arbitrary, Debug)]
enum Shape {
    Offered(u8),
    Custom { sizes: [u8; 5], seed: u8 },
}

impl Shape {
    /// Valid parameters, small enough for the reference, and a matrix seed.
    fn build(&self) -> (GgmParameters, Parameters, [u8; 32]) {
        let (set, seed) = match *self {
            Self::Offered(choice) => {
                let all = Algorithm::all().map(Algorithm::name);
                let offered: Vec<_> = all.filter(|name| name.starts_with("ggm")).collect();
                (names::ggm_parameters(pick::<&str>(&offered, choice)), 0)
            }
            Self::Custom { sizes, seed } => {
                let [d, n, spare, beta, omega] = sizes.map(usize::from);
                let (d, omega) = (1 << (d % 10), 2 << (omega % 5));
                let n = 1 + n % (256 / d).clamp(2, 80);
                let beta = 1 + beta % if d < 64 { 15 } else { 8 };
                let m = omega * ((n * beta).div_ceil(16 - beta) + spare % 3);
                (
                    Parameters {
                        d,
                        n,
                        m,
                        beta,
                        omega,
                    },
                    seed,
                )
            }
        };
        let parameters = GgmParameters::new(set.d, set.n, set.m, set.beta, set.omega);
        (parameters.unwrap(), set, [seed; 32])
    }
}

/// How many outputs the reference can afford: a batch and one more, or several batches.
fn affordable(Parameters { d, n, m, omega, .. }: Parameters) -> usize {
    let rows = m + 128 / omega.ilog2() as usize * m / omega;
    (60_000_000 / (rows * (n + 20) * d * (d + 32))).clamp(9, 40)
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    match &input.call {
        Call::Keystream(shape, passages) => {
            let (parameters, set, seed) = shape.build();
            let key = input.key.bytes(set.expanded_key_len());
            let oracle = Ggm::new(set, &seed, &key);
            let make =
                |nonce: &[u8]| hazmat::ggm_keystream(parameters, &seed, &key, nonce).unwrap();
            let algorithm = make(&[0; NONCE_LEN]).algorithm();
            differential::keystream(
                algorithm,
                make,
                |nonce, block, len| oracle.keystream(nonce, block, len),
                passages,
                affordable(set) * algorithm.output_len().unwrap(),
            );
        }
        Call::Prf(shape, first, flips) => {
            let (parameters, set, seed) = shape.build();
            let key = input.key.bytes(set.expanded_key_len());
            let oracle = Ggm::new(set, &seed, &key);
            let (mut x, mut inputs) = (*first, first.to_be_bytes().to_vec());
            for flip in flips.iter().take(affordable(set)) {
                x ^= 1 << (flip % 128);
                inputs.extend(x.to_be_bytes());
            }
            differential::prf(
                || hazmat::ggm_prf(parameters, &seed, &key).unwrap(),
                |x| bits::pack(&oracle.output(bits::integer_of_bytes(x))),
                &inputs,
            );
        }
        Call::Aead(messages) => {
            let algorithm: Algorithm = "lae-mlwr".parse().unwrap();
            let key = input.key.bytes(algorithm.expanded_key_len());
            differential::aead(algorithm, &key, 0, messages, 30_000);
        }
    }
});
