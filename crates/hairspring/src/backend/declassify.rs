//! The only two places where a value that depends on a key becomes public.

/// Marks where SPRING-RS rejected coefficients as public. The lengths of its blocks follow.
#[inline(always)]
pub(crate) fn rejections<T>(positions: &mut T) {
    make_public(positions);
}

/// Marks a decision to accept or refuse as public, and returns it.
#[inline(always)]
pub(crate) fn verdict(accepted: subtle::Choice) -> bool {
    let mut accepted = accepted.unwrap_u8();
    make_public(&mut accepted);
    accepted == 1
}

#[cfg(not(hairspring_valgrind))]
#[inline(always)]
fn make_public<T>(_value: &mut T) {}

/// Tells valgrind's memcheck that `value` is defined. Only `scripts/constant-time` builds this.
#[cfg(hairspring_valgrind)]
#[inline(always)]
fn make_public<T>(value: &mut T) {
    const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
    let address = core::ptr::from_mut(value).expose_provenance();
    let request = [MAKE_MEM_DEFINED, address, size_of::<T>(), 0, 0, 0];
    // SAFETY: the rotations add up to 128 bits, so a processor changes only its flags. valgrind
    // takes them as a request, reads it at `rax` and answers in `rdx`.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") request.as_ptr(),
            out("rdx") _,
            options(nostack),
        );
    }
}
