//! The error type of everything but files.

use alloc::string::String;
use core::fmt;

use crate::Backend;

/// Why a call was refused. No variant holds a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An argument has the wrong length.
    #[non_exhaustive]
    Length {
        /// Which one.
        argument: Argument,
        /// The length that it must have, in bytes.
        expected: usize,
        /// The length that it has.
        found: usize,
    },
    /// A batch of PRF inputs does not divide into whole inputs.
    #[non_exhaustive]
    PartialInput {
        /// The length of one input, in bytes.
        input_len: usize,
        /// The length of the batch.
        found: usize,
    },
    /// The algorithm does not offer tags of the length asked for.
    #[non_exhaustive]
    UnsupportedTagLength {
        /// The shortest tag that it offers, in bytes. The longest is 16.
        shortest: usize,
        /// The length asked for.
        found: usize,
    },
    /// A nonce was given to an algorithm that takes none.
    UnexpectedNonce,
    /// No algorithm has this name.
    #[non_exhaustive]
    UnknownAlgorithm {
        /// The name given.
        name: String,
        /// Advice: the nearest name, or the GGM parameter sets on offer.
        hint: String,
    },
    /// The algorithm exists, but cannot be used in this way.
    #[non_exhaustive]
    Unsupported {
        /// The algorithm's name.
        algorithm: String,
        /// What it lacks, as a phrase that follows the name.
        reason: &'static str,
    },
    /// These GGM parameters define no function that the library can compute.
    InvalidParameters(&'static str),
    /// The keystream ends before the place asked for.
    KeystreamExhausted,
    /// The message is longer than the scheme allows.
    MessageTooLong,
    /// The associated data is 2^31 bytes or longer.
    AssociatedDataTooLong,
    /// The ciphertext is too short to hold a tag.
    CiphertextTooShort,
    /// The tag does not match.
    InvalidTag,
    /// The ring element has no inverse.
    NotAUnit,
    /// No back end has this name.
    UnknownBackend(String),
    /// This processor cannot run the back end.
    UnsupportedBackend(Backend),
    /// The system's random source failed, for the reason given.
    Random(String),
}

/// The argument that an [`Error::Length`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A 32-byte key.
    Key,
    /// An expanded key.
    ExpandedKey,
    /// The master key of a bootstrap.
    MasterKey,
    /// A nonce.
    Nonce,
    /// A PRF input.
    Input,
    /// The buffer that receives the result.
    Output,
    /// An authentication tag.
    Tag,
    /// The seed of a GGM matrix.
    Seed,
}

impl Argument {
    /// Refuses every length but `expected`.
    pub(crate) fn check(self, expected: usize, found: usize) -> Result<(), Error> {
        if expected == found {
            return Ok(());
        }
        Err(Error::Length {
            argument: self,
            expected,
            found,
        })
    }

    /// The bytes as an array, if they have its length.
    pub(crate) fn array<const N: usize>(self, bytes: &[u8]) -> Result<&[u8; N], Error> {
        bytes.try_into().map_err(|_| Error::Length {
            argument: self,
            expected: N,
            found: bytes.len(),
        })
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key => "key",
            Self::ExpandedKey => "expanded key",
            Self::MasterKey => "master key",
            Self::Nonce => "nonce",
            Self::Input => "input",
            Self::Output => "output buffer",
            Self::Tag => "tag",
            Self::Seed => "matrix seed",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length {
                argument,
                expected,
                found,
            } => write!(f, "the {argument} must be {expected} bytes, not {found}"),
            Self::PartialInput { input_len, found } => write!(
                f,
                "the inputs must be a multiple of {input_len} bytes, not {found}"
            ),
            Self::UnsupportedTagLength {
                shortest: 16,
                found,
            } => write!(
                f,
                "this scheme's tag length is always 16 bytes, not {found}"
            ),
            Self::UnsupportedTagLength { shortest, found } => write!(
                f,
                "the tag length must be {shortest} to 16 bytes, not {found}"
            ),
            Self::UnexpectedNonce => f.write_str("this algorithm takes no nonce"),
            Self::UnknownAlgorithm { name, hint } => {
                write!(f, "unknown algorithm {name:?}; {hint}")
            }
            Self::Unsupported { algorithm, reason } => write!(f, "{algorithm} {reason}"),
            Self::InvalidParameters(reason) => write!(f, "invalid GGM parameters: {reason}"),
            Self::KeystreamExhausted => {
                f.write_str("the keystream is exhausted: its counter ends before that point")
            }
            Self::MessageTooLong => f.write_str("the message is too long for this scheme"),
            Self::AssociatedDataTooLong => {
                f.write_str("the associated data must be under 2^31 bytes")
            }
            Self::CiphertextTooShort => f.write_str("the ciphertext is shorter than its tag"),
            Self::InvalidTag => f.write_str(
                "the tag does not match: wrong key, nonce or associated data, or a changed message",
            ),
            Self::NotAUnit => f.write_str("the ring element is not a unit: it has no inverse"),
            Self::UnknownBackend(name) => write!(
                f,
                "unknown back end {name:?}; choose portable, ssse3, avx2, avx512 or neon"
            ),
            Self::UnsupportedBackend(backend) => {
                write!(f, "this processor cannot run the {backend} back end")
            }
            Self::Random(reason) => write!(f, "the system's random source failed: {reason}"),
        }
    }
}

impl core::error::Error for Error {}
