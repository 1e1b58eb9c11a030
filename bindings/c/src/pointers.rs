//! From C's pointers and lengths to Rust's references, refusing what can be seen to be wrong.

use std::{ptr, slice};

use crate::status::{Failure, MLDSA_ERR_LENGTH, MLDSA_ERR_NULL_POINTER, Outcome};

/// # Safety
/// Unless null, `data` points to `len` values that do not change while the slice lives.
pub(crate) unsafe fn input<'a, T>(data: *const T, len: usize) -> Outcome<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    check_array(data, len)?;
    // SAFETY: not null and not too long, as just checked; the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(data, len) })
}

pub(crate) fn check_array<T>(data: *const T, len: usize) -> Outcome {
    if data.is_null() && len > 0 {
        Err(Failure(MLDSA_ERR_NULL_POINTER))
    } else if len > isize::MAX as usize / size_of::<T>() {
        Err(Failure(MLDSA_ERR_LENGTH))
    } else {
        Ok(())
    }
}

/// # Safety
/// Unless null, `key` came from [`create`] and has not been freed.
pub(crate) unsafe fn handle<'a, T>(key: *const T) -> Outcome<&'a T> {
    // SAFETY: the caller's promise.
    unsafe { key.as_ref() }.ok_or(Failure(MLDSA_ERR_NULL_POINTER))
}

/// # Safety
/// As [`handle`], and nothing else uses the value while the reference lives.
pub(crate) unsafe fn handle_mut<'a, T>(value: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: the caller's promise.
    unsafe { value.as_mut() }.ok_or(Failure(MLDSA_ERR_NULL_POINTER))
}

/// Stores a new handle in `out`, or null if making it fails.
///
/// # Safety
/// Unless null, `out` can be written.
pub(crate) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    check_array(out, 1)?;
    // SAFETY: not null, as just checked; the caller vouches for the rest.
    unsafe {
        out.write(ptr::null_mut());
        out.write(Box::into_raw(Box::new(make()?)));
    }
    Ok(())
}

/// # Safety
/// Unless null, `key` came from [`create`], and is not used again.
pub(crate) unsafe fn destroy<T>(key: *mut T) {
    if !key.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(key) });
    }
}

/// Writes the length of `bytes`, and then the bytes, unless `data` is null and `capacity` is 0.
///
/// # Safety
/// Unless null, `data` can take `capacity` bytes and `len` can be written.
pub(crate) unsafe fn write_sized(bytes: &[u8], data: *mut u8, capacity: usize, len: *mut usize) -> Outcome {
    check_array(len, 1)?;
    check_array(data, capacity)?;
    // SAFETY: not null, as just checked; the caller vouches for the rest.
    unsafe { len.write(bytes.len()) };
    if !data.is_null() {
        // SAFETY: the caller's promise, since this is at most `capacity`.
        unsafe { Output::new(data, capacity.min(bytes.len()), bytes.len()) }?.write(bytes);
    }
    Ok(())
}

/// A caller's buffer of the right length. It may be uninitialised, so it never becomes a slice.
pub(crate) struct Output {
    data: *mut u8,
    len: usize,
}

impl Output {
    /// # Safety
    /// Unless null, `data` can take `len` bytes for as long as the result lives.
    pub(crate) unsafe fn new(data: *mut u8, len: usize, expected: usize) -> Outcome<Self> {
        check_array(data, expected)?;
        if len == expected { Ok(Self { data, len }) } else { Err(Failure(MLDSA_ERR_LENGTH)) }
    }

    pub(crate) fn write(&self, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.len);
        // SAFETY: `new` was promised room for `len` bytes, and `bytes` is the library's own memory.
        unsafe { self.data.copy_from_nonoverlapping(bytes.as_ptr(), self.len) };
    }
}
