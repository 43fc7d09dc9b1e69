//! What needs no handle: sizes, names, the back end and new keys.

use std::env;
use std::ffi::{CString, c_char, c_uint};
use std::ptr;
use std::sync::{LazyLock, OnceLock};

use hairspring::{Algorithm, Backend, KEY_LEN, NONCE_LEN, TAG_LEN};

use crate::buffer::Buffer;
use crate::handle::{self, answer};
use crate::status::{Result, Status, guard};

/// The length of every key, for sizing arrays.
pub const HAIRSPRING_KEY_LEN: usize = 32;
/// The length of a nonce, for the algorithms that take one.
pub const HAIRSPRING_NONCE_LEN: usize = 12;
/// The length of a full tag.
pub const HAIRSPRING_TAG_LEN: usize = 16;
// The header's generator needs them as literals.
const _: () = assert!(
    HAIRSPRING_KEY_LEN == KEY_LEN
        && HAIRSPRING_NONCE_LEN == NONCE_LEN
        && HAIRSPRING_TAG_LEN == TAG_LEN
);

/// A bit of `hairspring_algorithm_uses`: `hairspring_aead_new` takes the algorithm.
pub const HAIRSPRING_USE_AEAD: c_uint = 1;
/// `hairspring_prf_new` takes it.
pub const HAIRSPRING_USE_PRF: c_uint = 2;
/// `hairspring_keystream_new` takes it.
pub const HAIRSPRING_USE_KEYSTREAM: c_uint = 4;
/// `hairspring_keystream_seek` works on it.
pub const HAIRSPRING_USE_SEEK: c_uint = 8;

/// Obeys `HAIRSPRING_BACKEND`, which is read once.
pub(crate) fn select_backend() -> Result {
    static SELECTED: LazyLock<Result> = LazyLock::new(|| {
        let Some(name) = env::var_os("HAIRSPRING_BACKEND").filter(|name| !name.is_empty()) else {
            return Ok(());
        };
        Ok(name.to_string_lossy().parse::<Backend>()?.select()?)
    });
    *SELECTED
}

fn c_string(name: &str) -> CString {
    CString::new(name).unwrap_or_default()
}

/// The release of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets `*name` to the back end in use, such as "avx2".
///
/// That is the fastest, unless the environment variable HAIRSPRING_BACKEND names another. If that
/// one cannot run, this and every constructor return HAIRSPRING_ERROR_BACKEND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_backend(name: *mut *const c_char) -> Status {
    static NAME: OnceLock<CString> = OnceLock::new();
    let active = || {
        select_backend()?;
        let name = NAME.get_or_init(|| c_string(Backend::active().name()));
        Ok(name.as_ptr())
    };
    // SAFETY: the contract.
    unsafe { answer(name, ptr::null(), active) }
}

/// HAIRSPRING_KEY_LEN, for callers that cannot read macros.
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_key_len() -> usize {
    KEY_LEN
}

/// HAIRSPRING_NONCE_LEN.
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_nonce_len() -> usize {
    NONCE_LEN
}

/// HAIRSPRING_TAG_LEN.
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_tag_len() -> usize {
    TAG_LEN
}

/// Fills `key`, which is 32 bytes, from the system's random source.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_generate_key(key: *mut u8, key_len: usize) -> Status {
    guard(|| {
        let key = Buffer::new(key, key_len)?;
        if key.len != KEY_LEN {
            return Err(Status::HairspringErrorKeyLength);
        }
        // SAFETY: the contract; it is the only buffer.
        unsafe { key.bytes_mut() }.copy_from_slice(&*hairspring::generate_key()?);
        Ok(())
    })
}

/// The full name of algorithm number `index`, from 0, or NULL after the last.
/// The order may change between releases.
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_algorithm_name(index: usize) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        let names = Algorithm::all().map(Algorithm::name);
        names.map(c_string).collect()
    });
    NAMES.get(index).map_or(ptr::null(), |name| name.as_ptr())
}

/// Sets `*uses` to the HAIRSPRING_USE_ bits of the algorithm `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_algorithm_uses(
    uses: *mut c_uint,
    name: *const c_char,
) -> Status {
    let bits = |algorithm: Algorithm| {
        c_uint::from(algorithm.is_aead()) * HAIRSPRING_USE_AEAD
            + c_uint::from(algorithm.is_prf()) * HAIRSPRING_USE_PRF
            + c_uint::from(algorithm.is_keystream()) * HAIRSPRING_USE_KEYSTREAM
            + c_uint::from(algorithm.is_seekable()) * HAIRSPRING_USE_SEEK
    };
    // SAFETY: the contract.
    unsafe { answer(uses, 0, || Ok(bits(handle::name(name)?.parse()?))) }
}

/// Sets `*nonce_len` to 12, or to 0 if the algorithm `name` takes no nonce.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hairspring_algorithm_nonce_len(
    nonce_len: *mut usize,
    name: *const c_char,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        answer(nonce_len, 0, || {
            Ok(handle::name(name)?.parse::<Algorithm>()?.nonce_len())
        })
    }
}
