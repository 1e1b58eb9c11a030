//! Loads and stores that check their bounds, and a few idioms that several kernels share.

use core::arch::x86_64::*;

use crate::backend::Q;

pub(super) type Vector = __m256i;

/// An integer type: it has no padding, and any bits are a value of it.
pub(super) trait Integer: Copy {
    const PER_WORD: usize = 8 / size_of::<Self>();
}
impl Integer for u8 {}
impl Integer for i8 {}
impl Integer for i16 {}
impl Integer for i32 {}
impl Integer for u64 {}

/// The 32 bytes from `data[at]` on.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load<T: Integer>(data: &[T], at: usize) -> Vector {
    // SAFETY: the slice is 32 bytes long, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(data[at..][..4 * T::PER_WORD].as_ptr().cast()) }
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
    // SAFETY: the slice is 32 bytes long and takes any bits, and the store needs no alignment.
    unsafe { _mm256_storeu_si256(data[at..][..4 * T::PER_WORD].as_mut_ptr().cast(), value) }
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

#[target_feature(enable = "avx2")]
pub(super) fn prefetch(bytes: &[u8]) {
    for byte in bytes.iter().step_by(64).chain(bytes.last()) {
        _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(byte).cast());
    }
}

/// Eight bytes from `data[at]` on, each in a 32-bit lane.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn load_widened(data: &[i8], at: usize) -> Vector {
    _mm256_cvtepi8_epi32(load_word(data, at))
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

/// `_mm256_mulhi_epu16`, which LLVM takes apart into 32-bit multiplications when an operand is
/// constant across a loop.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn multiply_high_u16(a: Vector, b: Vector) -> Vector {
    let product: Vector;
    // SAFETY: one AVX2 instruction on registers.
    unsafe {
        core::arch::asm!(
            "vpmulhuw {}, {}, {}",
            lateout(ymm_reg) product, in(ymm_reg) a, in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// The largest of the eight signed lanes.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn largest(v: Vector) -> i32 {
    let (low, high) = halves(v);
    let four = _mm_max_epi32(low, high);
    let two = _mm_max_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
    _mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
}

/// From [0, 2q) to [0, q). As unsigned numbers, the right candidate is the smaller one.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn reduce_once(x: Vector) -> Vector {
    _mm256_min_epu32(x, _mm256_sub_epi32(x, splat(Q)))
}

/// From [−q, 2q) to [0, q).
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn canonical(x: Vector) -> Vector {
    _mm256_min_epu32(reduce_once(x), _mm256_add_epi32(x, splat(Q)))
}

/// Restores the order of 32 values that two rounds of `pack` instructions narrowed to bytes.
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn order_packed_bytes(bytes: Vector) -> Vector {
    _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
}
