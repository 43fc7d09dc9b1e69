//! Vectors of 16-bit words, over which the SPRING kernels are written once.
//!
//! A vector is one, two or four *groups* of 16 bytes. No operation moves data between groups, so a
//! kernel for 128 bits is also one for 256 and 512. Words are little-endian in memory, and
//! arithmetic wraps. No operation branches on, or indexes memory by, the data in its lanes.

#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
pub(super) mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Backend, Cpu};

/// The most groups that any vector has.
pub(super) const MAX_GROUPS: usize = 4;

/// A cache line: storage that can be viewed as vectors of any width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line([u8; 64]);

/// The number of groups in this back end's vectors.
pub(super) fn groups(cpu: Cpu) -> usize {
    match cpu.backend() {
        Backend::Portable | Backend::Ssse3 | Backend::Neon => 1,
        Backend::Avx2 => 2,
        Backend::Avx512 => 4,
    }
}

/// The operators work on unsigned words.
pub(super) trait Lanes:
    Pod
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const BYTES: usize = size_of::<Self>();
    const GROUPS: usize = Self::BYTES / 16;
    /// Whether [`twiddle`](Self::twiddle) takes its factor `w` as the bytes `(w, -w)`, rather
    /// than as a signed word.
    const PAIRED_FACTORS: bool = false;
    /// Whether [`lookup`](Self::lookup) is one instruction.
    const FAST_LOOKUP: bool = true;
    /// Only for 64-byte vectors, and the one operation that crosses groups: moves the 8-byte
    /// elements that a public mask selects to the front.
    const COMPRESS: Option<fn(Self, u8) -> Self> = None;

    /// The same two words throughout.
    fn repeat_pair(words: &[u8; 4]) -> Self;
    /// Group `g` from `groups[g]`.
    fn gather(groups: [&[u8; 16]; MAX_GROUPS]) -> Self;

    #[inline(always)]
    fn splat(word: u16) -> Self {
        Self::repeat_pair(&(u32::from(word) * 0x1_0001).to_le_bytes())
    }

    /// The same group throughout.
    #[inline(always)]
    fn repeat(group: &[u8; 16]) -> Self {
        Self::gather([group; MAX_GROUPS])
    }

    /// The first `BYTES` of `bytes`.
    #[inline(always)]
    fn load(bytes: &[u8]) -> Self {
        bytemuck::pod_read_unaligned(&bytes[..Self::BYTES])
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8]) {
        bytes[..Self::BYTES].copy_from_slice(bytemuck::bytes_of(&self));
    }

    /// The bits of `set` where `self` has ones, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }

    /// The low half of each product of words.
    fn mul_low(self, other: Self) -> Self;
    /// The high half of each product of unsigned words.
    fn mul_high(self, other: Self) -> Self;
    /// The high half of each product of signed words.
    fn mul_high_signed(self, other: Self) -> Self;

    /// `(low byte - high byte) * w`, which is `self * w` modulo 257 for unsigned `self`.
    /// Needs `|w| <= 127`; the result is within `255 |w|` of zero.
    #[inline(always)]
    fn twiddle(self, factor: Self) -> Self {
        ((self & Self::splat(0xff)) - (self >> 8)).mul_low(factor)
    }

    /// All ones in each word that is zero, and zero in the others.
    fn zero_words(self) -> Self;
    /// All ones in each byte that is zero, and zero in the others.
    fn zero_bytes(self) -> Self;
    /// Bytes that are zero exactly where a byte of either operand is.
    fn merge_zeros(self, other: Self) -> Self;
    fn add_bytes(self, other: Self) -> Self;
    fn sub_bytes(self, other: Self) -> Self;
    /// Each byte of `indices`, which must be under 16, replaced by that byte of `self`'s group.
    fn lookup(self, indices: Self) -> Self;
    /// Shifts each byte right by one, bringing in the top bit of `other`'s byte. The bit that
    /// leaves must be zero.
    fn push_top_bit(self, other: Self) -> Self;
    /// Bit `i` is the top bit of byte `i`.
    fn top_bits(self) -> u64;

    /// In each group, the high bytes of `self`'s words and then those of `other`'s.
    fn pack_high_bytes(self, other: Self) -> Self;

    /// In each word, the high byte of `vectors[low]` below that of `vectors[high]`.
    /// A further vector must follow `vectors[low]`.
    #[inline(always)]
    fn zip_high_bytes(vectors: &[Self], low: usize, high: usize) -> Self {
        vectors[low] >> 8 | vectors[high] & Self::splat(0xff00)
    }

    /// In each group, alternate elements of `SIZE` bytes from the two operands: first from their
    /// lower halves, then from their upper halves.
    fn zip<const SIZE: usize>(self, other: Self) -> [Self; 2];
}

/// Transposes each group's 8 by 8 words.
#[inline(always)]
pub(super) fn transpose<V: Lanes>(x: [V; 8]) -> [V; 8] {
    let ([a0, a1], [a2, a3]) = (x[0].zip::<2>(x[1]), x[2].zip::<2>(x[3]));
    let ([a4, a5], [a6, a7]) = (x[4].zip::<2>(x[5]), x[6].zip::<2>(x[7]));
    let ([b0, b1], [b2, b3]) = (a0.zip::<4>(a2), a1.zip::<4>(a3));
    let ([b4, b5], [b6, b7]) = (a4.zip::<4>(a6), a5.zip::<4>(a7));
    let ([c0, c1], [c2, c3]) = (b0.zip::<8>(b4), b1.zip::<8>(b5));
    let ([c4, c5], [c6, c7]) = (b2.zip::<8>(b6), b3.zip::<8>(b7));
    [c0, c1, c2, c3, c4, c5, c6, c7]
}

/// Defines `$name(cpu, ..)`, which runs `$kernel::<V>(..)` on that back end's vectors.
/// The kernel and all that it calls must be `#[inline(always)]`, to be compiled for them.
macro_rules! on_lanes {
    ($(#[$meta:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $output:ty)? = $kernel:ident;) => {
        $(#[$meta])*
        $vis fn $name(cpu: $crate::backend::Cpu, $($arg: $type),*) $(-> $output)? {
            use $crate::backend::{Backend, lanes};
            #[cfg(target_arch = "x86_64")]
            {
                use $crate::backend::macros::run_if;
                run_if!(cpu.backend() == Backend::Avx512,
                    "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,gfni",
                    $kernel, lanes::x86::Avx512, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Avx2, "avx2",
                    $kernel, lanes::x86::Avx2, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Ssse3, "ssse3",
                    $kernel, lanes::x86::Ssse3, ($($arg: $type),*) $(-> $output)?);
            }
            #[cfg(target_arch = "aarch64")]
            $crate::backend::macros::run_if!(cpu.backend() == Backend::Neon, "neon",
                $kernel, lanes::neon::Neon, ($($arg: $type),*) $(-> $output)?);

            // Out of line, so that the other back ends do not pay for its stack frame.
            #[inline(never)]
            fn portable($($arg: $type),*) $(-> $output)? {
                $kernel::<lanes::portable::Portable>($($arg),*)
            }
            debug_assert_eq!(cpu.backend(), Backend::Portable);
            portable($($arg),*)
        }
    };
}
pub(super) use on_lanes;
