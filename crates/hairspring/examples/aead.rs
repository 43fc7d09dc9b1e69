//! Authenticated encryption, through the RustCrypto traits and by name.

use hairspring::aead::consts::U12;
use hairspring::aead::{Aead, AeadInOut, KeyInit, Payload};
use hairspring::{AnyAead, Error, Lae2, LaeMlwr};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = hairspring::generate_key()?;
    // A nonce must never repeat under one key. A counter is the safest.
    let nonce = |counter: u64| {
        let mut nonce = [0; 12];
        nonce[4..].copy_from_slice(&counter.to_be_bytes());
        nonce
    };

    let cipher = LaeMlwr::new((&*key).into());
    let payload = Payload {
        msg: b"attack at dawn",
        aad: b"sent in the clear, but authenticated",
    };
    let aad = payload.aad;
    let sealed = cipher.encrypt(&nonce(0).into(), payload)?;
    let opened = cipher.decrypt(&nonce(0).into(), Payload { msg: &sealed, aad })?;
    assert_eq!(opened, b"attack at dawn");
    println!("lae-mlwr: {} bytes became {}", opened.len(), sealed.len());

    // In place, with a tag shortened to 12 bytes.
    let cipher = Lae2::<U12>::new((&*key).into());
    let mut packet = *b"a short packet";
    let tag = cipher.encrypt_inout_detached(&nonce(1).into(), b"", packet.as_mut_slice().into())?;
    println!("lae2: a tag of {} bytes", tag.len());

    // By name, where errors say what went wrong.
    let cipher = AnyAead::with_tag_len("lae2", &*key, 12)?;
    let refused = cipher.open_detached(&nonce(2), b"", packet.as_mut_slice().into(), &tag);
    assert_eq!(refused, Err(Error::InvalidTag));
    println!("with the wrong nonce: {}", Error::InvalidTag);
    cipher.open_detached(&nonce(1), b"", packet.as_mut_slice().into(), &tag)?;
    assert_eq!(&packet, b"a short packet");
    Ok(())
}
