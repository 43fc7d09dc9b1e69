//! The schemes that a file can name.

use core::fmt;
use core::str::FromStr;

use super::Error;

/// The authenticated cipher that seals a file's chunks. The file records it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// `lae1`: SPRING-CRT with a chained MAC.
    Lae1 = 1,
    /// `lae2`: SPRING-CRT with a polynomial hash.
    Lae2 = 2,
    /// `lae3`: SPRING-CRT in two-block Feistel rounds.
    Lae3 = 3,
    /// `lae-rs`: SPRING-RS with POLYVAL.
    LaeRs = 4,
    /// `lae-mlwr`: the GGM PRF from module-LWR, with POLYVAL.
    #[default]
    LaeMlwr = 5,
}

impl Scheme {
    /// Every scheme.
    pub fn all() -> impl Iterator<Item = Self> {
        use Scheme::*;
        [Lae1, Lae2, Lae3, LaeRs, LaeMlwr].into_iter()
    }

    /// The algorithm's name, which `parse` accepts.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lae1 => "lae1",
            Self::Lae2 => "lae2",
            Self::Lae3 => "lae3",
            Self::LaeRs => "lae-rs",
            Self::LaeMlwr => "lae-mlwr",
        }
    }

    /// Whether a bad tag costs the ciphertext, when it is opened in place.
    pub(super) fn decrypts_before_verifying(self) -> bool {
        matches!(self, Self::Lae1 | Self::Lae3)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all()
            .find(|scheme| scheme.name() == name)
            .ok_or_else(|| Error::UnknownScheme(name.into()))
    }
}
