//! Containers that wipe themselves.
//!
//! `Zeroizing` writes a byte at a time, which would cost more than encrypting a short message.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use bytemuck::Pod;
use zeroize::Zeroize;

/// Sets `values` to zero, in a way that the compiler may not drop.
pub(crate) fn wipe<T: Pod>(values: &mut [T]) {
    bytemuck::fill_zeroes(values);
    zeroize::optimization_barrier(values);
}

/// A value that is wiped on drop.
#[derive(Clone)]
pub(crate) struct Secret<T: Pod>(pub(crate) T);

impl<T: Pod> Secret<T> {
    pub(crate) fn zeroed() -> Self {
        Self(T::zeroed())
    }
}

impl<T: Pod> Deref for Secret<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Pod> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Pod> Drop for Secret<T> {
    fn drop(&mut self) {
        wipe(core::slice::from_mut(&mut self.0));
    }
}

/// A slice on the heap that is wiped on drop. It never grows, so it leaves no copies.
#[derive(Clone)]
pub(crate) struct SecretSlice<T: Pod>(Box<[T]>);

impl<T: Pod> SecretSlice<T> {
    pub(crate) fn zeroed(len: usize) -> Self {
        Self(bytemuck::zeroed_slice_box(len))
    }
}

impl<T: Pod> Deref for SecretSlice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod> DerefMut for SecretSlice<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T: Pod> Drop for SecretSlice<T> {
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// A box whose whole block is wiped after its value is dropped. Boxing copies a value's padding
/// and unused enum space from the stack, and with them whatever a kernel has spilled there.
pub(crate) struct SecretBox<T>(Vec<T>);

impl<T> SecretBox<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(alloc::vec![value])
    }
}

impl<T> Deref for SecretBox<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0[0]
    }
}

impl<T> DerefMut for SecretBox<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }
}

impl<T> Drop for SecretBox<T> {
    fn drop(&mut self) {
        self.0.clear();
        self.0.spare_capacity_mut().zeroize();
    }
}
