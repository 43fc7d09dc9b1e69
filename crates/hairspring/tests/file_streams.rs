//! The encryptor and the decryptor: sizes, threads, damage, failures and seeking.
#![cfg(feature = "std")]

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;

use hairspring::file::{
    CHUNK_LEN, Damage, Decryptor, Encryptor, Error, HEADER_LEN, Header, Key, Scheme, hazmat,
};
use hairspring_reference::vectors::pattern;

const SEALED_LEN: usize = CHUNK_LEN + 16;
const CHUNK: u64 = CHUNK_LEN as u64;

fn key() -> Key {
    Key::from_bytes(&[7; 32])
}

fn threads(count: usize) -> NonZeroUsize {
    NonZeroUsize::new(count).unwrap()
}

fn encryptor<W: Write>(output: W, scheme: Scheme) -> Encryptor<W> {
    hazmat::encryptor_with_salt(output, &key(), scheme, &[0x99; 32]).unwrap()
}

fn encrypt(plaintext: &[u8]) -> Vec<u8> {
    encryptor(Vec::new(), Scheme::Lae2)
        .finish_from(plaintext, threads(1))
        .unwrap()
}

fn decryptor<R: Read>(file: R) -> Decryptor<R> {
    Decryptor::new(file, &key()).unwrap()
}

fn decrypt(file: impl Read) -> Result<Vec<u8>, Error> {
    let mut plaintext = Vec::new();
    Decryptor::new(file, &key())?.read_to_end(&mut plaintext)?;
    Ok(plaintext)
}

fn salvage(file: &[u8]) -> (Vec<u8>, Vec<Damage>) {
    let (mut plaintext, mut found) = (Vec::new(), Vec::new());
    let len = decryptor(file).salvage(&mut plaintext, threads(3), |damage| found.push(damage));
    assert_eq!(len.unwrap(), plaintext.len() as u64);
    (plaintext, found)
}

fn chunk_at(index: usize) -> usize {
    HEADER_LEN + index * SEALED_LEN
}

/// Passes a few bytes a call, is often interrupted, and fails once after `budget` bytes.
struct Flaky<T> {
    inner: T,
    calls: usize,
    budget: usize,
}

impl<T> Flaky<T> {
    fn new(inner: T, budget: usize) -> Self {
        Self {
            inner,
            calls: 0,
            budget,
        }
    }

    fn allow(&mut self, wanted: usize) -> io::Result<usize> {
        self.calls += 1;
        if self.calls.is_multiple_of(3) {
            return Err(ErrorKind::Interrupted.into());
        }
        if self.budget == 0 {
            self.budget = usize::MAX;
            return Err(ErrorKind::StorageFull.into());
        }
        let count = wanted.min(self.calls % 61 + 1).min(self.budget);
        self.budget -= count;
        Ok(count)
    }
}

impl<T: Read> Read for Flaky<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.allow(buffer.len())?;
        self.inner.read(&mut buffer[..count])
    }
}

impl<T: Write> Write for Flaky<T> {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let count = self.allow(data.len())?;
        self.inner.write(&data[..count])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_on_how_the_data_arrives() {
    for len in [
        0,
        1,
        CHUNK_LEN - 1,
        CHUNK_LEN,
        CHUNK_LEN + 1,
        2 * CHUNK_LEN,
        13 * CHUNK_LEN + 5,
    ] {
        let plaintext = pattern(len);
        let file = encrypt(&plaintext);
        assert_eq!(
            Header::read(&file[..])
                .unwrap()
                .plaintext_len(file.len() as u64),
            Some(len as u64)
        );
        assert!(decrypt(Flaky::new(&file[..], usize::MAX)).unwrap() == plaintext);

        for (written, count) in [
            (0, 2),
            (len / 2, 3),
            (len.min(CHUNK_LEN), 8),
            (len, usize::MAX),
        ] {
            let mut encryptor = encryptor(Flaky::new(Vec::new(), usize::MAX), Scheme::Lae2);
            for piece in plaintext[..written].chunks(100_003) {
                encryptor.write_all(piece).unwrap();
                assert_eq!(encryptor.write(&[]).unwrap(), 0);
                encryptor.flush().unwrap();
            }
            let rest = Flaky::new(&plaintext[written..], usize::MAX);
            assert!(encryptor.finish_from(rest, threads(count)).unwrap().inner == file);

            let (mut decryptor, mut output) = (decryptor(&file[..]), vec![0; written]);
            decryptor.read_exact(&mut output).unwrap();
            assert_eq!(
                decryptor.copy_to(&mut output, threads(count)).unwrap(),
                (len - written) as u64
            );
            assert!(output == plaintext);
        }
    }
}

#[test]
fn every_file_has_its_own_salt() {
    let file = || {
        Encryptor::new(Vec::new(), &key(), Scheme::Lae2)
            .unwrap()
            .finish()
            .unwrap()
    };
    assert_ne!(file()[25..57], file()[25..57]);
}

#[test]
fn every_changed_bit_and_every_cut_of_a_small_file_is_refused() {
    let file = encrypt(b"text");
    for bit in 0..8 * file.len() {
        let mut changed = file.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        let error = decrypt(&changed[..]).unwrap_err();
        let fits = match bit / 8 {
            0..10 => matches!(error, Error::NotHairspring),
            10 => matches!(error, Error::UnknownField { .. }),
            11 => matches!(
                error,
                Error::UnknownField { .. } | Error::WrongSecret { .. }
            ),
            12..25 => matches!(error, Error::UnknownField { .. } | Error::InvalidCost),
            25..HEADER_LEN => matches!(error, Error::WrongSecret { .. }),
            _ => matches!(error, Error::DamagedChunk { index: 0, .. }),
        };
        assert!(fits, "bit {bit}: {error}");
    }
    for len in 1..file.len() {
        match decrypt(&file[..len]).unwrap_err() {
            Error::Truncated { len: found, .. } => {
                assert!(found == len as u64 && len < HEADER_LEN + 16)
            }
            Error::DamagedChunk { index: 0, .. } => assert!(len >= HEADER_LEN + 16),
            other => panic!("{len} bytes: {other}"),
        }
    }
}

#[test]
fn a_file_that_ends_in_the_wrong_place_is_refused_but_loses_nothing_to_salvage() {
    let plaintext = pattern(2 * CHUNK_LEN);
    for scheme in Scheme::all() {
        let mut file = encryptor(Vec::new(), scheme)
            .finish_from(&plaintext[..], threads(1))
            .unwrap();
        let (rescued, found) = salvage(&file[..chunk_at(1)]);
        assert!(rescued == plaintext[..CHUNK_LEN], "{scheme}");
        assert!(matches!(
            found[..],
            [Damage {
                error: Error::Truncated { .. },
                ..
            }]
        ));

        file.resize(chunk_at(5), 0);
        let (rescued, found) = salvage(&file);
        assert!(rescued == plaintext, "{scheme}");
        assert!(matches!(
            found[..],
            [Damage {
                error: Error::TrailingData { index: 1, .. },
                ..
            }]
        ));
        assert!(found[0].zeroed.is_empty());
    }
}

#[test]
fn an_empty_last_chunk_is_refused_even_with_a_good_tag() {
    let mut file = encrypt(&pattern(CHUNK_LEN + 1))[..chunk_at(1)].to_vec();
    let derived =
        hairspring_reference::expand("file", &[key().as_bytes(), &file[..57]].concat(), 32);
    let cipher = hairspring::AnyAead::new("lae2", &derived).unwrap();
    let nonce = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1];
    let with = |last: &[u8]| [&file[..], &cipher.seal(&nonce, &[], last).unwrap()].concat();
    assert_eq!(decrypt(&with(b"x")[..]).unwrap().len(), CHUNK_LEN + 1);
    file = with(b"");
    assert!(matches!(
        decrypt(&file[..]),
        Err(Error::DamagedChunk { index: 1, .. })
    ));
    assert_eq!(
        Header::read(&file[..])
            .unwrap()
            .plaintext_len(file.len() as u64),
        None
    );
}

#[test]
fn only_what_precedes_the_damage_is_released_and_salvage_zeroes_only_the_damage() {
    let mut plaintext = pattern(5 * CHUNK_LEN + 9);
    let mut file = encrypt(&plaintext);
    for index in [2, 5] {
        file[chunk_at(index) + 3] ^= 1;
    }
    for count in [1, 4] {
        let mut output = Vec::new();
        let error = decryptor(&file[..])
            .copy_to(&mut output, threads(count))
            .unwrap_err();
        assert!(matches!(error, Error::DamagedChunk { index: 2, .. }));
        assert!(output == plaintext[..2 * CHUNK_LEN]);
    }
    let (rescued, found) = salvage(&file);
    let gaps: Vec<_> = found.into_iter().map(|damage| damage.zeroed).collect();
    assert_eq!(gaps, [2 * CHUNK..3 * CHUNK, 5 * CHUNK..5 * CHUNK + 9]);
    for gap in gaps {
        plaintext[gap.start as usize..gap.end as usize].fill(0);
    }
    assert!(rescued == plaintext);
}

#[test]
fn a_failed_decryptor_keeps_failing() {
    let mut file = encrypt(&pattern(3 * CHUNK_LEN));
    let mut flaky = decryptor(Flaky::new(&file[..], 1000));
    for _ in 0..3 {
        assert_eq!(
            flaky.read(&mut [0; 9]).unwrap_err().kind(),
            ErrorKind::StorageFull
        );
    }

    file[chunk_at(0)] ^= 1;
    let (mut damaged, mut buffer) = (decryptor(Cursor::new(file)), [0; 9]);
    let results = [
        damaged.read(&mut buffer).map(drop),
        damaged.read(&mut buffer).map(drop),
        damaged.seek(SeekFrom::Start(CHUNK)).map(drop),
        damaged.read(&mut buffer).map(drop),
        damaged
            .copy_to(io::sink(), threads(1))
            .map(drop)
            .map_err(io::Error::from),
    ];
    for error in results.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::InvalidData);
        assert!(matches!(error.into(), Error::DamagedChunk { index: 0, .. }));
    }
    assert_eq!(buffer, [0; 9]);
}

#[test]
fn a_failed_or_unfinished_encryptor_never_yields_a_file() {
    let plaintext = pattern(2 * CHUNK_LEN + 1);
    for len in [0, 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN] {
        let mut file = Vec::new();
        let mut dropped = encryptor(&mut file, Scheme::Lae2);
        dropped
            .write_all(&plaintext[..len])
            .and_then(|()| dropped.flush())
            .unwrap();
        drop(dropped);
        assert!(matches!(decrypt(&file[..]), Err(Error::Truncated { .. })));
    }

    let mut failed = encryptor(Flaky::new(Vec::new(), 1000), Scheme::Lae2);
    let results = [
        failed.write_all(&plaintext),
        failed.write_all(b"more"),
        failed.flush(),
        failed.finish().map(drop).map_err(io::Error::from),
    ];
    assert!(
        results
            .into_iter()
            .all(|result| result.unwrap_err().kind() == ErrorKind::StorageFull)
    );

    for count in [1, 4] {
        let (mut file, input) = (Vec::new(), Flaky::new(&plaintext[..], CHUNK_LEN + 5));
        let result = encryptor(&mut file, Scheme::Lae2).finish_from(input, threads(count));
        assert!(matches!(result, Err(Error::Io(_))));
        assert!(matches!(decrypt(&file[..]), Err(Error::Truncated { .. })));

        let full = encryptor(Flaky::new(Vec::new(), 3 * CHUNK_LEN), Scheme::Lae2);
        assert!(matches!(
            full.finish_from(io::repeat(0), threads(count)),
            Err(Error::Io(_))
        ));
    }
}

#[test]
#[should_panic = "panicked"]
fn a_panic_in_one_thread_does_not_leave_the_others_waiting() {
    let mut file = encrypt(&pattern(20 * CHUNK_LEN));
    file[chunk_at(3)] ^= 1;
    let _ = decryptor(&file[..]).salvage(io::sink(), threads(4), |_| panic!("the report panicked"));
}

#[test]
fn seeking_agrees_with_a_cursor_over_the_plaintext() {
    for len in [0, 10, 2 * CHUNK_LEN, 3 * CHUNK_LEN + 7] {
        let mut model = Cursor::new(pattern(len));
        let mut input = Cursor::new([b"a prefix", &encrypt(model.get_ref())[..]].concat());
        input.set_position(8);
        let mut decryptor = decryptor(input);
        let mut seed = len as u64;
        let mut pick = |choices: u64| {
            seed = seed
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            ((seed >> 33) % choices) as i64
        };
        for _ in 0..120 {
            let step = (pick(9) - 4) * CHUNK as i64 + pick(19) - 9;
            let to = match pick(3) {
                0 => SeekFrom::Start(step as u64),
                1 => SeekFrom::Current(step),
                _ => SeekFrom::End(step),
            };
            assert_eq!(decryptor.seek(to).ok(), model.seek(to).ok(), "{to:?}");
            let (wanted, mut found, mut expected) = (pick(20) as u64, Vec::new(), Vec::new());
            (&mut decryptor)
                .take(wanted)
                .read_to_end(&mut found)
                .unwrap();
            (&mut model)
                .take(wanted)
                .read_to_end(&mut expected)
                .unwrap();
            assert_eq!(found, expected, "{to:?}");
        }
        let (start, mut rest) = (len / 2, Vec::new());
        decryptor.seek(SeekFrom::Start(start as u64)).unwrap();
        decryptor.copy_to(&mut rest, threads(2)).unwrap();
        assert!(rest == model.get_ref()[start..]);
    }
}

#[test]
fn random_access_verifies_only_what_it_needs_and_trusts_only_the_last_chunk_for_the_length() {
    let plaintext = pattern(3 * CHUNK_LEN + 7);
    let mut file = encrypt(&plaintext);
    for index in [0, 2] {
        file[chunk_at(index)] ^= 1;
    }
    let (mut reader, mut middle) = (decryptor(Cursor::new(&file)), vec![0; CHUNK_LEN]);
    assert_eq!(
        reader.seek(SeekFrom::End(0)).unwrap(),
        plaintext.len() as u64
    );
    reader.seek(SeekFrom::Start(CHUNK)).unwrap();
    reader.read_exact(&mut middle).unwrap();
    assert!(middle == plaintext[CHUNK_LEN..2 * CHUNK_LEN]);
    assert!(reader.read(&mut middle).is_err());

    for len in [chunk_at(0), chunk_at(2), chunk_at(2) + 5, file.len() - 1] {
        assert!(
            decryptor(Cursor::new(&file[..len]))
                .seek(SeekFrom::End(0))
                .is_err()
        );
        let mut past_the_cut = decryptor(Cursor::new(&file[..len]));
        past_the_cut.seek(SeekFrom::Start(9 * CHUNK)).unwrap();
        assert!(past_the_cut.read(&mut middle).is_err());
    }
}
