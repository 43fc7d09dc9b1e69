//! The one table of algorithm names.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::str::FromStr;

use zeroize::Zeroizing;

use crate::aeads::Scheme;
use crate::expand::expand;
use crate::spring::{Rounding, Variant};
use crate::{Argument, Error, KEY_LEN, NONCE_LEN, ggm};

/// An algorithm's name, with its sizes and what it can do.
///
/// ```
/// let algorithm: hairspring::Algorithm = "ggm-mlwr".parse()?;
/// assert_eq!(algorithm.name(), "ggm-d256-n3-m16-b4-w16");
/// assert_eq!(algorithm.output_len(), Some(6144));
/// # Ok::<(), hairspring::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Algorithm {
    name: &'static str,
    family: Family,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Aead(Scheme),
    Spring(Variant),
    Ggm(ggm::Parameters),
}

const fn aead(name: &'static str, scheme: Scheme) -> Algorithm {
    Algorithm {
        name,
        family: Family::Aead(scheme),
    }
}

const fn spring(name: &'static str, input_bits: usize, rounding: Rounding) -> Algorithm {
    Algorithm {
        name,
        family: Family::Spring(Variant {
            input_bits,
            rounding,
        }),
    }
}

const FIXED: [Algorithm; 9] = [
    aead("lae-mlwr", Scheme::LaeMlwr),
    aead("lae-rs", Scheme::LaeRs),
    aead("lae1", Scheme::Lae1),
    aead("lae2", Scheme::Lae2),
    aead("lae3", Scheme::Lae3),
    spring("spring-bch-64", 64, Rounding::Bch),
    spring("spring-bch-128", 128, Rounding::Bch),
    spring("spring-crt-64", 64, Rounding::Crt),
    spring("spring-crt-128", 128, Rounding::Crt),
];

/// For each `K` and `P`: the three keystreams, and the PRF.
macro_rules! rs {
    ($($k:literal $p:literal),*) => {[$([
        rs!($k $p 1),
        rs!($k $p 8),
        rs!($k $p 16),
        spring(concat!("spring-rs-prf-", $k, "-p", $p), $k, Rounding::RsPrf { symbol_bits: u32::ilog2($p) }),
    ]),*]};
    ($k:literal $p:literal $d:literal) => {
        spring(
            concat!("spring-rs-", $k, "-p", $p, "-d", $d),
            $k,
            Rounding::Rs { symbol_bits: u32::ilog2($p), run_len: $d },
        )
    };
}
const RS: [[Algorithm; 4]; 8] = rs!(64 2, 64 4, 64 8, 64 16, 128 2, 128 4, 128 8, 128 16);

impl Algorithm {
    /// Every algorithm on offer.
    pub fn all() -> impl Iterator<Item = Self> {
        let streams = RS.iter().flat_map(|row| &row[..3]);
        let prfs = RS.iter().map(|row| &row[3]);
        let ggm = ggm::OFFERED.iter().map(|&(name, parameters)| Self {
            name,
            family: Family::Ggm(parameters),
        });
        FIXED.iter().chain(streams).chain(prfs).copied().chain(ggm)
    }

    /// The offered algorithm of this family, if there is one.
    pub(crate) fn find(family: Family) -> Option<Self> {
        Self::all().find(|algorithm| algorithm.family == family)
    }

    pub(crate) fn ggm(parameters: ggm::Parameters) -> Self {
        let family = Family::Ggm(parameters);
        Self::find(family).unwrap_or(Self {
            name: "ggm-custom",
            family,
        })
    }

    /// The full name. GGM parameters that are not on offer, from [`hazmat`](crate::hazmat), are
    /// all called `ggm-custom`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The short name, for the two that have one: `ggm-mlwr` and `ggm-lwr`.
    pub fn alias(self) -> Option<&'static str> {
        match self.family {
            Family::Ggm(ggm::Parameters::MLWR) => Some("ggm-mlwr"),
            Family::Ggm(ggm::Parameters::LWR) => Some("ggm-lwr"),
            _ => None,
        }
    }

    /// Whether [`Prf`](crate::Prf) takes it.
    pub fn is_prf(self) -> bool {
        self.output_bits().is_some()
    }

    /// Whether [`Keystream`](crate::Keystream) takes it.
    pub fn is_keystream(self) -> bool {
        match self.family {
            Family::Aead(_) => false,
            Family::Spring(variant) => !matches!(variant.rounding, Rounding::RsPrf { .. }),
            Family::Ggm(_) => true,
        }
    }

    /// Whether [`AnyAead`](crate::AnyAead) takes it.
    pub fn is_aead(self) -> bool {
        matches!(self.family, Family::Aead(_))
    }

    /// Whether it has a keystream that can be entered at any byte.
    pub fn is_seekable(self) -> bool {
        self.is_keystream() && self.is_prf()
    }

    /// The length of its nonce in bytes: 12, or 0 if it takes none.
    pub fn nonce_len(self) -> usize {
        match self.family {
            Family::Spring(variant) if variant.input_bits == 64 || !self.is_keystream() => 0,
            _ => NONCE_LEN,
        }
    }

    /// A PRF's input length, in bytes.
    pub fn input_len(self) -> Option<usize> {
        self.is_prf().then_some(match self.family {
            Family::Spring(variant) => variant.input_bits / 8,
            _ => 16,
        })
    }

    /// A PRF's output length, in bits.
    pub fn output_bits(self) -> Option<usize> {
        match self.family {
            Family::Aead(_) => None,
            Family::Spring(variant) => variant.rounding.block_bits(),
            Family::Ggm(parameters) => Some(parameters.output_bits()),
        }
    }

    /// A PRF's output length in bytes, once padded with zero bits.
    pub fn output_len(self) -> Option<usize> {
        self.output_bits().map(|bits| bits.div_ceil(8))
    }

    /// An AEAD's shortest tag, in bytes. The longest, and the default, is 16.
    pub fn min_tag_len(self) -> Option<usize> {
        match self.family {
            Family::Aead(scheme) => Some(scheme.min_tag_len()),
            _ => None,
        }
    }

    /// The length of its expanded key, in bytes.
    pub fn expanded_key_len(self) -> usize {
        match self.family {
            Family::Aead(scheme) => scheme.expanded_key_len(),
            Family::Spring(variant) => variant.expanded_key_len(),
            Family::Ggm(parameters) => parameters.expanded_key_len(),
        }
    }

    /// What its security rests on, in a line for people to read. The wording may change.
    pub fn standing(self) -> &'static str {
        match self.family {
            Family::Aead(Scheme::LaeMlwr) | Family::Ggm(ggm::Parameters::MLWR) => {
                "reduces to module-LWR"
            }
            Family::Ggm(ggm::Parameters::LWR) => "reduces to LWR; no 128-bit claim",
            Family::Ggm(_) => "reduces to (module-)LWR; for research, no level claimed",
            Family::Aead(Scheme::Lae1 | Scheme::Lae2 | Scheme::Lae3)
            | Family::Spring(Variant {
                rounding: Rounding::Crt,
                ..
            }) => "heuristic; about 100 bits",
            Family::Spring(Variant {
                rounding: Rounding::Bch,
                ..
            }) => "heuristic",
            Family::Aead(Scheme::LaeRs) | Family::Spring(_) => "heuristic; timing shows rejections",
        }
    }

    pub(crate) fn family(self) -> Family {
        self.family
    }

    pub(crate) fn expand_key(self, key: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        Argument::Key.check(KEY_LEN, key.len())?;
        Ok(expand(self.name, key, self.expanded_key_len()))
    }

    /// The public seed of a GGM matrix, which no other family takes.
    pub(crate) fn check_seed(self, seed: &[u8]) -> Result<&[u8; 32], Error> {
        match self.family {
            Family::Ggm(_) => Argument::Seed.array(seed),
            _ => Err(self.unsupported("takes no matrix seed")),
        }
    }

    pub(crate) fn unsupported(self, reason: &'static str) -> Error {
        let algorithm = self.alias().unwrap_or(self.name).to_string();
        Error::Unsupported { algorithm, reason }
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        self.alias().into_iter().chain([self.name])
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::all().find(|algorithm| algorithm.names().any(|known| known == name));
        known.ok_or_else(|| {
            // Enough for any near miss, and a bound on the work and on the message.
            let name: String = name.chars().take(64).collect();
            let hint = hint(&name.to_ascii_lowercase());
            Error::UnknownAlgorithm { name, hint }
        })
    }
}

fn hint(name: &str) -> String {
    let names = || Algorithm::all().flat_map(Algorithm::names);
    // A name cut short is nearer to its completions than their length suggests.
    let nearest =
        names().min_by_key(|known| (!known.starts_with(name), edit_distance(name, known)));
    let mut hint = format!("did you mean {}?", nearest.unwrap_or_default());
    if name.starts_with("ggm") {
        let sets: Vec<_> = names().filter(|known| known.starts_with("ggm")).collect();
        hint += &format!(" The parameter sets on offer are {}", sets.join(", "));
    }
    hint
}

/// Levenshtein's distance. The crates that offer it need `std`.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.bytes().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[j].min(row[j + 1]) + 1);
            diagonal = core::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
