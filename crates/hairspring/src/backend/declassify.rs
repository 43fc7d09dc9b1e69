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

#[inline(always)]
fn make_public<T>(_value: &mut T) {}
