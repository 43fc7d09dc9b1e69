//! Vectors of `f64`, over which the transform is written once.
//!
//! As in [`lanes`](crate::backend::lanes), only a dispatcher that has checked the processor names a
//! vector type. A slice given to a load or store may be longer than the vector.

/// Evaluates `$body`, which may call only `#[inline(always)]` code, with `$vector`'s instructions.
///
/// Kernels also use this inside one another. The optimiser dissolves the inner ones, but without it
/// they stay functions, and keep a kernel's every temporary from taking room in one stack frame.
/// Only a whole pass or a few vector operations are sure to be dissolved.
macro_rules! kernel {
    ($vector:ty, $body:expr) => {
        <$vector>::run(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use kernel;

/// Defines a vector type's `run`.
macro_rules! run_with {
    ($features:literal) => {
        #[inline(always)]
        fn run<T>(kernel: impl FnOnce() -> T) -> T {
            #[inline]
            #[target_feature(enable = $features)]
            fn compiled<T>(kernel: impl FnOnce() -> T) -> T {
                kernel()
            }
            // SAFETY: vector types are named only by dispatchers, which have checked the processor.
            unsafe { compiled(kernel) }
        }
    };
}

/// Implements methods whose bodies use the vector type's instructions, on slices that they check.
macro_rules! methods {
    ($(fn $name:ident($($argument:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($argument)*) $(-> $output)? {
            // SAFETY: vector types are named only by dispatchers, which have checked the processor.
            // Every pointer comes from a slice that was cut to the length of the access.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(super) mod avx512;
#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
#[cfg(target_arch = "x86_64")]
pub(super) mod ssse3;

use core::ops::{Add, BitAnd, Mul, Sub};

/// `f64` lanes. A product and its sum are rounded once where the processor can, else twice.
pub(super) trait Reals:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
{
    type Halves: Halves;
    /// 2, 4 or 8.
    const LANES: usize = size_of::<Self>() / 8;

    /// See [`kernel`].
    fn run<T>(kernel: impl FnOnce() -> T) -> T;

    fn splat(value: f64) -> Self;

    fn load(values: &[f64]) -> Self;

    /// Lane `i` is `values[i % 4]`.
    #[inline(always)]
    fn load_repeating(values: &[f64]) -> Self {
        Self::load(values)
    }

    fn store(self, out: &mut [f64]);

    /// Writes lane `i` of the four vectors at `out[stride * i..][..4]`.
    fn store_columns(rows: [Self; 4], out: &mut [f64], stride: usize);

    /// `self + a·b`.
    fn add_product(self, a: Self, b: Self) -> Self;

    /// `self - a·b`.
    fn sub_product(self, a: Self, b: Self) -> Self;

    /// Each lane's representation, shifted right by four bits.
    fn without_fraction(self) -> Self;

    /// The low 32 bits of each lane: two lanes of `self`, then the same two of `other`, and so on.
    fn low_halves(self, other: Self) -> Self::Halves;

    /// The high 32 bits, in the same order.
    fn high_halves(self, other: Self) -> Self::Halves;
}

/// Twice as many `u32` lanes, which wrap.
pub(super) trait Halves: Copy + Sub<Output = Self> {
    fn load(values: &[u32]) -> Self;

    fn store(self, out: &mut [u32]);

    /// `bits` is always a constant, which the compiler folds into the instruction.
    fn shift_left(self, bits: i32) -> Self;

    fn shift_right(self, bits: i32) -> Self;

    /// Joins bits 8 to 19 of each lane, three bytes for a lane of `even` and the same one of `odd`.
    /// The lanes are taken in the order of [`half_of_pair`].
    fn pack_twelve_bits(even: Self, odd: Self, out: &mut [u8]);
}

/// The lane of [`Halves`] that holds the `pair`th pair of neighbouring coefficients in a run, as the
/// last pass leaves them for `Reals` with this many lanes.
pub(super) const fn half_of_pair(lanes: usize, pair: usize) -> usize {
    let (source, lane) = match lanes {
        8 => (pair / 8, pair % 2 * 4 + pair / 2 % 4),
        _ => (pair % 2, pair / 2),
    };
    lane / 2 * 4 + source * 2 + lane % 2
}

/// The byte shuffle that puts the top three bytes of each half in the order of packing. For up to
/// four lanes, each 16 bytes are shuffled on their own.
const fn packed_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let (mut bytes, mut i) = ([0; BYTES], 0);
    while i < BYTES / 4 * 3 {
        bytes[i] = (4 * half_of_pair(BYTES / 8, i / 3) + 3 - i % 3) as u8;
        i += 1;
    }
    bytes
}
