//! Pointers for vector loads and stores, checked against their slices.

use super::simd::Integer;
use crate::backend::Out;

/// Panics unless a `V` from item `at` on lies within `len` items of type `T`.
#[inline(always)]
fn check_bounds<T, V>(len: usize, at: usize) {
    let items = const { size_of::<V>().div_ceil(size_of::<T>()) };
    assert!(items <= len && at <= len - items);
}

/// Where to load a `V` from `data[at]` on.
#[inline(always)]
pub(crate) fn source<T: Integer, V>(data: &[T], at: usize) -> *const V {
    check_bounds::<T, V>(data.len(), at);
    data.as_ptr().wrapping_add(at).cast()
}

#[inline(always)]
pub(crate) fn target<T: Integer, V>(data: &mut [T], at: usize) -> *mut V {
    check_bounds::<T, V>(data.len(), at);
    data.as_mut_ptr().wrapping_add(at).cast()
}

#[inline(always)]
pub(crate) fn unwritten_target<T, V>(out: Out<'_, T>, offset: usize) -> *mut V {
    check_bounds::<u8, V>(size_of::<T>(), offset);
    out.as_mut_ptr().wrapping_byte_add(offset).cast()
}
