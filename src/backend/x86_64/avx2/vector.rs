//! Loads and stores that check their bounds, for the kernels that only AVX2 has.

use core::arch::x86_64::*;

use crate::backend::x86_64::simd::{Integer, Simd, Ymm};

pub(super) type Vector = __m256i;

/// The 32 bytes from `data[at]` on.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load<T: Integer>(data: &[T], at: usize) -> Vector {
    Ymm::new().load(data, at)
}

/// The 16 bytes from `data[at]` on.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load_half<T: Integer>(data: &[T], at: usize) -> __m128i {
    // SAFETY: the slice is 16 bytes long, and the load needs no alignment.
    unsafe { _mm_loadu_si128(data[at..][..2 * T::PER_WORD].as_ptr().cast()) }
}

/// The 8 bytes from `data[at]` on, then zeros.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load_word<T: Integer>(data: &[T], at: usize) -> __m128i {
    // SAFETY: the slice is 8 bytes long, and the load needs no alignment.
    unsafe { _mm_loadl_epi64(data[at..][..T::PER_WORD].as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn store<T: Integer>(data: &mut [T], at: usize, value: Vector) {
    Ymm::new().store(data, at, value);
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn store_half<T: Integer>(data: &mut [T], at: usize, value: __m128i) {
    // SAFETY: the slice is 16 bytes long and takes any bits, and the store needs no alignment.
    unsafe { _mm_storeu_si128(data[at..][..2 * T::PER_WORD].as_mut_ptr().cast(), value) }
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn store_word<T: Integer>(data: &mut [T], at: usize, value: __m128i) {
    // SAFETY: the slice is 8 bytes long and takes any bits, and the store needs no alignment.
    unsafe { _mm_storel_epi64(data[at..][..T::PER_WORD].as_mut_ptr().cast(), value) }
}

#[inline]
pub(super) fn prefetch<T>(data: &[T]) {
    for lines in 0..size_of_val(data).div_ceil(256) {
        for line in 0..4 {
            let address = data.as_ptr().cast::<i8>().wrapping_add(256 * lines + 64 * line);
            #[allow(unused_unsafe, reason = "newer compilers make it safe")]
            // SAFETY: every x86-64 CPU has the instruction, and it cannot fault at any address.
            unsafe {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        }
    }
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn splat(x: i32) -> Vector {
    _mm256_set1_epi32(x)
}

#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn halves(v: Vector) -> (__m128i, __m128i) {
    (_mm256_castsi256_si128(v), _mm256_extracti128_si256::<1>(v))
}
