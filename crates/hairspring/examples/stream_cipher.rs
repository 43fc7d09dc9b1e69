//! Keystreams, which encrypt but do not authenticate.

use hairspring::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use hairspring::{GgmMlwr, Keystream, SpringRs128};

fn main() -> Result<(), hairspring::Error> {
    let key = hairspring::generate_key()?;
    let nonce = *b"never reused";

    // The fastest. Setting a key up takes tens of microseconds, so keep it and restart it.
    let mut cipher = <SpringRs128>::new((&*key).into(), &nonce.into());
    let mut data = *b"attack at dawn";
    cipher.apply_keystream(&mut data);
    println!("spring-rs: {data:02x?}");
    cipher.restart(&nonce.into());
    cipher.apply_keystream(&mut data);
    assert_eq!(&data, b"attack at dawn");

    // Where blocks have a fixed size, any offset can be reached directly.
    let mut cipher = GgmMlwr::new((&*key).into(), &nonce.into());
    cipher.seek(1u64 << 40);
    let mut typed = [0; 16];
    cipher.write_keystream(&mut typed);
    println!("ggm-mlwr at 1 TiB: {typed:02x?}");

    // The same by name, where errors say what went wrong.
    let mut stream = Keystream::new("ggm-mlwr", &*key, &nonce)?;
    let mut named = [0; 16];
    stream.seek_to(1 << 40)?;
    stream.fill(&mut named)?;
    assert_eq!(named, typed);
    println!(
        "{}",
        stream.seek_to(1 << 60).expect_err("that is past the end")
    );
    Ok(())
}
