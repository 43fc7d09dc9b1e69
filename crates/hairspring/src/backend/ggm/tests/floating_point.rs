//! The transform's bound at its limit, and its claims about the floating-point environment.

use core::arch::asm;

use super::{Case, shape};
use crate::backend::Cpu;
use crate::backend::ggm::fft::suits;

/// Runs `work` in one of the four rounding modes, and says whether any result was subnormal.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn underflows_in_mode(mode: u32, work: &dyn Fn()) -> bool {
    const DEFAULT: u32 = 0x1f80;
    const SUBNORMAL_OPERAND_OR_RESULT: u32 = 0x12;
    let mut status = DEFAULT | mode << 13;
    // SAFETY: this thread alone is affected, and only the kernels run before the mode is restored.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &status) };
    work();
    // SAFETY: both operands are words of ours.
    unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut status, in(reg) &DEFAULT) };
    assert_eq!(status >> 13 & 3, mode);
    status & SUBNORMAL_OPERAND_OR_RESULT != 0
}

#[cfg(target_arch = "aarch64")]
#[inline(never)]
fn underflows_in_mode(mode: u32, work: &dyn Fn()) -> bool {
    const UNDERFLOW: u64 = 8;
    let status: u64;
    // SAFETY: this thread alone is affected, and only the kernels run before the mode is restored.
    unsafe { asm!("msr fpsr, xzr", "msr fpcr, {}", in(reg) u64::from(mode) << 22) };
    work();
    // SAFETY: zero is the default mode.
    unsafe { asm!("mrs {}, fpsr", "msr fpcr, xzr", out(reg) status) };
    status & UNDERFLOW != 0
}

#[test]
fn the_largest_shapes_are_exact_in_every_rounding_mode() {
    for shape in [
        shape(256, 4, 6, 4),
        shape(256, 1, 6, 6),
        shape(64, 1, 15, 7),
    ] {
        let larger = super::Shape {
            rank: shape.rank + 1,
            ..shape
        };
        assert!(suits(shape) && !suits(larger), "{shape:?} is at the limit");
        let cases = Case::extremes(shape);
        for cpu in Cpu::all() {
            for mode in 0..4 {
                let check = || cases.iter().for_each(|case| case.check_whole(cpu));
                assert!(!underflows_in_mode(mode, &check));
            }
        }
    }
}

#[test]
fn an_underflow_would_be_noticed() {
    use core::hint::black_box;
    assert!(underflows_in_mode(0, &|| {
        black_box(black_box(f64::MIN_POSITIVE) / 3.0);
    }));
}

#[test]
fn every_offered_ring_set_gets_the_transform() {
    for (degree, rank, secret_bits) in [(128, 5, 4), (128, 6, 2), (256, 3, 4)] {
        assert!(suits(shape(degree, rank, 16, secret_bits)));
    }
}
