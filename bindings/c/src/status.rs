//! Error codes, and the guard that every fallible function runs under.

use std::ffi::{CStr, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use hairspring::{Argument, Error};

pub(crate) type Result<T = ()> = std::result::Result<T, Status>;

/// What a call returns. The numbers never change, and later releases may add more.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(
    clippy::enum_variant_names,
    reason = "they are the names in the header"
)]
pub enum Status {
    HairspringOk = 0,
    HairspringErrorInvalidTag = 1,
    HairspringErrorNull = 2,
    HairspringErrorUnknownAlgorithm = 3,
    HairspringErrorUnsupported = 4,
    HairspringErrorKeyLength = 5,
    HairspringErrorNonceLength = 6,
    HairspringErrorTagLength = 7,
    HairspringErrorInputLength = 8,
    HairspringErrorSeedLength = 9,
    HairspringErrorShortBuffer = 10,
    HairspringErrorOverlap = 11,
    HairspringErrorTooLong = 12,
    HairspringErrorExhausted = 13,
    HairspringErrorBackend = 14,
    HairspringErrorRandom = 15,
    HairspringErrorInternal = 16,
}

use Status::*;

const TEXTS: [(Status, &CStr); 17] = [
    (HairspringOk, c"success"),
    (
        HairspringErrorInvalidTag,
        c"the tag does not match: wrong key, nonce or associated data, or a changed message",
    ),
    (HairspringErrorNull, c"a pointer is null"),
    (
        HairspringErrorUnknownAlgorithm,
        c"no algorithm has this name",
    ),
    (
        HairspringErrorUnsupported,
        c"the algorithm cannot be used in this way",
    ),
    (HairspringErrorKeyLength, c"the key must be 32 bytes"),
    (
        HairspringErrorNonceLength,
        c"the nonce must be 12 bytes, or empty for an algorithm that takes none",
    ),
    (
        HairspringErrorTagLength,
        c"the tag length is not one that the scheme offers, or not the one fixed with the key",
    ),
    (
        HairspringErrorInputLength,
        c"the input does not have the length that the PRF takes",
    ),
    (
        HairspringErrorSeedLength,
        c"the matrix seed must be 32 bytes",
    ),
    (
        HairspringErrorShortBuffer,
        c"the output buffer is too short",
    ),
    (
        HairspringErrorOverlap,
        c"an output overlaps another buffer, other than exactly in place",
    ),
    (
        HairspringErrorTooLong,
        c"a length is more than the scheme or the address space allows",
    ),
    (
        HairspringErrorExhausted,
        c"the keystream ends before that point",
    ),
    (
        HairspringErrorBackend,
        c"HAIRSPRING_BACKEND names a back end that is unknown, or that this processor cannot run",
    ),
    (HairspringErrorRandom, c"the system's random source failed"),
    (
        HairspringErrorInternal,
        c"a bug in Hairspring: use neither the output nor the handle",
    ),
];

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Length { argument, .. } => match argument {
                Argument::Key => HairspringErrorKeyLength,
                Argument::Nonce => HairspringErrorNonceLength,
                Argument::Input => HairspringErrorInputLength,
                Argument::Tag => HairspringErrorTagLength,
                Argument::Seed => HairspringErrorSeedLength,
                _ => HairspringErrorInternal,
            },
            Error::InvalidTag | Error::CiphertextTooShort => HairspringErrorInvalidTag,
            Error::PartialInput { .. } => HairspringErrorInputLength,
            Error::UnsupportedTagLength { .. } => HairspringErrorTagLength,
            Error::UnexpectedNonce => HairspringErrorNonceLength,
            Error::UnknownAlgorithm { .. } => HairspringErrorUnknownAlgorithm,
            Error::Unsupported { .. } => HairspringErrorUnsupported,
            Error::KeystreamExhausted => HairspringErrorExhausted,
            Error::MessageTooLong | Error::AssociatedDataTooLong => HairspringErrorTooLong,
            Error::UnknownBackend(_) | Error::UnsupportedBackend(_) => HairspringErrorBackend,
            Error::Random(_) => HairspringErrorRandom,
            _ => HairspringErrorInternal,
        }
    }
}

/// Runs `body`, and stops a panic from reaching C.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> Status {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(HairspringErrorInternal));
    result.err().unwrap_or(HairspringOk)
}

/// A sentence in English for a status. Never NULL, even for a number that is no status.
#[unsafe(no_mangle)]
pub extern "C" fn hairspring_status_text(status: c_int) -> *const c_char {
    let known = TEXTS.iter().find(|(known, _)| *known as c_int == status);
    known.map_or(c"unknown status", |(_, text)| text).as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("a bug")), HairspringErrorInternal);
    }
}
