//! Large zeroed arrays, on large pages where the system gives them.
//!
//! The table and the network are read at random, so with small pages most reads miss the TLB.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use anyhow::{Context, Result};
use bytemuck::Zeroable;

#[cfg(target_family = "wasm")]
use super::heap::Pages;
#[cfg(not(any(windows, target_family = "wasm")))]
use super::mapped::Pages;
#[cfg(windows)]
use super::windows::Pages;

/// A slice that starts zeroed and aligned to a page. Its elements are never dropped.
pub struct LargeArray<T> {
    pages: Pages,
    len: usize,
    elements: PhantomData<T>,
}

impl<T: Zeroable> LargeArray<T> {
    pub fn zeroed(len: usize) -> Result<Self> {
        let bytes = len.saturating_mul(size_of::<T>());
        let pages =
            Pages::zeroed(bytes).with_context(|| format!("cannot allocate {} MB", bytes >> 20))?;
        Ok(Self { pages, len, elements: PhantomData })
    }
}

impl<T> LargeArray<T> {
    #[inline(always)]
    fn start(&self) -> *mut T {
        self.pages.start().cast()
    }
}

impl<T> Deref for LargeArray<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is ours, has `len` aligned elements from `start`, and began as
        // zeros, which are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for LargeArray<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_zeroed_aligned_and_writable() {
        let mut array = LargeArray::<u32>::zeroed(1_000_000).unwrap();
        assert_eq!(array.as_ptr().addr() % 4096, 0);
        array[999_999] = 7;
        assert_eq!(array.iter().sum::<u32>(), 7);
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(LargeArray::<u64>::zeroed(usize::MAX / 16).is_err());
    }
}
