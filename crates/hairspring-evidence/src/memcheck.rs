//! Requests to valgrind's memcheck. It reports any branch or address that depends on undefined
//! memory, so memory marked undefined stands for a secret.
#![allow(unsafe_code)]

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MAKE_MEM_UNDEFINED: usize = 0x4d43_0001;
const MAKE_MEM_DEFINED: usize = 0x4d43_0002;
const GET_VBITS: usize = 0x4d43_0008;

/// valgrind's answer, or 0 without it.
#[cfg(target_arch = "x86_64")]
fn request(code: usize, [a, b, c]: [usize; 3]) -> usize {
    let (words, mut answer) = ([code, a, b, c, 0, 0], 0);
    // SAFETY: the rotations add up to 128 bits, so a processor changes only its flags. valgrind
    // takes them as a request, and writes only to `rdx` and to the buffer that `GET_VBITS` names.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3",
            "rol rdi, 13",
            "rol rdi, 61",
            "rol rdi, 51",
            "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_: usize, _: [usize; 3]) -> usize {
    0
}

fn mark<T>(code: usize, values: &mut [T]) {
    let address = values.as_mut_ptr().expose_provenance();
    request(code, [address, size_of_val(values), 0]);
}

/// Whether this is x86-64 code under valgrind.
pub fn is_running() -> bool {
    request(RUNNING_ON_VALGRIND, [0; 3]) > 0
}

/// The number of errors so far, repeats included.
pub fn errors() -> usize {
    request(COUNT_ERRORS, [0; 3])
}

/// Marks `values` as secret.
pub fn make_secret<T>(values: &mut [T]) {
    mark(MAKE_MEM_UNDEFINED, values);
}

/// Marks `values` as public.
pub fn make_public<T>(values: &mut [T]) {
    mark(MAKE_MEM_DEFINED, values);
}

/// Whether memcheck holds some bit of every byte to be secret, or `None` without memcheck.
pub fn is_secret(bytes: &[u8]) -> Option<bool> {
    let mut undefined = vec![0u8; bytes.len()];
    let from = bytes.as_ptr().expose_provenance();
    let to = undefined.as_mut_ptr().expose_provenance();
    let answered = request(GET_VBITS, [from, to, bytes.len()]) == 1;
    answered.then(|| !undefined.contains(&0))
}
