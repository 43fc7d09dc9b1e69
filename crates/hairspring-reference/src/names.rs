//! The algorithms' names.

use crate::aead::Scheme;
use crate::ggm::Parameters;
use crate::spring::{Rounding, Variant};

/// The five AEADs, in the order of their numbers in a file's header.
pub const AEADS: [&str; 5] = ["lae1", "lae2", "lae3", "lae-rs", "lae-mlwr"];

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Section 3.
    Spring(Variant),
    /// Section 5, with any parameters.
    Ggm(Parameters),
    /// Sections 6 and 7.
    Aead(Scheme),
}

/// The name that enters `expand` and the matrix.
pub fn long_name(name: &str) -> &str {
    match name {
        "ggm-mlwr" => "ggm-d256-n3-m16-b4-w16",
        "ggm-lwr" => "ggm-d1-n800-m1840-b2-w16",
        _ => name,
    }
}

impl Algorithm {
    /// Reads a name or an alias.
    pub fn named(name: &str) -> Self {
        let number = |field: &str, letter: &str| -> usize {
            let digits = field.strip_prefix(letter).and_then(|n| n.parse().ok());
            digits.unwrap_or_else(|| panic!("unknown algorithm {name}"))
        };
        let spring = |k, rounding| {
            Self::Spring(Variant {
                k: number(k, ""),
                rounding,
            })
        };
        match long_name(name).split('-').collect::<Vec<_>>()[..] {
            ["spring", "bch", k] => spring(k, Rounding::Bch),
            ["spring", "crt", k] => spring(k, Rounding::Crt),
            ["spring", "rs", "prf", k, p] => spring(k, Rounding::RsPrf { p: number(p, "p") }),
            ["spring", "rs", k, p, d] => {
                let (p, d) = (number(p, "p"), number(d, "d"));
                spring(k, Rounding::Rs { p, d })
            }
            ["ggm", d, n, m, beta, omega] => Self::Ggm(Parameters {
                d: number(d, "d"),
                n: number(n, "n"),
                m: number(m, "m"),
                beta: number(beta, "b"),
                omega: number(omega, "w"),
            }),
            ["lae1"] => Self::Aead(Scheme::Lae1),
            ["lae2"] => Self::Aead(Scheme::Lae2),
            ["lae3"] => Self::Aead(Scheme::Lae3),
            ["lae", "rs"] => Self::Aead(Scheme::LaeRs),
            ["lae", "mlwr"] => Self::Aead(Scheme::LaeMlwr),
            _ => panic!("unknown algorithm {name}"),
        }
    }
}

/// The parameters of a GGM name or alias.
pub fn ggm_parameters(name: &str) -> Parameters {
    match Algorithm::named(name) {
        Algorithm::Ggm(parameters) => parameters,
        _ => panic!("{name} is not a GGM PRF"),
    }
}

/// The four SPRING algorithms that are both PRFs and keystreams.
fn bch_and_crt() -> Vec<String> {
    let names = ["bch-64", "bch-128", "crt-64", "crt-128"];
    names.map(|name| format!("spring-{name}")).to_vec()
}

/// The 12 SPRING PRFs.
pub fn spring_prfs() -> Vec<String> {
    let mut names = bch_and_crt();
    for k in [64, 128] {
        names.extend([2, 4, 8, 16].map(|p| format!("spring-rs-prf-{k}-p{p}")));
    }
    names
}

/// The 28 SPRING keystreams.
pub fn spring_keystreams() -> Vec<String> {
    let mut names = bch_and_crt();
    for k in [64, 128] {
        for p in [2, 4, 8, 16] {
            names.extend([1, 8, 16].map(|d| format!("spring-rs-{k}-p{p}-d{d}")));
        }
    }
    names
}
