//! `docs/specification.md` as slow, obvious code: the readable definition of every algorithm, and
//! the oracle that tests and fuzzers compare the library with. It shares no code with the library.
//!
//! **Never use it on real secrets.** It is not constant time and wipes nothing. It panics on
//! misuse, such as an unknown name or a key of the wrong length.
//!
//! The functions at the root go by algorithm name and take expanded keys:
//!
//! ```
//! use hairspring_reference as reference;
//!
//! let key = reference::expand_key("lae2", &[7; 32]);
//! let sealed = reference::seal("lae2", &key, &[0; 12], b"header", b"message");
//! let opened = reference::open("lae2", &key, &[0; 12], b"header", &sealed, 16);
//! assert_eq!(opened.unwrap(), b"message");
//! ```

pub mod aead;
pub mod bits;
pub mod bootstrap;
pub mod file;
pub mod ggm;
pub mod names;
pub mod ring;
pub mod spring;
pub mod vectors;

use shake::{ExtendableOutput, Shake256, Update, XofReader};

pub use aead::{open, seal};
use ggm::Ggm;
use names::Algorithm;
use spring::Spring;

/// The first `len` bytes of `expand(name, key)` (section 1).
pub fn expand(name: &str, key: &[u8], len: usize) -> Vec<u8> {
    let mut shake = Shake256::default();
    shake.update(&[b"hairspring/v1/", name.as_bytes(), &[0], key].concat());
    let mut output = vec![0; len];
    shake.finalize_xof().read(&mut output);
    output
}

/// The length of an algorithm's expanded key, in bytes.
pub fn expanded_key_len(name: &str) -> usize {
    match Algorithm::named(name) {
        Algorithm::Spring(variant) => variant.expanded_key_len(),
        Algorithm::Ggm(parameters) => parameters.expanded_key_len(),
        Algorithm::Aead(scheme) => scheme.expanded_key_len(),
    }
}

/// The expanded key that a 32-byte key stands for.
pub fn expand_key(name: &str, key: &[u8]) -> Vec<u8> {
    assert_eq!(key.len(), 32, "a key is 32 bytes");
    expand(names::long_name(name), key, expanded_key_len(name))
}

/// The PRF at `input`. GGM uses its default matrix; see [`Ggm`] for others.
pub fn prf(name: &str, expanded: &[u8], input: &[u8]) -> Vec<u8> {
    let output = match Algorithm::named(name) {
        Algorithm::Spring(variant) => {
            assert_eq!(input.len(), variant.k / 8, "the length of the input");
            Spring::new(variant, expanded).output(bits::integer_of_bytes(input))
        }
        Algorithm::Ggm(parameters) => {
            assert_eq!(input.len(), 16, "the length of the input");
            Ggm::new(parameters, &[0; 32], expanded).output(bits::integer_of_bytes(input))
        }
        Algorithm::Aead(_) => panic!("{name} is not a PRF"),
    };
    bits::pack(&output)
}

/// `len` bytes of keystream, starting with the first bit of block `first_block`. The result is
/// shorter if the keystream ends first. `nonce` is empty where the algorithm takes none.
pub fn keystream(
    name: &str,
    expanded: &[u8],
    nonce: &[u8],
    first_block: u64,
    len: usize,
) -> Vec<u8> {
    match Algorithm::named(name) {
        Algorithm::Spring(variant) => {
            Spring::new(variant, expanded).keystream(nonce, first_block, len)
        }
        Algorithm::Ggm(parameters) => {
            Ggm::new(parameters, &[0; 32], expanded).keystream(nonce, first_block, len)
        }
        Algorithm::Aead(_) => panic!("{name} is not a keystream"),
    }
}
