//! Macros that the kernels share.

/// Repeats `$body` for each listed index, so that arrays indexed by it stay in registers.
macro_rules! unroll {
    ($index:ident in [$($value:expr),*] $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })*
    };
}
pub(super) use unroll;

/// Implements methods that are each one intrinsic on the wrapped vectors.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($($method:ident($($other:ident)?) = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $method(self $(, $other: Self)?) -> Self {
            // SAFETY: vector types are named only by dispatchers, which have checked the processor.
            Self(unsafe { $intrinsic(self.0 $(, $other.0)?) })
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;

/// Implements binary operators that are each one intrinsic.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($vector:ty: $($operator:ident::$method:ident = $intrinsic:expr;)*) => {$(
        impl core::ops::$operator for $vector {
            type Output = Self;
            $crate::backend::macros::intrinsics! { $method(other) = $intrinsic; }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use operators;

/// Returns `$kernel::<$vector>(..)`, compiled with `$features`, if `$detected` holds.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! run_if {
    ($detected:expr, $features:literal, $kernel:ident, $vector:ty, ($($arg:ident: $type:ty),*) $(-> $output:ty)?) => {
        if $detected {
            #[target_feature(enable = $features)]
            fn compiled($($arg: $type),*) $(-> $output)? {
                $kernel::<$vector>($($arg),*)
            }
            // SAFETY: a `Cpu` exists only for features that the processor has.
            return unsafe { compiled($($arg),*) };
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use run_if;
