//! The header and the chunk stream, through each reader. The files are the reference's, damaged.
#![no_main]

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use arbitrary::Arbitrary;
use hairspring::file::{CHUNK_LEN, Decryptor, HEADER_LEN, Header, Key, Passphrase, Secret};
use hairspring_fuzz::edit::{self, Edit};
use hairspring_fuzz::{fault_is_planted, pick};
use hairspring_reference as reference;

const SEALED_LEN: usize = CHUNK_LEN + 16;
const KEY: [u8; 32] = [7; 32];
const PASSPHRASE: &str = "open sesame";

#[derive(Arbitrary, Debug)]
struct Input {
    original: u8,
    /// The input gives at most `2^this` bytes at a time.
    read_bits: u8,
    edits: Vec<Edit>,
    reader: Reader,
}

#[derive(Arbitrary, Debug)]
enum Reader {
    Stream,
    Copy { threads: u8, read_first: u8 },
    Salvage { threads: u8 },
    Seek(Vec<Step>),
}

#[derive(Arbitrary, Debug)]
enum Step {
    Read(u8),
    ToChunk(u8, i8),
    Start(u64),
    Current(i64),
    End(i32),
}

struct Original {
    plaintext: Vec<u8>,
    file: Vec<u8>,
    has_passphrase: bool,
}

/// Long files use the fastest scheme, and one that decrypts before it verifies.
static ORIGINALS: LazyLock<Vec<Original>> = LazyLock::new(|| {
    use reference::file::{Secret, encrypt_with_costs};

    let mut kinds = vec![("lae-rs", 40, true), ("lae3", CHUNK_LEN + 9, false)];
    kinds.extend([CHUNK_LEN, 2 * CHUNK_LEN, 2 * CHUNK_LEN + 1].map(|len| ("lae-rs", len, false)));
    for scheme in reference::names::AEADS {
        kinds.extend([0, 1500].map(|len| (scheme, len, false)));
    }
    let make = |(scheme, len, has_passphrase)| {
        let secret = if has_passphrase {
            Secret::Passphrase(PASSPHRASE)
        } else {
            Secret::Key(&KEY)
        };
        let plaintext = reference::expand("plaintext", &[], len);
        let file = encrypt_with_costs(scheme, secret, [8, 1, 1], &[b'\n'; 32], &plaintext);
        Original {
            plaintext,
            file,
            has_passphrase,
        }
    };
    kinds.into_iter().map(make).collect()
});

/// An input that gives little at a time, and is interrupted before each read.
struct Trickle<'a> {
    file: Cursor<&'a [u8]>,
    most: usize,
    interrupted: bool,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        if self.interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let len = buffer.len().min(self.most);
        self.file.read(&mut buffer[..len])
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn sealed_chunks(file: &[u8]) -> Vec<&[u8]> {
    file[HEADER_LEN..].chunks(SEALED_LEN).collect()
}

/// What a reader may release from a damaged file, worked out without any cryptography.
struct Model<'a> {
    plaintext: &'a [u8],
    whole: bool,
    /// For each of the original's chunks, whether it is still there, unchanged.
    intact: Vec<bool>,
    /// The same, and it is the last exactly if it was.
    verifies: Vec<bool>,
}

impl<'a> Model<'a> {
    fn new(original: &'a Original, file: &[u8]) -> Self {
        let (was, is) = (sealed_chunks(&original.file), sealed_chunks(file));
        let intact: Vec<_> = (0..was.len()).map(|i| is.get(i) == Some(&was[i])).collect();
        let verifies = |i: usize| intact[i] && (i + 1 == was.len()) == (i + 1 == is.len());
        Self {
            plaintext: &original.plaintext,
            whole: original.file == file,
            verifies: (0..was.len()).map(verifies).collect(),
            intact,
        }
    }

    /// `output` must be everything from `start` up to the first bad chunk, and no more.
    fn check_stream(&self, start: usize, output: &[u8], mut succeeded: bool) {
        // The planted fault takes a file that is cut between chunks for a whole one.
        succeeded |= fault_is_planted() && self.intact[0] && !self.verifies[0];
        assert_eq!(succeeded, self.whole, "the wrong verdict");
        let good = self
            .verifies
            .iter()
            .take_while(|&&verifies| verifies)
            .count();
        let end = self.plaintext.len().min(good * CHUNK_LEN);
        assert!(
            output == &self.plaintext[start..end],
            "the wrong bytes were released"
        );
    }

    fn check_salvage(&self, reader: Decryptor<Trickle<'_>>, threads: NonZeroUsize) {
        let (mut output, mut faults) = (Vec::new(), Vec::new());
        let written = reader.salvage(&mut output, threads, |damage| faults.push(damage));
        assert_eq!(written.unwrap(), output.len() as u64);
        assert_eq!(faults.is_empty(), self.whole, "the wrong verdict");
        assert!(
            faults
                .iter()
                .all(|damage| !damage.error.to_string().is_empty())
        );
        let mut saved = 0;
        for (i, chunk) in output.chunks(CHUNK_LEN).enumerate() {
            let range = (i * CHUNK_LEN) as u64..(i * CHUNK_LEN + chunk.len()) as u64;
            if self.intact.get(i) == Some(&true) {
                assert!(
                    self.plaintext.chunks(CHUNK_LEN).nth(i) == Some(chunk),
                    "a chunk was lost"
                );
                saved += 1;
            } else {
                assert!(
                    chunk == vec![0; chunk.len()],
                    "a damaged chunk was released"
                );
                assert!(
                    faults.iter().any(|damage| damage.zeroed == range),
                    "unreported zeros"
                );
            }
        }
        let intact = self.intact.iter().filter(|&&intact| intact).count();
        assert!(
            saved == intact || self.plaintext.is_empty(),
            "it stopped early"
        );
    }

    fn check_seeks(&self, mut reader: Decryptor<Trickle<'_>>, steps: &[Step]) {
        let (len, mut position) = (self.plaintext.len() as u64, 0u64);
        for step in steps.iter().take(8) {
            let (to, target) = match *step {
                Step::Read(most) => {
                    let mut buffer = vec![0; 1 + usize::from(most)];
                    // Only the last chunk can show that there is nothing more to read.
                    let chunk = (position / CHUNK_LEN as u64).min(self.verifies.len() as u64 - 1);
                    let Ok(count) = reader.read(&mut buffer) else {
                        assert!(!self.verifies[chunk as usize] || !self.whole && position >= len);
                        return stays_failed(reader);
                    };
                    let rest = &self.plaintext[position.min(len) as usize..];
                    assert!(self.verifies[chunk as usize], "an unverified read");
                    assert!(rest.starts_with(&buffer[..count]) && (count > 0 || rest.is_empty()));
                    position += count as u64;
                    continue;
                }
                Step::ToChunk(chunk, offset) => {
                    let start = u64::from(chunk % 4) * CHUNK_LEN as u64;
                    let to = start.saturating_add_signed(offset.into());
                    (SeekFrom::Start(to), Some(to))
                }
                Step::Start(to) => (SeekFrom::Start(to), Some(to)),
                Step::Current(by) => (SeekFrom::Current(by), position.checked_add_signed(by)),
                Step::End(by) => (SeekFrom::End(by.into()), len.checked_add_signed(by.into())),
            };
            let sought = reader.seek(to).ok();
            if matches!(to, SeekFrom::End(_)) && self.verifies.last() == Some(&false) {
                assert_eq!(sought, None, "an unverified length");
                return stays_failed(reader);
            }
            assert_eq!(sought, target);
            position = target.unwrap_or(position);
        }
    }
}

fn stays_failed(mut reader: Decryptor<Trickle<'_>>) {
    assert!(
        reader.rewind().is_err() && reader.read(&mut [0]).is_err(),
        "an error was forgotten"
    );
}

/// A reader, if the header is the original's. Any other must be refused.
fn unlock<'a>(original: &Original, mut input: Trickle<'a>) -> Option<Decryptor<Trickle<'a>>> {
    let file = *input.file.get_ref();
    let unchanged = file.starts_with(&original.file[..HEADER_LEN]);
    let (key, passphrase) = (Key::from_bytes(&KEY), Passphrase::new(PASSPHRASE).unwrap());
    let header = Header::read(&mut input);
    if let Ok(header) = &header {
        let len = header.plaintext_len(file.len() as u64);
        assert!(file != original.file || len == Some(original.plaintext.len() as u64));
    }
    let cost = header.as_ref().ok().and_then(Header::argon2_cost);
    assert!(cost.is_none_or(|c| c.memory_kib <= 1 << 21 && c.passes <= 16 && c.lanes <= 16));
    // A key is refused before any of a dear header's work is done.
    let secret = match original.has_passphrase && cost.is_none_or(|cost| cost.memory_kib <= 128) {
        true => Secret::from(&passphrase),
        false => Secret::from(&key),
    };
    let reader = header.and_then(|header| Decryptor::with_header(header, input, secret));
    assert_eq!(reader.is_ok(), unchanged, "the wrong verdict on a header");
    reader.map_err(|error| error.to_string()).ok()
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let original = pick(&ORIGINALS, input.original);
    let starts = [0, 1, 2].map(|chunk| HEADER_LEN + chunk * SEALED_LEN);
    let file = edit::apply(&original.file, &[&[0][..], &starts].concat(), &input.edits);
    let trickle = Trickle {
        file: Cursor::new(&file),
        most: (1 << (input.read_bits % 20)).max(file.len() / 100),
        interrupted: false,
    };
    let Some(mut reader) = unlock(original, trickle) else {
        return;
    };
    let (model, mut output) = (Model::new(original, &file), Vec::new());
    let some = |threads: u8| NonZeroUsize::MIN.saturating_add(usize::from(threads % 3));
    match input.reader {
        Reader::Stream => {
            let ended = reader.read_to_end(&mut output);
            model.check_stream(0, &output, ended.is_ok());
        }
        Reader::Copy {
            threads,
            read_first,
        } => {
            let start = match read_first {
                0 => 0,
                len => reader.read(&mut vec![0; len.into()]).unwrap_or(0),
            };
            let copied = reader.copy_to(&mut output, some(threads));
            model.check_stream(start, &output, copied.is_ok());
        }
        Reader::Salvage { threads } => model.check_salvage(reader, some(threads)),
        Reader::Seek(steps) => model.check_seeks(reader, &steps),
    }
});
