//! Buffers for secrets.

use alloc::boxed::Box;
use alloc::vec;
use core::ops::{Deref, DerefMut};

/// A buffer on the heap that is wiped on drop. `Zeroizing` writes one element at a time, which
/// would cost as much as a whole evaluation of the PRF.
#[derive(Clone)]
pub(crate) struct Wiped<T: Copy + Default>(Box<[T]>);

impl<T: Copy + Default> Wiped<T> {
    pub(crate) fn new(len: usize) -> Self {
        Self(vec![T::default(); len].into())
    }

    pub(crate) fn wipe(&mut self) {
        self.0.fill(T::default());
        zeroize::optimization_barrier(&*self.0);
    }
}

impl<T: Copy + Default> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.wipe();
    }
}

impl<T: Copy + Default> Deref for Wiped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy + Default> DerefMut for Wiped<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
