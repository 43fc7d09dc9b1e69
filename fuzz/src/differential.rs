//! Calls that every back end must answer as the reference does.

use arbitrary::Arbitrary;
use hairspring::{Algorithm, Backend, Error, Keystream, NONCE_LEN, Prf, TAG_LEN, hazmat};
use hairspring_reference as reference;

use crate::{Pattern, fault_is_planted};

/// `make`'s result on each back end that this processor has.
pub fn on_each_backend<T>(make: impl Fn() -> T) -> Vec<(Backend, T)> {
    let on = |backend: Backend| {
        backend.select().unwrap();
        (backend, make())
    };
    Backend::available().map(on).collect()
}

/// The planted fault is a wrong last bit, in the fastest back end and at one length in 16.
#[track_caller]
fn compare(backend: Backend, mut found: Vec<u8>, expected: &[u8]) {
    if fault_is_planted() && found.len() % 16 == 13 && Some(backend) == Backend::available().last()
    {
        *found.last_mut().unwrap() ^= 1;
    }
    assert!(found == expected, "{backend} differs from the reference");
}

/// A block just beside a carry, or beside the keystream's end.
#[derive(Arbitrary, Debug)]
struct Block {
    bit: u8,
    offset: i8,
    flipped: Option<u64>,
}

impl Block {
    fn number(&self, counter_bits: u32) -> u64 {
        let power = 1u64.unbounded_shl(u32::from(self.bit) % (counter_bits + 1));
        let block = power.wrapping_add_signed(self.offset.into()) ^ self.flipped.unwrap_or(0);
        block & u64::MAX >> (64 - counter_bits)
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Read {
    Fill,
    Apply,
    FillUpTo,
}

/// A jump, and then some reads.
#[derive(Arbitrary, Debug)]
pub struct Passage {
    restart: Option<[u8; NONCE_LEN]>,
    block: Block,
    /// If present, the jump is to this byte of the eight blocks around `block`.
    byte: Option<u8>,
    reads: Vec<(Read, u16)>,
}

/// `make` gives the keystream for a nonce, and `oracle` its bytes for a nonce, block and length.
/// No passage reads more than `budget` bytes.
pub fn keystream(
    algorithm: Algorithm,
    make: impl Fn(&[u8]) -> Keystream,
    oracle: impl Fn(&[u8], u64, usize) -> Vec<u8>,
    passages: &[Passage],
    budget: usize,
) {
    let mut nonce = &[0; NONCE_LEN][..algorithm.nonce_len()];
    let mut streams = on_each_backend(|| make(nonce));
    for passage in passages.iter().take(3) {
        if let Some(fresh) = &passage.restart {
            nonce = &fresh[..nonce.len()];
        }
        let block = passage.block.number(if nonce.is_empty() { 64 } else { 32 });
        let seek = passage.byte.zip(algorithm.output_bits());
        let (first, skip) = seek.map_or((block, 0), |(byte, bits)| {
            (block & !7, usize::from(byte) % bits)
        });
        let mut total = 0;
        let mut within_budget = |&(read, len): &(Read, u16)| {
            let len = usize::from(len) % (budget - total + 1);
            total += len;
            (read, len)
        };
        let reads: Vec<_> = passage
            .reads
            .iter()
            .take(8)
            .map(&mut within_budget)
            .collect();
        let expected = oracle(nonce, first, skip + total);

        for (backend, stream) in &mut streams {
            if passage.restart.is_some() {
                stream.restart(nonce).unwrap();
            }
            match seek {
                Some((_, bits)) => {
                    stream.seek_to(u128::from(first / 8) * bits as u128 + skip as u128)
                }
                None => hazmat::seek_block(stream, first),
            }
            .unwrap();
            let mut rest = &expected[skip..];
            for &(read, len) in &reads {
                let found = read_once(stream, read, len, rest.len());
                let expected = rest.split_off(..found.len()).unwrap();
                compare(*backend, found, expected);
            }
        }
    }
}

/// The keystream that a read gives, where at least `left` bytes remain, or exactly that if fewer
/// than `len`.
fn read_once(stream: &mut Keystream, read: Read, len: usize, left: usize) -> Vec<u8> {
    let (mut buffer, start) = (vec![0; len], stream.position());
    let given = match read {
        Read::Fill => stream.fill(&mut buffer).map(|()| len),
        Read::Apply => stream.apply(&mut buffer).map(|()| len),
        Read::FillUpTo => Ok(stream.fill_up_to(&mut buffer)),
    };
    match given {
        Ok(given) => {
            assert_eq!(given, len.min(left), "a read of the wrong length");
            buffer.truncate(given);
        }
        Err(error) => {
            assert!(
                error == Error::KeystreamExhausted && len > left,
                "a needless error"
            );
            assert!(buffer == vec![0; len], "a failed read changed its buffer");
            buffer.clear();
        }
    }
    assert_eq!(stream.position(), start + buffer.len() as u128);
    buffer
}

/// Evaluates `inputs` together, and the first alone in both ways.
pub fn prf(make: impl Fn() -> Prf, oracle: impl Fn(&[u8]) -> Vec<u8>, inputs: &[u8]) {
    let prfs = on_each_backend(make);
    let (input_len, output_len) = (prfs[0].1.input_len(), prfs[0].1.output_len());
    let expected: Vec<_> = inputs.chunks(input_len).map(oracle).collect();
    for (backend, prf) in prfs {
        let mut outputs = vec![0xaa; expected.len() * output_len];
        prf.evaluate_many(inputs, &mut outputs).unwrap();
        compare(backend, outputs, &expected.concat());
        for evaluate in [Prf::evaluate, Prf::evaluate_secret] {
            let mut output = vec![0xaa; output_len];
            evaluate(&prf, &inputs[..input_len], &mut output).unwrap();
            compare(backend, output, &expected[0]);
        }
    }
}

#[derive(Arbitrary, Debug)]
pub struct Message {
    pub nonce: [u8; NONCE_LEN],
    associated_len: u16,
    len: u16,
    spoiled_bit: u32,
    text: Pattern,
}

/// Seals, opens and refuses each of a few messages, of under `longest` bytes, with one cipher.
pub fn aead(algorithm: Algorithm, key: &[u8], tag_len: u8, messages: &[Message], longest: usize) {
    let (name, shortest) = (algorithm.name(), algorithm.min_tag_len().unwrap());
    let tag_len = shortest + usize::from(tag_len) % (TAG_LEN + 1 - shortest);
    let ciphers = on_each_backend(|| hazmat::aead(name, key, tag_len).unwrap());
    for message in messages.iter().take(2) {
        let (nonce, len) = (&message.nonce, usize::from(message.len) % longest);
        let text = message
            .text
            .bytes(len + usize::from(message.associated_len) % 1200);
        let (plaintext, associated) = text.split_at(len);
        let mut sealed = reference::seal(name, key, nonce, associated, plaintext);
        sealed.truncate(len + tag_len);
        let (mut spoiled, bit) = (
            sealed.clone(),
            message.spoiled_bit as usize % (8 * sealed.len()),
        );
        spoiled[bit / 8] ^= 1 << (bit % 8);
        // A contrived key may accept a forgery, and then so must every back end.
        let forged = reference::open(name, key, nonce, associated, &spoiled, tag_len);
        for (backend, cipher) in &ciphers {
            compare(
                *backend,
                cipher.seal(nonce, associated, plaintext).unwrap(),
                &sealed,
            );
            compare(
                *backend,
                cipher.open(nonce, associated, &sealed).unwrap(),
                plaintext,
            );
            assert!(
                cipher.open(nonce, associated, &spoiled).ok() == forged,
                "{backend}'s verdict"
            );
        }
    }
}
