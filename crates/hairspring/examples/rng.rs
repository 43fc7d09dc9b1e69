//! The random generator on SPRING-RS.

use hairspring::SpringRng;
use hairspring::rand_core::{CryptoRng, Rng, SeedableRng};

fn salt(rng: &mut impl CryptoRng) -> [u8; 16] {
    let mut salt = [0; 16];
    rng.fill_bytes(&mut salt);
    salt
}

fn main() -> Result<(), hairspring::Error> {
    let seed = hairspring::generate_key()?;
    let mut rng = SpringRng::from_seed(*seed);
    let word = rng.next_u64();
    println!("a word: {word:#018x}\na salt: {:02x?}", salt(&mut rng));

    // A seed fixes the output on every processor.
    assert_eq!(SpringRng::from_seed(*seed).next_u64(), word);
    Ok(())
}
