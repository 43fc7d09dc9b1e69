//! The GGM tree and its keystream, against the reference and against themselves.

use hairspring::hazmat::{self, GgmParameters};
use hairspring::{Algorithm, Error, Keystream, Prf};
use hairspring_reference::ggm::{Ggm, Parameters};
use hairspring_reference::{bits, expand_key};

use crate::support::{Random, assert_same, on_each_backend, read, xor};

/// Degree, rank, rows, secret bits and tree width.
type Set = [usize; 5];

const MLWR: Set = [256, 3, 16, 4, 16];

/// Sets that are quick for the reference, with a share of every awkward case.
const SMALL: [Set; 8] = [
    [1, 5, 6, 3, 2],       // outputs and secrets that end within a byte
    [1, 40, 192, 3, 16],   // whole batches of leaves
    [1, 3, 1024, 1, 1024], // more siblings than a batch, and a short last digit
    [1, 1, 60, 15, 4],     // one bit a row
    [2, 3, 8, 3, 8],       // rows that end within a byte
    [16, 2, 8, 5, 8],
    [32, 3, 32, 4, 32], // eight rows to a transform
    [64, 2, 4, 5, 4],
];

/// One function, in the library and in the reference.
struct Subject {
    parameters: GgmParameters,
    seed: [u8; 32],
    expanded: Vec<u8>,
    reference: Ggm,
}

impl Subject {
    fn new([d, n, m, beta, omega]: Set, random: &mut Random) -> Self {
        let parameters = GgmParameters::new(d, n, m, beta, omega).unwrap();
        let (seed, expanded) = (random.array(), random.bytes(parameters.expanded_key_len()));
        let reference = Ggm::new(
            Parameters {
                d,
                n,
                m,
                beta,
                omega,
            },
            &seed,
            &expanded,
        );
        Self {
            parameters,
            seed,
            expanded,
            reference,
        }
    }

    fn prf(&self) -> Prf {
        hazmat::ggm_prf(self.parameters, &self.seed, &self.expanded).unwrap()
    }

    fn keystream(&self, nonce: &[u8]) -> Keystream {
        hazmat::ggm_keystream(self.parameters, &self.seed, &self.expanded, nonce).unwrap()
    }
}

/// The next `len` bytes, in calls of random lengths that write or XOR.
fn read_in_pieces(stream: &mut Keystream, len: usize, random: &mut Random) -> Vec<u8> {
    let mut bytes = Vec::new();
    while bytes.len() < len {
        let piece = random
            .length(len.ilog2() as usize + 1)
            .min(len - bytes.len());
        if random.below(2) == 0 {
            bytes.extend(read(stream, piece).unwrap());
        } else {
            let plain = random.bytes(piece);
            let mut data = plain.clone();
            stream.apply(&mut data).unwrap();
            bytes.extend(xor(&plain, &data));
        }
    }
    bytes
}

#[test]
fn public_secret_and_batched_inputs_give_the_reference_outputs() {
    let mut random = Random::new("ggm outputs");
    for set in SMALL.into_iter().chain([MLWR, [128, 6, 4, 2, 4]]) {
        let subject = Subject::new(set, &mut random);
        // Each input leaves the path of the one before at a random level, or not at all.
        let mut inputs = vec![u128::MAX, 0, u128::from_be_bytes(random.array())];
        for _ in 0..if SMALL.contains(&set) { 18 } else { 2 } {
            let change = u128::from_be_bytes(random.array()) >> (127 - random.length(7)) >> 1;
            inputs.push(inputs[inputs.len() - 1] ^ change);
        }
        let outputs = inputs
            .iter()
            .map(|&x| bits::pack(&subject.reference.output(x)));
        let outputs: Vec<_> = outputs.collect();
        let inputs: Vec<_> = inputs.iter().map(|x| x.to_be_bytes()).collect();

        for (backend, prf) in on_each_backend(|| subject.prf()) {
            let context = format!("{} on {backend}", subject.parameters);
            let mut out = vec![0xa5; prf.output_len() * inputs.len()];
            prf.evaluate_many(inputs.as_flattened(), &mut out).unwrap();
            assert_same(&out, &outputs.concat(), &context);
            for (input, expected) in inputs.iter().zip(&outputs).take(3) {
                for evaluate in [Prf::evaluate, Prf::evaluate_secret] {
                    let mut out = vec![0xa5; prf.output_len()];
                    evaluate(&prf, input, &mut out).unwrap();
                    assert_same(&out, expected, &context);
                }
            }
        }
    }
}

#[test]
fn keystreams_give_the_reference_bytes_however_they_are_read() {
    let mut random = Random::new("ggm keystreams");
    for set in SMALL {
        let subject = Subject::new(set, &mut random);
        let len = 40 * subject.parameters.output_bits() / 8;
        for first_block in [0, 0x00ff_ffed] {
            let nonce: [u8; 12] = random.array();
            let expected = subject.reference.keystream(&nonce, first_block, len);
            for (backend, mut stream) in on_each_backend(|| subject.keystream(&nonce)) {
                let context = format!("{} on {backend}", subject.parameters);
                hazmat::seek_block(&mut stream, first_block).unwrap();
                assert_same(&read(&mut stream, len).unwrap(), &expected, &context);
                hazmat::seek_block(&mut stream, first_block).unwrap();
                let pieces = read_in_pieces(&mut stream, len, &mut random);
                assert_same(&pieces, &expected, &context);
            }
        }
    }
}

#[test]
fn seeking_agrees_with_reading_through_across_carries() {
    let mut random = Random::new("ggm seeking");
    for set in SMALL.into_iter().chain([MLWR]) {
        let subject = Subject::new(set, &mut random);
        let nonce: [u8; 12] = random.array();
        let block_bits = subject.parameters.output_bits();
        let len = 7 * block_bits / 8;
        for (backend, mut stream) in on_each_backend(|| subject.keystream(&nonce)) {
            for carry in [1u128 << 4, 1 << 12, 1 << 20, 1 << 31] {
                let context = format!("{} on {backend} near {carry}", subject.parameters);
                let start = (carry - 3) * block_bits as u128 / 8;
                stream.seek_to(start).unwrap();
                let through = read(&mut stream, len).unwrap();
                for _ in 0..6 {
                    let offset = random.below(len);
                    let expected = &through[offset..][..random.below(len - offset + 1)];
                    stream.seek_to(start + offset as u128).unwrap();
                    assert_same(
                        &read(&mut stream, expected.len()).unwrap(),
                        expected,
                        &context,
                    );
                    assert_eq!(stream.position(), start + (offset + expected.len()) as u128);
                }
            }
        }
    }
}

#[test]
fn the_main_keystreams_are_their_prfs_in_counter_mode() {
    let mut random = Random::new("ggm counter mode");
    for name in ["ggm-mlwr", "ggm-lwr"] {
        let (key, nonce): ([u8; 32], [u8; 12]) = (random.array(), random.array());
        let counters = 0x0fff_fffd_u32..0x1000_0012;
        let inputs = counters
            .clone()
            .flat_map(|c| nonce.into_iter().chain(c.to_be_bytes()));
        let inputs: Vec<_> = inputs.collect();
        let prf = hazmat::prf(name, &expand_key(name, &key)).unwrap();
        let mut expected = vec![0; counters.len() * prf.output_len()];
        for (input, out) in inputs.chunks(16).zip(expected.chunks_mut(prf.output_len())) {
            prf.evaluate(input, out).unwrap();
        }
        for (backend, mut stream) in on_each_backend(|| Keystream::new(name, &key, &nonce).unwrap())
        {
            hazmat::seek_block(&mut stream, counters.start.into()).unwrap();
            let found = read(&mut stream, expected.len()).unwrap();
            assert_same(&found, &expected, format!("{name} on {backend}"));
        }
    }
}

#[test]
fn a_restart_gives_the_new_nonce_wherever_it_differs() {
    let mut random = Random::new("ggm restarts");
    for set in [SMALL[0], SMALL[1], SMALL[2], SMALL[4], SMALL[6]] {
        let subject = Subject::new(set, &mut random);
        let mut nonce: [u8; 12] = random.array();
        let mut streams = on_each_backend(|| subject.keystream(&nonce));
        // The last round changes nothing.
        for bit in [0, 1, 47, 48, 79, 80, 87, 88, 92, 94, 95, 96] {
            if let Some(byte) = nonce.get_mut(bit / 8) {
                *byte ^= 0x80 >> (bit % 8);
            }
            let len = 1 + random.below(subject.parameters.output_bits() / 4);
            let expected = subject.reference.keystream(&nonce, 0, len);
            for (backend, stream) in &mut streams {
                stream.restart(&nonce).unwrap();
                let context = format!("{} on {backend}, bit {bit}", subject.parameters);
                assert_same(
                    &read_in_pieces(stream, len, &mut random),
                    &expected,
                    context,
                );
            }
        }
    }
}

#[test]
fn a_keystream_ends_with_its_last_whole_byte() {
    let mut random = Random::new("ggm end");
    for set in [SMALL[0], SMALL[1], SMALL[2]] {
        let subject = Subject::new(set, &mut random);
        let first_block = (1 << 32) - 3;
        let expected = subject
            .reference
            .keystream(&[0xff; 12], first_block, 1 << 20);
        for (backend, mut stream) in on_each_backend(|| subject.keystream(&[0xff; 12])) {
            hazmat::seek_block(&mut stream, first_block).unwrap();
            let refused = read(&mut stream, expected.len() + 1);
            assert_eq!(refused, Err(Error::KeystreamExhausted));
            let found = read_in_pieces(&mut stream, expected.len(), &mut random);
            assert_same(
                &found,
                &expected,
                format!("{} on {backend}", subject.parameters),
            );
            assert_eq!(read(&mut stream, 1), Err(Error::KeystreamExhausted));
        }
    }
}

#[test]
fn invalid_parameters_are_refused_with_their_cause() {
    let refused = [
        ([0, 3, 16, 4, 16], "power of two"),
        ([192, 3, 16, 4, 16], "power of two"),
        ([256, 0, 16, 4, 16], "rank"),
        ([256, usize::MAX, 16, 4, 16], "rank"),
        ([256, 3, 0, 4, 16], "number of rows"),
        ([1, 1, 1 << 17, 4, 16], "number of rows"),
        ([256, 256, 512, 1, 2], "2^24"),
        ([256, 3, 16, 0, 16], "1 to 15 bits"),
        ([256, 3, 16, 16, 16], "1 to 15 bits"),
        ([256, 3, 16, 4, 0], "at least 2"),
        ([256, 3, 16, 4, 1], "at least 2"),
        ([256, 3, 18, 4, 6], "at least 2"),
        ([1, 800, 460, 1, 8], "must divide"),
        ([256, 4, 16, 4, 16], "enough bits"),
    ];
    for ([d, n, m, beta, omega], cause) in refused {
        let error = GgmParameters::new(d, n, m, beta, omega).unwrap_err();
        assert!(error.to_string().contains(cause), "{error} lacks {cause:?}");
    }
}

#[test]
fn every_offered_set_is_valid_and_displays_as_its_name() {
    let names = Algorithm::all().map(|algorithm| algorithm.name());
    let names: Vec<_> = names.filter(|name| name.starts_with("ggm-")).collect();
    assert_eq!(names.len(), 14);
    for name in names {
        let numbers = name
            .split('-')
            .skip(1)
            .map(|field| field[1..].parse().unwrap());
        let [d, n, m, beta, omega]: Set = numbers.collect::<Vec<_>>().try_into().unwrap();
        assert_eq!(
            GgmParameters::new(d, n, m, beta, omega)
                .unwrap()
                .to_string(),
            name
        );
    }
}

#[test]
fn keys_and_streams_fit_a_small_stack() {
    // A seed of its own makes each back end transform the matrix on this stack too.
    let subject = Subject::new(MLWR, &mut Random::new("ggm stack"));
    let work = move || {
        let bytes = on_each_backend(|| read(&mut subject.keystream(&[0; 12]), 7000).unwrap());
        assert!(bytes.iter().all(|(_, found)| *found == bytes[0].1));
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10);
    thread.spawn(work).unwrap().join().unwrap();
}
