//! Memory for kernels to write their results to, which on x86-64 is not cleared first.
//!
//! Its contents are arbitrary, so a caller writes every item before reading it. Builds with debug
//! assertions fill it with a pattern, which spoils a result that uses it. `tests/constant-time` has
//! memcheck watch the calls that end early, whose results would not show it.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::{NttPoly, Poly, SmallPoly, T0Poly};

/// # Safety
///
/// The type has no padding, and any bytes are a value of it.
pub(crate) unsafe trait AnyBytes: Sized {}

// SAFETY: an integer.
unsafe impl AnyBytes for u8 {}
// SAFETY: an array has no padding of its own.
unsafe impl<T: AnyBytes, const LEN: usize> AnyBytes for [T; LEN] {}
// SAFETY: this and the next three are arrays of integers that fill their alignment exactly.
unsafe impl AnyBytes for Poly {}
// SAFETY: as above.
unsafe impl AnyBytes for NttPoly {}
// SAFETY: as above.
unsafe impl AnyBytes for SmallPoly {}
// SAFETY: as above.
unsafe impl AnyBytes for T0Poly {}

/// Gives `slots` arbitrary values.
#[inline(always)]
pub(crate) fn scratch<T: AnyBytes>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    #[cfg(all(x86_64_backends, not(debug_assertions), not(miri)))]
    freeze(slots);
    #[cfg(not(all(x86_64_backends, not(debug_assertions), not(miri))))]
    // SAFETY: this writes to the slice and no further.
    unsafe {
        slots.as_mut_ptr().write_bytes(0xa5, slots.len());
    }
    // SAFETY: every byte now has a value, any will do, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { &mut *(core::ptr::from_mut(slots) as *mut [T]) }
}

/// Makes whatever bytes are in `slots` their values.
#[cfg(all(x86_64_backends, not(debug_assertions), not(miri)))]
#[inline(always)]
fn freeze<T>(slots: &mut [MaybeUninit<T>]) {
    const PAGE: usize = 4096;
    let (start, len) = (slots.as_mut_ptr().cast::<u8>(), size_of_val(slots));
    // A page that an allocator gave up with MADV_FREE can turn to zeros until it is written.
    for offset in (0..len).step_by(PAGE).chain(len.checked_sub(1)) {
        // SAFETY: the offset is within the slice.
        unsafe { start.add(offset).write(0) };
    }
    // SAFETY: a comment, which the compiler must take for code that wrote the bytes that are there.
    // Every page has been written, so they stay as they are.
    unsafe { core::arch::asm!("/* {} */", in(reg) start, options(nostack, preserves_flags)) };
}

/// `len` arbitrary values on the heap.
#[cfg(feature = "alloc")]
pub(crate) fn boxed_scratch<T: AnyBytes>(len: usize) -> alloc::boxed::Box<[T]> {
    let mut slots = alloc::boxed::Box::new_uninit_slice(len);
    scratch(&mut slots);
    // SAFETY: `scratch` gave every item a value.
    unsafe { slots.assume_init() }
}
