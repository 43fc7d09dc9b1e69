//! Which back ends this processor can run, and which one is in use.

use core::fmt;
use core::str::FromStr;
use core::sync::atomic::{AtomicU8, Ordering};

use crate::Error;

/// A set of kernels for one kind of processor. All give the same bytes.
///
/// The fastest that the processor can run is used, unless [`select`](Self::select) says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Integer code for any processor.
    Portable,
    /// 128-bit x86-64 vectors, with PCLMUL where present.
    Ssse3,
    /// AVX2, FMA and PCLMUL, as on Haswell, with the 256-bit carry-less multiply where present.
    Avx2,
    /// AVX-512 with VBMI, VBMI2, VNNI, GFNI and VPCLMULQDQ, as on Ice Lake and Zen 4.
    Avx512,
    /// 64-bit Arm vectors, with PMULL where present.
    Neon,
}

/// Slowest first.
const ALL: [Backend; 5] = [
    Backend::Portable,
    Backend::Ssse3,
    Backend::Avx2,
    Backend::Avx512,
    Backend::Neon,
];

/// The active back end's place in `ALL`; out of range until one has been chosen.
static ACTIVE: AtomicU8 = AtomicU8::new(u8::MAX);

impl Backend {
    /// The back end that new keys use.
    pub fn active() -> Self {
        match ALL.get(usize::from(ACTIVE.load(Ordering::Relaxed))) {
            Some(&backend) => backend,
            None => Self::available().last().unwrap_or(Self::Portable),
        }
    }

    /// The back ends that this processor can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        ALL.into_iter().filter(|&backend| detect(backend).is_some())
    }

    /// Makes this the back end of every key made from now on, in any thread.
    /// Existing keys keep theirs.
    pub fn select(self) -> Result<(), Error> {
        detect(self).ok_or(Error::UnsupportedBackend(self))?;
        ACTIVE.store(self as u8, Ordering::Relaxed);
        Ok(())
    }

    /// `portable`, `ssse3`, `avx2`, `avx512` or `neon`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Ssse3 => "ssse3",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        ALL.into_iter()
            .find(|backend| backend.name() == name)
            .ok_or_else(|| Error::UnknownBackend(name.into()))
    }
}

/// Proof that the processor can run a back end: only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu {
    backend: Backend,
    optional_clmul: bool,
}

#[cfg(test)]
std::thread_local! {
    static PRETENDED: core::cell::Cell<Option<Cpu>> = const { core::cell::Cell::new(None) };
}

impl Cpu {
    /// What a new key should use.
    pub(crate) fn active() -> Self {
        #[cfg(test)]
        if let Some(cpu) = PRETENDED.get() {
            return cpu;
        }
        detect(Backend::active()).expect("only a detected back end is ever active")
    }

    /// Makes this the active path for the rest of the calling test.
    #[cfg(test)]
    pub(super) fn pretend(self) {
        PRETENDED.set(Some(self));
    }

    /// Every path that this processor can run, those without the optional multiply included.
    #[cfg(test)]
    pub(crate) fn all() -> alloc::vec::Vec<Self> {
        let mut all = alloc::vec::Vec::new();
        for cpu in ALL.into_iter().filter_map(detect) {
            all.push(cpu);
            if cpu.optional_clmul {
                all.push(Self {
                    optional_clmul: false,
                    ..cpu
                });
            }
        }
        all
    }

    pub(crate) fn backend(self) -> Backend {
        self.backend
    }

    /// Whether the back end's optional carry-less multiply is there: PCLMUL for `ssse3`,
    /// VPCLMULQDQ for `avx2`, PMULL for `neon`.
    pub(super) fn optional_clmul(self) -> bool {
        self.optional_clmul
    }
}

fn detect(backend: Backend) -> Option<Cpu> {
    let optional_clmul = match backend {
        Backend::Portable => false,
        _ => detect_vectors(backend)?,
    };
    Some(Cpu {
        backend,
        optional_clmul,
    })
}

/// `None` if the back end cannot run; otherwise, whether its optional multiply is there.
#[cfg(target_arch = "x86_64")]
fn detect_vectors(backend: Backend) -> Option<bool> {
    cpufeatures::new!(ssse3, "ssse3");
    cpufeatures::new!(pclmul, "pclmulqdq");
    cpufeatures::new!(avx2, "avx2", "fma", "pclmulqdq");
    cpufeatures::new!(vpclmul, "vpclmulqdq");
    cpufeatures::new!(
        avx512,
        "avx512f",
        "avx512bw",
        "avx512dq",
        "avx512vl",
        "avx512vbmi",
        "avx512vbmi2",
        "avx512vnni",
        "gfni",
        "vpclmulqdq"
    );
    match backend {
        Backend::Ssse3 if ssse3::get() => Some(pclmul::get()),
        Backend::Avx2 if avx2::get() => Some(vpclmul::get()),
        Backend::Avx512 if avx2::get() && avx512::get() => Some(false),
        _ => None,
    }
}

#[cfg(target_arch = "aarch64")]
fn detect_vectors(backend: Backend) -> Option<bool> {
    // Rust's `aes` feature includes PMULL.
    cpufeatures::new!(pmull, "aes");
    let usable = cfg!(all(target_feature = "neon", target_endian = "little"));
    (usable && backend == Backend::Neon).then(pmull::get)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn detect_vectors(_: Backend) -> Option<bool> {
    None
}
