//! Vectors of 128-bit polynomials over GF(2), for `R2`, the BCH code and the hashes.

#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
pub(super) mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use core::ops::{BitAnd, BitXor};

use bytemuck::Pod;

/// A polynomial as a little-endian integer, whose bit `i` is the coefficient of `x^i`.
pub(crate) type Block = [u8; 16];

/// One, two or four blocks, each of two 64-bit halves. Every operation is constant time.
pub(super) trait Carryless: Pod + BitAnd<Output = Self> + BitXor<Output = Self> {
    const BLOCKS: usize = size_of::<Self>() / 16;
    /// The same instructions on one block.
    type Single: Carryless;

    fn repeat(block: &Block) -> Self;
    /// The product of the low halves.
    fn mul_lows(self, other: Self) -> Self;
    /// The product of the high halves.
    fn mul_highs(self, other: Self) -> Self;
    fn swap_halves(self) -> Self;
    /// `self`'s high half, below `other`'s.
    fn zip_highs(self, other: Self) -> Self;
    /// Each half negated as an integer.
    fn negate_halves(self) -> Self;
    fn reverse_bytes(self) -> Self;

    #[inline(always)]
    fn splat(polynomial: u128) -> Self {
        Self::repeat(&polynomial.to_le_bytes())
    }

    /// The first `BLOCKS` of `blocks`.
    #[inline(always)]
    fn load(blocks: &[Block]) -> Self {
        bytemuck::pod_read_unaligned(blocks[..Self::BLOCKS].as_flattened())
    }

    #[inline(always)]
    fn blocks(&self) -> &[Block] {
        bytemuck::bytes_of(self).as_chunks().0
    }

    #[inline(always)]
    fn first(self) -> u128 {
        u128::from_le_bytes(self.blocks()[0])
    }

    /// The sum of the two halves, in both: Karatsuba's middle operand.
    #[inline(always)]
    fn fold(self) -> Self {
        self ^ self.swap_halves()
    }
}

/// Defines `$name(cpu, ..)`, which runs `$kernel::<C>(..)` on the widest carry-less multiply that
/// the back end has. The kernel and all that it calls must be `#[inline(always)]`.
macro_rules! on_carryless {
    ($(#[$meta:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),* $(,)?) $(-> $output:ty)? = $kernel:ident;) => {
        $(#[$meta])*
        $vis fn $name(cpu: $crate::backend::Cpu, $($arg: $type),*) $(-> $output)? {
            use $crate::backend::{Backend, carryless};
            #[cfg(target_arch = "x86_64")]
            {
                use $crate::backend::macros::run_if;
                run_if!(cpu.backend() == Backend::Avx512, "avx512f,avx512bw,avx512vl,vpclmulqdq",
                    $kernel, carryless::x86::Clmul512, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Avx2 && cpu.optional_clmul(), "avx2,vpclmulqdq",
                    $kernel, carryless::x86::Clmul256, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Avx2, "avx2,pclmulqdq",
                    $kernel, carryless::x86::Clmul128, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Ssse3 && cpu.optional_clmul(), "ssse3,pclmulqdq",
                    $kernel, carryless::x86::Clmul128, ($($arg: $type),*) $(-> $output)?);
            }
            #[cfg(target_arch = "aarch64")]
            {
                use $crate::backend::macros::run_if;
                run_if!(cpu.backend() == Backend::Neon && cpu.optional_clmul(), "neon,aes",
                    $kernel, carryless::neon::Neon<true>, ($($arg: $type),*) $(-> $output)?);
                run_if!(cpu.backend() == Backend::Neon, "neon",
                    $kernel, carryless::neon::Neon<false>, ($($arg: $type),*) $(-> $output)?);
            }

            // Out of line, so that the other back ends do not pay for its stack frame.
            #[inline(never)]
            fn portable($($arg: $type),*) $(-> $output)? {
                $kernel::<carryless::portable::Portable>($($arg),*)
            }
            debug_assert!(cpu.backend() == Backend::Portable || !cpu.optional_clmul());
            portable($($arg),*)
        }
    };
}
pub(super) use on_carryless;
