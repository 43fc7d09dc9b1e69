//! Authenticated encryption: sections 6 and 7 of the specification.

mod any;
mod blocks;
mod cache;
mod carter_wegman;
mod hash;
mod lae1;
mod lae2;
mod lae3;
mod typed;

use alloc::boxed::Box;

use inout::InOutBuf;
use subtle::ConstantTimeEq;

pub use any::AnyAead;
pub use typed::{Lae1, Lae2, Lae3, LaeMlwr, LaeRs, TagSize};

use crate::backend::declassify;
use crate::secret::Secret;
use crate::spring::Variant;
use crate::{Error, NONCE_LEN, TAG_LEN, ggm};

type Nonce = [u8; NONCE_LEN];
type Buffer<'i, 'o> = InOutBuf<'i, 'o, u8>;

/// The length of the SPRING key within each of LAE1, LAE2 and LAE3.
const SPRING_KEY_LEN: usize = Variant::CRT_128.expanded_key_len();

/// One of the five AEADs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    Lae1,
    Lae2,
    Lae3,
    LaeRs,
    LaeMlwr,
}

impl Scheme {
    pub(crate) const fn expanded_key_len(self) -> usize {
        match self {
            Self::Lae1 => 2 * SPRING_KEY_LEN + 16,
            Self::Lae2 => SPRING_KEY_LEN + 16,
            Self::Lae3 => SPRING_KEY_LEN,
            Self::LaeRs => carter_wegman::RS_VARIANT.expanded_key_len(),
            Self::LaeMlwr => ggm::Parameters::MLWR.expanded_key_len(),
        }
    }

    pub(crate) const fn min_tag_len(self) -> usize {
        match self {
            Self::Lae1 | Self::Lae2 | Self::Lae3 => 12,
            Self::LaeRs | Self::LaeMlwr => TAG_LEN,
        }
    }

    fn check_lengths(self, associated: usize, message: usize) -> Result<(), Error> {
        let longest = match self {
            Self::Lae1 | Self::Lae2 | Self::Lae3 => u64::from(u32::MAX) * 127 / 8,
            Self::LaeRs | Self::LaeMlwr => 1 << 36,
        };
        if message as u64 > longest {
            return Err(Error::MessageTooLong);
        }
        if associated as u64 >= 1 << 31 {
            return Err(Error::AssociatedDataTooLong);
        }
        Ok(())
    }
}

/// A keyed scheme. Lengths have been checked by the time that these are called.
trait Mode: Send + Sync {
    fn seal(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        buffer: Buffer<'_, '_>,
    ) -> Result<[u8; TAG_LEN], Error>;

    /// On failure, the output holds no plaintext.
    fn open(
        &self,
        nonce: &Nonce,
        associated: &[u8],
        buffer: Buffer<'_, '_>,
        tag: &[u8],
    ) -> Result<(), Error>;

    /// A copy that shares the key, with a cache of its own.
    fn fork(&self) -> Box<dyn Mode>;
}

/// Compares a received tag, which may be shortened, with the right one in constant time.
fn verify(expected: [u8; TAG_LEN], tag: &[u8]) -> Result<(), Error> {
    let (expected, mut received) = (Secret(expected), expected);
    received[..tag.len()].copy_from_slice(tag);
    let equal = u128::from_ne_bytes(*expected).ct_eq(&u128::from_ne_bytes(received));
    match declassify::verdict(equal) {
        true => Ok(()),
        false => Err(Error::InvalidTag),
    }
}

/// The same, for the schemes that have had to decrypt first.
fn verify_or_wipe(expected: [u8; TAG_LEN], tag: &[u8], plaintext: &mut [u8]) -> Result<(), Error> {
    verify(expected, tag).inspect_err(|_| crate::secret::wipe(plaintext))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_pointer_width = "64")]
    fn lengths_are_refused_just_past_their_limits() {
        for (scheme, longest) in [(Scheme::Lae2, 68_182_605_808), (Scheme::LaeRs, 1 << 36)] {
            assert_eq!(scheme.check_lengths((1 << 31) - 1, longest), Ok(()));
            assert_eq!(
                scheme.check_lengths(0, longest + 1),
                Err(Error::MessageTooLong)
            );
            assert_eq!(
                scheme.check_lengths(1 << 31, 0),
                Err(Error::AssociatedDataTooLong)
            );
        }
    }
}
