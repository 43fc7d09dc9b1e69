//! Where a SPRING keystream ends: an error, never a wrap, that leaves buffer and position alone.

use hairspring::{Error, Keystream, hazmat};
use hairspring_reference::{self as reference, names::spring_keystreams};

use crate::steps::some_unit_like;
use crate::support::{Random, Shape, assert_same, keystreams, on_each_backend, read};

/// Why a keystream ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Counter,
    /// This comes without warning, so `fill` may have written to its buffer, and wipes it instead.
    EmptyBlocks,
}

#[track_caller]
fn assert_refuses(stream: &mut Keystream, len: usize, end: End, label: &str) {
    let (position, untouched) = (stream.position(), vec![0xa5; len]);
    let mut buffer = untouched.clone();
    assert_eq!(
        stream.apply(&mut buffer),
        Err(Error::KeystreamExhausted),
        "{label}"
    );
    assert_same(&buffer, &untouched, format_args!("{label}, after apply"));
    assert_eq!(stream.position(), position, "{label}");

    assert_eq!(
        stream.fill(&mut buffer),
        Err(Error::KeystreamExhausted),
        "{label}"
    );
    let wiped = end == End::EmptyBlocks && buffer == vec![0; len];
    if !wiped {
        assert_same(&buffer, &untouched, format_args!("{label}, after fill"));
    }
    assert_eq!(stream.position(), position, "{label}");
}

/// Checks that from `first_block` on the stream is `rest`, and nothing more.
fn assert_ends_after(stream: &mut Keystream, first_block: u64, rest: &[u8], end: End, label: &str) {
    for split in [0, rest.len() / 3, rest.len().saturating_sub(1)] {
        hazmat::seek_block(stream, first_block).unwrap();
        assert_same(&read(stream, split).unwrap(), &rest[..split], label);
        assert_refuses(stream, rest.len() - split + 1, end, label);
        assert_refuses(stream, rest.len() + 10_000, end, label);
        assert_same(
            &read(stream, rest.len() - split).unwrap(),
            &rest[split..],
            label,
        );
        assert_refuses(stream, 1, end, label);
        assert_eq!(stream.fill(&mut []), Ok(()), "{label}");
    }
    hazmat::seek_block(stream, first_block).unwrap();
    let mut buffer = vec![0; rest.len() + 100];
    let len = stream.fill_up_to(&mut buffer);
    assert_same(&buffer[..len], rest, label);
    assert_eq!(stream.fill_up_to(&mut buffer), 0, "{label}");
}

#[test]
fn the_counter_ends() {
    for name in &spring_keystreams() {
        let (shape, mut random) = (Shape::of(name), Random::new(name));
        let (key, nonce) = (random.expanded_key(name), random.bytes(shape.nonce_len));
        let mut streams = keystreams(name, &key, &nonce);
        for blocks in [1, 2, 3, 8, 17, 32, 65] {
            let first_block = shape.last_block - (blocks - 1);
            let rest = reference::keystream(name, &key, &nonce, first_block, usize::MAX);
            for (backend, stream) in &mut streams {
                let label = format!("{name}, {backend}, the last {blocks} blocks");
                assert_ends_after(stream, first_block, &rest, End::Counter, &label);
            }
        }
        let start = reference::keystream(name, &key, &nonce, 0, 40);
        for (backend, stream) in &mut streams {
            stream.restart(&nonce).unwrap();
            assert_same(
                &read(stream, 40).unwrap(),
                &start,
                format_args!("{name}, {backend}"),
            );
        }
    }
}

#[test]
fn seeks_past_the_end_are_refused() {
    for name in &spring_keystreams() {
        let shape = Shape::of(name);
        let (key, nonce) = (
            Random::new(name).expanded_key(name),
            vec![7; shape.nonce_len],
        );
        let start = reference::keystream(name, &key, &nonce, 0, 40);
        let end = (u128::from(shape.last_block) + 1) / 8 * shape.block_bits as u128;
        for (backend, mut stream) in keystreams(name, &key, &nonce) {
            let label = format!("{name}, {backend}");
            read(&mut stream, 3).unwrap();
            if shape.nonce_len > 0 {
                for block in [(1 << 32) + 1, u64::MAX] {
                    let refused = hazmat::seek_block(&mut stream, block);
                    assert_eq!(refused, Err(Error::KeystreamExhausted), "{label}");
                }
            }
            if shape.seekable {
                for byte in [end + 1, 1 << 125, u128::MAX] {
                    assert_eq!(
                        stream.seek_to(byte),
                        Err(Error::KeystreamExhausted),
                        "{label}"
                    );
                }
            }
            assert_same(&read(&mut stream, 37).unwrap(), &start[3..], &label);
            if shape.seekable {
                stream.seek_to(end).unwrap();
                assert_eq!(stream.position(), end, "{label}");
                assert_refuses(&mut stream, 1, End::Counter, &label);
            }
        }
    }
}

/// An RS key whose blocks are all empty, except those in which the Gray code has `bit` set.
fn contrived_key(name: &str, bit: Option<usize>) -> Vec<u8> {
    let mut key = some_unit_like(|_| 256).to_vec();
    key.resize(reference::expanded_key_len(name), 0);
    if let Some(bit) = bit {
        key[128 * (1 + bit)..][..128].copy_from_slice(&Random::new(name).bytes(128));
    }
    key
}

const CONTRIVED: [&str; 3] = [
    "spring-rs-128-p16-d16",
    "spring-rs-64-p8-d1",
    "spring-rs-64-p2-d8",
];

#[test]
fn sixty_four_empty_blocks_end_the_stream() {
    for name in CONTRIVED {
        let nonce = vec![0; Shape::of(name).nonce_len];
        // Bit 5 is clear in blocks 0..32 and 96..160; bit 6 in blocks 0..64 and 192..320.
        let starts = [
            (None, 0, true),
            (Some(6), 0, true),
            (Some(6), 1, false),
            (Some(5), 0, false),
        ];
        for (bit, first_block, is_empty) in starts {
            let key = contrived_key(name, bit);
            let rest = reference::keystream(name, &key, &nonce, first_block, usize::MAX);
            assert_eq!(rest.is_empty(), is_empty);
            for (backend, mut stream) in keystreams(name, &key, &nonce) {
                let label = format!("{name}, {backend}, bit {bit:?}, from block {first_block}");
                assert_ends_after(&mut stream, first_block, &rest, End::EmptyBlocks, &label);
            }
        }
    }
}

#[test]
fn fewer_empty_blocks_are_skipped() {
    for name in CONTRIVED {
        let shape = Shape::of(name);
        let nonce = vec![0; shape.nonce_len];
        for bit in [0, 2, 4] {
            let key = contrived_key(name, Some(bit));
            let expected = reference::keystream(name, &key, &nonce, 0, shape.bytes(200));
            assert_eq!(expected.len(), shape.bytes(200));
            for (backend, mut stream) in keystreams(name, &key, &nonce) {
                let found = read(&mut stream, expected.len()).unwrap();
                assert_same(
                    &found,
                    &expected,
                    format_args!("{name}, {backend}, bit {bit}"),
                );
            }
        }
    }
}

#[test]
fn lae_rs_refuses_a_message_that_outruns_its_keystream() {
    for bit in [None, Some(5)] {
        let key = contrived_key("lae-rs", bit);
        for (backend, aead) in on_each_backend(|| hazmat::aead("lae-rs", &key, 16).unwrap()) {
            let mut buffer = [0xa5; 5000];
            let sealed = aead.seal_detached(&[0; 12], &[], (&mut buffer[..]).into(), &mut [0; 16]);
            assert_eq!(sealed, Err(Error::KeystreamExhausted), "{backend}");
            assert_same(
                &buffer,
                &[0xa5; 5000],
                format_args!("{backend}, bit {bit:?}"),
            );
            assert!(aead.open(&[0; 12], &[], &buffer).is_err(), "{backend}");
        }
    }
}
