//! The five AEADs against the reference.

use std::collections::BTreeSet;

use hairspring::aead::inout::InOutBuf;
use hairspring::{AnyAead, Backend, Error, hazmat};
use hairspring_reference::{self as reference, names::AEADS};

use crate::support::{EXTREME_FILLS, Random, assert_same, on_each_backend};

/// One key on each back end, and a source of messages for it.
struct Subject {
    name: &'static str,
    key: Vec<u8>,
    aeads: Vec<(Backend, AnyAead)>,
    random: Random,
}

impl Subject {
    fn new(name: &'static str, test: &str) -> Self {
        let key = Random::new(format_args!("{name} {test}")).expanded_key(name);
        Self::with(name, key, 16)
    }

    fn with(name: &'static str, key: Vec<u8>, tag_len: usize) -> Self {
        let aeads = on_each_backend(|| hazmat::aead(name, &key, tag_len).unwrap());
        Self {
            name,
            key,
            aeads,
            random: Random::new(name),
        }
    }

    /// Checks a random message of these lengths under a random nonce.
    fn check_lengths(&mut self, associated: usize, message: usize) {
        let [nonce, associated, message] = [12, associated, message].map(|n| self.random.bytes(n));
        self.check(&nonce, &associated, &message);
    }

    /// Seals and opens, each either in place or from buffer to buffer.
    fn check(&mut self, nonce: &[u8], associated: &[u8], message: &[u8]) {
        let sealed = reference::seal(self.name, &self.key, nonce, associated, message);
        let (ciphertext, tag) = sealed.split_at(message.len());
        for (backend, aead) in &self.aeads {
            let (a, m) = (associated.len(), message.len());
            let label = format!("{}, {backend}, {a} + {m} bytes", self.name);
            let mut found_tag = vec![0xa5; aead.tag_len()];
            let found = through(message, &mut self.random, |buffer| {
                aead.seal_detached(nonce, associated, buffer, &mut found_tag)
                    .unwrap();
            });
            assert_same(&found, ciphertext, format_args!("{label}, the ciphertext"));
            assert_same(
                &found_tag,
                &tag[..aead.tag_len()],
                format_args!("{label}, the tag"),
            );
            let found = through(ciphertext, &mut self.random, |buffer| {
                let opened = aead.open_detached(nonce, associated, buffer, &found_tag);
                assert_eq!(opened, Ok(()), "{label}");
            });
            assert_same(&found, message, format_args!("{label}, opened"));
        }
    }
}

/// What `call` makes of `input`, in a buffer of any alignment whose neighbours it must not touch.
fn through(input: &[u8], random: &mut Random, call: impl FnOnce(InOutBuf<u8>)) -> Vec<u8> {
    let start = random.below(64);
    let mut frame = vec![0xa5; start + input.len() + 64];
    let output = &mut frame[start..][..input.len()];
    if random.below(2) == 0 {
        output.copy_from_slice(input);
        call(output.into());
    } else {
        call(InOutBuf::new(input, output).unwrap());
    }
    let output = frame.drain(start..start + input.len()).collect();
    assert!(
        frame.iter().all(|&byte| byte == 0xa5),
        "a write outside the buffer"
    );
    output
}

/// Every short length, and those at which the count of the scheme's blocks changes.
fn message_lengths(name: &str) -> BTreeSet<usize> {
    let mut lengths: BTreeSet<usize> = (0..=260).collect();
    let mut both_sides = |len: usize| lengths.extend([len - 1, len, len + 1]);
    match name {
        // 32 bytes of keystream go to the hash.
        "lae-rs" => (1..=66).for_each(|blocks| both_sides(64 * blocks - 32)),
        "lae-mlwr" => (1..=17)
            .chain([32, 48])
            .for_each(|rows| both_sides(384 * rows - 32)),
        // LAE3 batches pairs of blocks, so it needs twice the widest batch.
        _ => (17..=67)
            .chain(95..=97)
            .chain(126..=131)
            .for_each(|blocks| {
                lengths.extend([127 * blocks / 8, 127 * blocks / 8 + 1]);
            }),
    }
    // The hashes work on batches of 16-byte blocks.
    lengths.extend((2..=16).flat_map(|n| [128 * n - 1, 128 * n, 128 * n + 1]));
    lengths
}

/// One test for each scheme, so that they run in parallel and fail apart.
macro_rules! length_sweeps {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            let mut subject = Subject::new($name, "lengths");
            for len in message_lengths($name) {
                subject.check_lengths(0, len);
            }
        }
    )*};
}

length_sweeps! {
    lae1_lengths: "lae1",
    lae2_lengths: "lae2",
    lae3_lengths: "lae3",
    lae_rs_lengths: "lae-rs",
    lae_mlwr_lengths: "lae-mlwr",
}

#[test]
fn long_messages() {
    for name in AEADS {
        let mut subject = Subject::new(name, "long");
        for (associated, message) in [(0, 127 * 64), (5, 16384), (9000, 33001)] {
            subject.check_lengths(associated, message);
        }
    }
    // Seventeen GGM outputs carry into the counter's second digit.
    for name in ["lae-rs", "lae-mlwr"] {
        Subject::new(name, "longer").check_lengths(0, 18 * 6144 + 1);
    }
}

#[test]
fn associated_data() {
    for name in AEADS {
        let mut subject = Subject::new(name, "associated");
        let batches = [127, 128, 254, 256, 508, 512, 1016, 1024, 2032];
        for len in (1..=66).chain(batches.into_iter().flat_map(|len| len - 1..=len + 1)) {
            let message = subject.random.length(8);
            subject.check_lengths(len, message);
        }
    }
}

#[test]
fn nonces_that_share_all_but_one_bit() {
    for name in AEADS {
        let mut subject = Subject::new(name, "nonces");
        let mut nonce = [0; 12];
        subject.check(&nonce, b"", b"a message of three blocks, just about");
        for bit in 0..96 {
            nonce[bit / 8] ^= 1 << (bit % 8);
            subject.check(&nonce, b"", b"a message of three blocks, just about");
        }
    }
}

#[test]
fn extreme_keys_and_messages() {
    for name in AEADS {
        let mut keys = EXTREME_FILLS
            .map(|fill| vec![fill; reference::expanded_key_len(name)])
            .to_vec();
        keys.push(Random::new(name).expanded_key(name));
        for key in keys {
            let mut subject = Subject::with(name, key, 16);
            subject.check(&[0; 12], &[0; 17], &[0; 127]);
            subject.check(&[0xff; 12], &[0xff; 300], &[0xff; 1100]);
        }
    }
}

#[test]
fn a_shortened_tag_is_a_prefix_and_every_bit_of_it_counts() {
    for name in AEADS {
        let shortest = if name.starts_with("lae-") { 16 } else { 12 };
        for tag_len in shortest..=16 {
            let mut subject = Subject::with(name, Random::new(name).expanded_key(name), tag_len);
            subject.check_lengths(3, 50);
            for (backend, aead) in &subject.aeads {
                assert_eq!(aead.tag_len(), tag_len);
                let sealed = aead.seal(&[1; 12], b"", b"hello").unwrap();
                assert_eq!(sealed.len(), 5 + tag_len);
                assert_eq!(aead.open(&[1; 12], b"", &sealed).unwrap(), b"hello");
                for bit in 0..8 * sealed.len() {
                    let mut changed = sealed.clone();
                    changed[bit / 8] ^= 1 << (bit % 8);
                    let opened = aead.open(&[1; 12], b"", &changed);
                    assert_eq!(
                        opened,
                        Err(Error::InvalidTag),
                        "{name}, {backend}, bit {bit}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_bad_tag_leaves_no_plaintext() {
    for name in AEADS {
        // These two must decrypt before they can verify.
        let wipes = matches!(name, "lae1" | "lae3");
        let Subject {
            aeads, mut random, ..
        } = Subject::new(name, "bad tag");
        for (backend, aead) in aeads {
            for len in [1, 16, 40, 127, 1500, 20000] {
                let label = format!("{name}, {backend}, {len} bytes");
                let mut ciphertext = aead.seal(&[1; 12], b"a", &random.bytes(len)).unwrap();
                let tag = ciphertext.split_off(len);
                ciphertext[random.below(len)] ^= 1 << random.below(8);
                let refuse = |buffer: InOutBuf<u8>| {
                    let opened = aead.open_detached(&[1; 12], b"a", buffer, &tag);
                    assert_eq!(opened, Err(Error::InvalidTag), "{label}");
                };
                let left = |before: &[u8]| if wipes { vec![0; len] } else { before.to_vec() };

                let mut in_place = ciphertext.clone();
                refuse((&mut in_place[..]).into());
                assert_same(
                    &in_place,
                    &left(&ciphertext),
                    format_args!("{label}, in place"),
                );
                let mut output = vec![0xa5; len];
                refuse(InOutBuf::new(&ciphertext, &mut output).unwrap());
                assert_same(&output, &left(&vec![0xa5; len]), &label);
            }
        }
    }
}
