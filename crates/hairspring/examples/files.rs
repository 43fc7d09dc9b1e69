//! Encrypts a file, reads a little from its middle, and shows what damage looks like.
//!
//!     cargo run --example files

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::thread;

use hairspring::file::{Decryptor, Encryptor, Error, Key, Passphrase, Scheme};

fn main() -> Result<(), Error> {
    // A key file holds one line. `Key::read` takes a `File` just as well.
    let key_file = Key::generate()?.to_line();
    let key = Key::read(key_file.as_bytes())?;

    let mut encryptor = Encryptor::new(Vec::new(), &key, Scheme::default())?;
    for record in 0..100_000 {
        writeln!(encryptor, "record {record:08}")?;
    }
    // Without this call the file would never decrypt.
    let mut file = encryptor.finish()?;

    // Random access verifies only the chunks that it touches.
    let mut decryptor = Decryptor::new(Cursor::new(&file), &key)?;
    println!("{} bytes of plaintext", decryptor.seek(SeekFrom::End(0))?);
    let mut record = String::new();
    decryptor.seek(SeekFrom::Start(16 * 54_321))?;
    decryptor.take(16).read_to_string(&mut record)?;
    assert_eq!(record, "record 00054321\n");

    // One bad bit stops a reader, and costs a salvage one chunk.
    file[600_000] ^= 1;
    let failure = io::copy(&mut Decryptor::new(&file[..], &key)?, &mut io::sink()).unwrap_err();
    assert!(matches!(
        Error::from(failure),
        Error::DamagedChunk { index: 2, .. }
    ));
    let threads = thread::available_parallelism()?;
    Decryptor::new(&file[..], &key)?.salvage(io::sink(), threads, |damage| {
        println!("{}; lost bytes {:?}", damage.error, damage.zeroed);
    })?;

    // A passphrase works wherever a key does, and whole streams can use every core.
    let passphrase = Passphrase::new("correct horse battery staple")?;
    let file = Encryptor::new(Vec::new(), &passphrase, Scheme::Lae2)?
        .finish_from(&b"the only copy"[..], threads)?;
    let mut plaintext = Vec::new();
    Decryptor::new(&file[..], &passphrase)?.copy_to(&mut plaintext, threads)?;
    assert_eq!(plaintext, b"the only copy");
    Ok(())
}
