//! Key expansion with SHAKE256.

use alloc::vec;
use alloc::vec::Vec;

use shake::{ExtendableOutput, Shake256, Update, XofReader};
use zeroize::Zeroizing;

/// The first `len` bytes of `expand(name, key)`, from section 1 of the specification.
pub(crate) fn expand(name: &str, key: &[u8], len: usize) -> Zeroizing<Vec<u8>> {
    let mut shake = Shake256::default();
    for part in [b"hairspring/v1/", name.as_bytes(), &[0], key] {
        shake.update(part);
    }
    let mut expanded = Zeroizing::new(vec![0; len]);
    shake.finalize_xof().read(&mut expanded);
    expanded
}
