//! Nothing that depends on a secret is left on the heap after a drop.
//!
//! Each value is made, used and dropped under two different secrets. Whatever differs between the
//! two heaps depends on the secret, in whatever form the library keeps it. Values are boxed, so
//! that their own fields are on the heap too.
#![allow(unsafe_code)]

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, PoisonError};

use hairspring::aead::{AeadInOut, KeyInit};
use hairspring::cipher::{KeyIvInit, StreamCipher};
use hairspring::file::hazmat::encryptor_with_salt;
use hairspring::file::{CHUNK_LEN, Decryptor, Key, Passphrase, Scheme};
use hairspring::hazmat::{self, CircularKeystream, GgmParameters, R2Unit, RqUnit};
use hairspring::rand_core::{Rng, SeedableRng};
use hairspring::zeroize::Zeroizing;
use hairspring::{Algorithm, AnyAead, Backend, Keystream, Prf};
use hairspring_evidence::arena::{Arena, record};
use hairspring_evidence::{nonce, random, seeded};

#[global_allocator]
static ALLOCATOR: Arena = Arena;

/// The caller's own secrets, which live outside the recorded heap.
struct Secrets {
    key: [u8; 32],
    bytes: Vec<u8>,
    text: String,
    file: Vec<u8>,
}

impl Secrets {
    fn new(seed: u64) -> Self {
        let bytes = random(&mut seeded(seed), CHUNK_LEN + 1000);
        let key = bytes[..32].try_into().unwrap();
        let text = Key::from_bytes(&key).to_line().to_string();
        let mut encryptor =
            encryptor_with_salt(Vec::new(), &Key::from_bytes(&key), Scheme::LaeRs, &[0; 32])
                .unwrap();
        encryptor.write_all(&bytes).unwrap();
        let file = encryptor.finish().unwrap();
        Self {
            key,
            bytes,
            text,
            file,
        }
    }
}

/// The bytes that depend on the secrets and are not zero after the drop.
#[derive(Debug)]
struct Residue {
    total: usize,
    /// The most in any 16 bytes, which is the size of the smallest secret.
    densest: usize,
}

impl Residue {
    /// Panics if the heap never held anything that depends on the secrets.
    fn of<T>(make: impl Fn(&'static Secrets) -> T) -> Self {
        static SECRETS: LazyLock<[Secrets; 2]> = LazyLock::new(|| [1, 2].map(Secrets::new));
        // Public tables are made on first use and kept, which must happen outside the arena.
        drop(make(&SECRETS[0]));
        let [a, b] = SECRETS.each_ref().map(|secrets| {
            clear_stack();
            // SAFETY: no case starts a thread, or shares what it makes.
            unsafe { record(|| make(secrets)) }
        });
        assert_eq!(a.alive.len(), b.alive.len(), "sizes depend on the secret");
        assert!(a.alive != b.alive, "the live value shows no secret");
        let is_secret = |at: usize| a.alive[at] != b.alive[at] || a.dropped[at] != b.dropped[at];
        let is_left = |&at: &usize| a.dropped[at] | b.dropped[at] != 0 && is_secret(at);
        let left: Vec<usize> = (0..a.alive.len()).filter(is_left).collect();
        let from = |i: usize| left[i..].partition_point(|&at| at < left[i] + 16);
        Self {
            total: left.len(),
            densest: (0..left.len()).map(from).fold(0, usize::max),
        }
    }

    /// The gaps between a small struct's fields are copied from the stack, which nothing wipes.
    /// They come to a few bytes here and there, where a secret fills 16 in a row or far more.
    fn is_only_padding(&self) -> bool {
        self.total < 64 && self.densest < 15
    }
}

/// Keeps what one recording left on the stack out of the next one's padding.
#[inline(never)]
fn clear_stack() {
    black_box(&mut [0u8; 1 << 18]);
}

#[track_caller]
fn assert_wiped<T>(name: &str, make: impl Fn(&'static Secrets) -> T) {
    let (residue, backend) = (Residue::of(make), Backend::active());
    assert!(
        residue.is_only_padding(),
        "{name} on {backend}: {residue:?}"
    );
}

/// The back end is chosen for the whole process, so tests take turns.
fn on_each_backend(test: impl Fn()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for backend in Backend::available() {
        backend.select().unwrap();
        test();
    }
}

/// One algorithm for each way of holding a key.
fn representatives() -> impl Iterator<Item = Algorithm> {
    let names = "spring-bch-64 spring-crt-128 spring-rs-128-p16-d16 spring-rs-64-p2-d1 \
                 spring-rs-prf-64-p4 ggm-mlwr ggm-d128-n6-m4-b2-w4 ggm-d1-n736-m424-b2-w4";
    names.split(' ').map(hairspring_evidence::algorithm)
}

#[test]
fn the_controls_are_caught() {
    let plain_copy = Residue::of(|secrets| secrets.bytes[..16].to_vec());
    let thinly_spread = Residue::of(|secrets| secrets.key.map(f64::from).repeat(2));
    // The wipe misses the block that the vector has outgrown.
    let outgrown = Residue::of(|secrets| {
        let mut key = Zeroizing::new(black_box(secrets.key.to_vec()));
        key.extend_from_slice(&[0; 100]);
        key
    });
    for residue in [plain_copy, thinly_spread, outgrown] {
        assert!(!residue.is_only_padding(), "{residue:?}");
    }
}

#[test]
fn keystreams_wipe_keys_running_products_paths_and_buffers() {
    on_each_backend(|| {
        for algorithm in representatives().filter(|algorithm| algorithm.is_keystream()) {
            assert_wiped(algorithm.name(), |secrets| {
                let stream = Keystream::new(algorithm.name(), &secrets.key, nonce(algorithm));
                let mut stream = Box::new(stream.unwrap());
                for len in [5, 20_000, 7] {
                    stream.apply(&mut [0; 20_000][..len]).unwrap();
                }
                stream
            });
        }
    });
}

#[test]
fn prfs_wipe_keys_and_working_memory() {
    on_each_backend(|| {
        for algorithm in representatives().filter(|algorithm| algorithm.is_prf()) {
            assert_wiped(algorithm.name(), |secrets| {
                let prf = Prf::new(algorithm.name(), &secrets.key).unwrap();
                let (input_len, output_len) = (prf.input_len(), prf.output_len());
                let (inputs, mut outputs) = ([0; 16 * 512], [0; 20_000]);
                let count = if output_len == 16 { 512 } else { 3 };
                let input = &secrets.bytes[..input_len];
                prf.evaluate_secret(input, &mut outputs[..output_len])
                    .unwrap();
                let outputs = &mut outputs[..count * output_len];
                prf.evaluate_many(&inputs[..count * input_len], outputs)
                    .unwrap();
                Box::new((prf.clone(), prf))
            });
        }
    });
}

#[test]
fn aeads_wipe_keys_hash_keys_and_cached_paths() {
    on_each_backend(|| {
        for algorithm in Algorithm::all().filter(|algorithm| algorithm.is_aead()) {
            assert_wiped(algorithm.name(), |secrets| {
                let cipher = AnyAead::new(algorithm.name(), &secrets.key).unwrap();
                let (clone, nonce, mut tag) = (cipher.clone(), nonce(algorithm), [0; 16]);
                let mut text: [u8; 9000] = secrets.bytes[..9000].try_into().unwrap();
                cipher
                    .seal_detached(nonce, b"a", (&mut text[..]).into(), &mut tag)
                    .unwrap();
                clone
                    .open_detached(nonce, b"a", (&mut text[..]).into(), &tag)
                    .unwrap();
                Box::new((cipher, clone))
            });
        }
    });
}

fn used_aead<A: KeyInit + AeadInOut>(secrets: &Secrets) -> Box<A> {
    let (cipher, mut text) = (A::new_from_slice(&secrets.key).unwrap(), [0; 50]);
    let tag = cipher.encrypt_inout_detached(&Default::default(), &[], (&mut text[..]).into());
    assert!(tag.is_ok());
    Box::new(cipher)
}

fn used<S: StreamCipher>(mut stream: S) -> Box<S> {
    stream.apply_keystream(&mut [0; 50]);
    Box::new(stream)
}

fn used_with_nonce<S: KeyIvInit + StreamCipher>(secrets: &Secrets) -> Box<S> {
    used(S::new_from_slices(&secrets.key, &[0; 12]).unwrap())
}

fn used_without_nonce<S: KeyInit + StreamCipher>(secrets: &Secrets) -> Box<S> {
    used(S::new_from_slice(&secrets.key).unwrap())
}

#[test]
fn the_typed_interface_wipes() {
    use hairspring::*;

    on_each_backend(|| {
        assert_wiped("lae1", used_aead::<Lae1>);
        assert_wiped("lae2", used_aead::<Lae2>);
        assert_wiped("lae3", used_aead::<Lae3>);
        assert_wiped("lae-rs", used_aead::<LaeRs>);
        assert_wiped("lae-mlwr", used_aead::<LaeMlwr>);
        assert_wiped("spring-bch-64", used_without_nonce::<SpringBch64>);
        assert_wiped("spring-crt-64", used_without_nonce::<SpringCrt64>);
        assert_wiped("spring-rs-64", used_without_nonce::<SpringRs64>);
        assert_wiped("spring-bch-128", used_with_nonce::<SpringBch128>);
        assert_wiped("spring-crt-128", used_with_nonce::<SpringCrt128>);
        assert_wiped("spring-rs-128", used_with_nonce::<SpringRs128>);
        assert_wiped("ggm-mlwr", used_with_nonce::<GgmMlwr>);
        assert_wiped("ggm-lwr", used_with_nonce::<GgmLwr>);
        assert_wiped("the spring-rs generator", |secrets| {
            let mut rng = Box::new(SpringRng::from_seed(secrets.key));
            rng.next_u64();
            rng
        });
    });
}

#[test]
fn hazmat_wipes() {
    on_each_backend(|| {
        assert_wiped("an expanded key", |secrets| {
            hazmat::expand_key("lae1", &secrets.key)
        });
        assert_wiped("a chain bootstrap", |secrets| {
            hazmat::chain_bootstrap("spring-crt-64", &secrets.bytes[..640]).unwrap()
        });
        assert_wiped("a circular spring-rs key", |secrets| {
            let stream = CircularKeystream::new("spring-rs-64-p16-d16", &secrets.bytes[..384]);
            let mut stream = Box::new(stream.unwrap());
            stream.fill(&mut [0; 50]).unwrap();
            stream
        });
        assert_wiped("a custom GGM tree", |secrets| {
            let parameters = GgmParameters::new(8, 4, 8, 4, 2).unwrap();
            let stream = hazmat::ggm_keystream(parameters, &[1; 32], &secrets.key[..16], &[0; 12]);
            used(stream.unwrap())
        });
        assert_wiped("units", |secrets| {
            let rq = RqUnit::from_logs(secrets.bytes[..128].try_into().unwrap());
            Box::new((
                rq,
                R2Unit::from_exponents(secrets.bytes[..64].try_into().unwrap()),
            ))
        });
    });
}

/// The reader and the writer stay on the stack: their own fields hold the public header.
#[test]
fn files_wipe_keys_passphrases_and_plaintext() {
    on_each_backend(|| {
        assert_wiped("a key file", |secrets| {
            let key = Box::new(Key::read(secrets.text.as_bytes()).unwrap());
            (key.to_line(), key)
        });
        assert_wiped("a passphrase", |secrets| {
            let passphrase = Passphrase::read(&secrets.text.as_bytes()[20..]).unwrap();
            // A header that asks for 8 KiB, one pass and one lane, whose key check is wrong.
            let mut header = [0; 89];
            header[..25].copy_from_slice(b"hairspring\x01\x02\x01\0\0\0\x08\0\0\0\x01\0\0\0\x01");
            let refusal = Decryptor::new(&header[..], &passphrase).unwrap_err();
            assert!(matches!(
                refusal,
                hairspring::file::Error::WrongSecret { .. }
            ));
            Box::new(passphrase)
        });
        assert_wiped("an unfinished lae2 writer", |secrets| {
            let key = Key::from_bytes(&secrets.key);
            let mut writer = encryptor_with_salt(io::sink(), &key, Scheme::Lae2, &[0; 32]).unwrap();
            writer.write_all(&secrets.bytes).unwrap();
            writer
        });
        assert_wiped("a lae-rs reader", |secrets| {
            let key = Key::from_bytes(&secrets.key);
            let whole = Decryptor::new(&secrets.file[..], &key).unwrap();
            whole.copy_to(io::sink(), NonZeroUsize::MIN).unwrap();
            let mut reader = Decryptor::new(&secrets.file[..], &key).unwrap();
            reader.read_exact(&mut [0; 10]).unwrap();
            reader
        });
    });
}
