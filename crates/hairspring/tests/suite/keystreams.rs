//! The SPRING keystreams against the reference, away from their ends.

use hairspring::{Keystream, hazmat};
use hairspring_reference::{self as reference, names::spring_keystreams};

use crate::support::{EXTREME_FILLS, Random, Shape, assert_same, keystreams, read, xor};

/// One keystream of each kind, for the tests that are too slow for all 28.
const SAMPLE: [&str; 8] = [
    "spring-bch-64",
    "spring-bch-128",
    "spring-crt-64",
    "spring-crt-128",
    "spring-rs-128-p16-d16",
    "spring-rs-64-p8-d1",
    "spring-rs-128-p4-d8",
    "spring-rs-64-p2-d16",
];

/// A keystream with a random key and nonce.
struct Subject<'a> {
    name: &'a str,
    shape: Shape,
    key: Vec<u8>,
    nonce: Vec<u8>,
    random: Random,
}

impl<'a> Subject<'a> {
    fn new(name: &'a str, test: &str) -> Self {
        let mut random = Random::new(format_args!("{name} {test}"));
        let shape = Shape::of(name);
        let (key, nonce) = (random.expanded_key(name), random.bytes(shape.nonce_len));
        Self {
            name,
            shape,
            key,
            nonce,
            random,
        }
    }

    fn expected(&self, first_block: u64, len: usize) -> Vec<u8> {
        reference::keystream(self.name, &self.key, &self.nonce, first_block, len)
    }

    /// Checks about so many blocks of each stream, from `first_block` on.
    fn check_from(&self, streams: &mut [(String, Keystream)], first_block: u64, blocks: usize) {
        let expected = self.expected(first_block, self.shape.bytes(blocks));
        for (label, stream) in streams {
            hazmat::seek_block(stream, first_block).unwrap();
            let found = read(stream, expected.len()).unwrap();
            assert_same(
                &found,
                &expected,
                format_args!("{label}, block {first_block}"),
            );
        }
    }

    /// The keystream on each back end, with a label for messages.
    fn streams(&self) -> Vec<(String, Keystream)> {
        let streams = keystreams(self.name, &self.key, &self.nonce).into_iter();
        streams
            .map(|(backend, stream)| (format!("{}, {backend}", self.name), stream))
            .collect()
    }
}

#[test]
fn first_reads_on_both_sides_of_every_batch() {
    for name in SAMPLE {
        let subject = Subject::new(name, "lengths");
        let expected = subject.expected(0, subject.shape.bytes(131));
        let boundaries = (1..=66)
            .chain([96, 128])
            .map(|blocks| subject.shape.bytes(blocks));
        let lengths = (0..130).chain(boundaries.flat_map(|len| len - 1..=len + 1));
        for (label, mut stream) in subject.streams() {
            for len in lengths.clone() {
                stream.restart(&subject.nonce).unwrap();
                // The second read shows that the first left the right remainder.
                let found = [len, 9].map(|len| read(&mut stream, len).unwrap()).concat();
                assert_same(
                    &found,
                    &expected[..len + 9],
                    format_args!("{label}, {len} bytes"),
                );
            }
        }
    }
}

#[test]
fn long_reads() {
    for name in &spring_keystreams() {
        let subject = Subject::new(name, "long");
        let blocks = if SAMPLE.contains(&&name[..]) {
            4200
        } else {
            600
        };
        let expected = subject.expected(0, subject.shape.bytes(blocks) + 3);
        for (label, mut stream) in subject.streams() {
            assert_same(
                &read(&mut stream, expected.len()).unwrap(),
                &expected,
                label,
            );
        }
    }
}

#[test]
fn any_split_of_reads_gives_the_same_stream() {
    for name in &spring_keystreams() {
        let mut subject = Subject::new(name, "splits");
        let expected = subject.expected(0, subject.shape.bytes(400));
        for (label, mut stream) in subject.streams() {
            for length_bits in [3, 7, 10, 13, 13] {
                stream.restart(&subject.nonce).unwrap();
                let mut at = 0;
                while at < expected.len() {
                    let len = subject.random.length(length_bits).min(expected.len() - at);
                    let mut buffer = subject.random.bytes(len);
                    let before = buffer.clone();
                    match subject.random.below(3) {
                        0 => stream.fill(&mut buffer).unwrap(),
                        1 => assert_eq!(stream.fill_up_to(&mut buffer), len, "{label}"),
                        _ => {
                            stream.apply(&mut buffer).unwrap();
                            buffer = xor(&buffer, &before);
                        }
                    }
                    assert_same(
                        &buffer,
                        &expected[at..][..len],
                        format_args!("{label}, at {at}"),
                    );
                    at += len;
                    assert_eq!(stream.position(), at as u128, "{label}");
                }
            }
        }
    }
}

#[test]
fn unaligned_buffers_and_their_neighbours() {
    for name in SAMPLE {
        let subject = Subject::new(name, "alignment");
        let expected = subject.expected(0, subject.shape.bytes(70));
        for (label, mut stream) in subject.streams() {
            for offset in [1, 2, 7, 15, 17, 33, 63] {
                let len = expected.len() - 5 * offset;
                let mut buffer = vec![0; offset + len + 64];
                stream.restart(&subject.nonce).unwrap();
                stream.apply(&mut buffer[offset..][..len]).unwrap();
                let framed = [&vec![0; offset], &expected[..len], &[0; 64]].concat();
                assert_same(&buffer, &framed, format_args!("{label}, offset {offset}"));
            }
        }
    }
}

#[test]
fn counters_just_under_every_carry() {
    for name in SAMPLE {
        let mut subject = Subject::new(name, "carries");
        let mut streams = subject.streams();
        for bit in 1..subject.shape.last_block.count_ones() {
            // An odd multiple of 2^bit, far enough from the end: the Gray code flips `bit` there.
            let high = subject.random.word() & subject.shape.last_block >> 1;
            let carry = (high >> bit | 1) << bit;
            let before = 1 + subject.random.length(6) as u64;
            let first_block = carry.saturating_sub(before);
            let blocks = before as usize + 2 + subject.random.length(6);
            subject.check_from(&mut streams, first_block, blocks);
        }
    }
}

#[test]
fn every_starting_block_within_a_batch() {
    for name in SAMPLE {
        let subject = Subject::new(name, "starts");
        let mut streams = subject.streams();
        for first_block in 0..=65 {
            subject.check_from(&mut streams, first_block, 40);
        }
    }
}

#[test]
fn seeks_to_any_byte() {
    for name in SAMPLE.into_iter().filter(|name| Shape::of(name).seekable) {
        let mut subject = Subject::new(name, "seeks");
        let mut streams = subject.streams();
        // Multiples of eight blocks start at a byte.
        for first_block in [0, (1 << 16) - 104, subject.shape.last_block - 399] {
            let start = u128::from(first_block / 8) * subject.shape.block_bits as u128;
            let expected = subject.expected(first_block, subject.shape.bytes(400));
            for (label, stream) in &mut streams {
                for _ in 0..60 {
                    let len = subject.random.length(11);
                    let offset = subject.random.below(expected.len() - len + 1);
                    let byte = start + offset as u128;
                    stream.seek_to(byte).unwrap();
                    assert_eq!(stream.position(), byte, "{label}");
                    let found = read(stream, len).unwrap();
                    assert_same(
                        &found,
                        &expected[offset..][..len],
                        format_args!("{label}, {byte}"),
                    );
                    assert_eq!(stream.position(), byte + len as u128, "{label}");
                }
            }
        }
    }
}

#[test]
fn a_restart_forgets_the_last_nonce() {
    for name in SAMPLE
        .into_iter()
        .filter(|name| Shape::of(name).nonce_len > 0)
    {
        let mut subject = Subject::new(name, "restarts");
        let mut streams = subject.streams();
        let one_bit = (0..96).map(|bit| (1u128 << bit).to_be_bytes()[4..].to_vec());
        let random: Vec<_> = (0..20).map(|_| subject.random.bytes(12)).collect();
        for nonce in one_bit.chain(random).chain([vec![0xff; 12], vec![0; 12]]) {
            subject.nonce = nonce;
            let len = 1 + subject.random.length(9);
            let expected = subject.expected(0, len);
            for (label, stream) in &mut streams {
                stream.restart(&subject.nonce).unwrap();
                assert_eq!(stream.position(), 0, "{label}");
                let context = format_args!("{label}, nonce {:02x?}", subject.nonce);
                assert_same(&read(stream, len).unwrap(), &expected, context);
            }
        }
    }
}

#[test]
fn extreme_keys() {
    for name in SAMPLE {
        let mut subject = Subject::new(name, "extremes");
        let constant = EXTREME_FILLS.map(|fill| vec![fill; subject.key.len()]);
        // Values of 1 and -1 in no order make the sums inside a transform as large as they get.
        let signs = subject.key.iter().map(|byte| byte & 128).collect();
        for key in constant.into_iter().chain([signs]) {
            subject.key = key;
            let expected = subject.expected(0, subject.shape.bytes(140));
            for (label, mut stream) in subject.streams() {
                let found = [5, expected.len() - 5].map(|len| read(&mut stream, len).unwrap());
                let context = format_args!("{label}, key {:02x?}…", &subject.key[..4]);
                assert_same(&found.concat(), &expected, context);
            }
        }
    }
}
