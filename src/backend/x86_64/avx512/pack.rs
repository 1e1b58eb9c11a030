//! Little-endian bit fields by byte permutes. Sixteen fields are one vector and 2·`BITS` bytes.

use core::arch::x86_64::*;

use crate::backend::vector::impl_bit_fields;
use crate::backend::vector::simd::Simd;
use crate::backend::x86_64::instructions::{Products, Zmm};
use crate::base::{Gamma2, N};

impl_bit_fields!(Zmm);

/// A bit for each byte of a slice of 1 to 64.
#[inline(always)]
fn byte_mask(bytes: &[u8]) -> u64 {
    assert!((1..=64).contains(&bytes.len()));
    u64::MAX >> (64 - bytes.len())
}

#[target_feature(enable = "avx512bw")]
#[inline]
pub(super) fn load_bytes(bytes: &[u8]) -> __m512i {
    // SAFETY: the mask covers the slice and no more, and masked-off bytes are not accessed.
    unsafe { _mm512_maskz_loadu_epi8(byte_mask(bytes), bytes.as_ptr().cast()) }
}

#[target_feature(enable = "avx512bw")]
#[inline]
fn store_bytes(bytes: &mut [u8], value: __m512i) {
    // SAFETY: as for the load.
    unsafe { _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), byte_mask(bytes), value) }
}

/// How to pack a vector once each pair of fields has been joined in a 64-bit lane.
struct Packing {
    /// Moves each pair to its place within a byte.
    shifts: [u64; 8],
    /// Move the even and the odd pairs to their bytes. Neighbours can share a byte, so one permute
    /// cannot move both.
    permutes: [[u8; 64]; 2],
}

impl Packing {
    const fn new(bits: usize) -> Self {
        // Byte 7 of a pair is then zero, and stands in for the bytes that a permute leaves alone.
        assert!(3 <= bits && 2 * bits + 7 <= 56);
        let mut packing = Self { shifts: [0; 8], permutes: [[7; 64]; 2] };
        let mut pair = 0;
        while pair < 8 {
            let start = 2 * bits * pair;
            packing.shifts[pair] = start as u64 % 8;
            let mut byte = 0;
            while 8 * byte < start % 8 + 2 * bits {
                packing.permutes[pair % 2][start / 8 + byte] = (8 * pair + byte) as u8;
                byte += 1;
            }
            pair += 1;
        }
        packing
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
#[inline]
fn pack<const BITS: usize>(bytes: &mut [u8], fields: impl Fn(usize) -> __m512i) {
    let (v, Packing { shifts, permutes }) = (Zmm::new(), const { &Packing::new(BITS) });
    let gap = _mm512_set1_epi64(32 - BITS as i64);
    let bytes = &mut bytes[..32 * BITS];
    for vector in 0..N / 16 {
        let at = 16 * vector;
        let pairs = _mm512_srlv_epi64(_mm512_sllv_epi32(fields(at), gap), gap);
        let pairs = _mm512_sllv_epi64(pairs, v.load(shifts, 0));
        let even = _mm512_permutexvar_epi8(v.load(&permutes[0], 0), pairs);
        let odd = _mm512_permutexvar_epi8(v.load(&permutes[1], 0), pairs);
        store_bytes(&mut bytes[at / 8 * BITS..][..2 * BITS], _mm512_or_si512(even, odd));
    }
}

/// Where in a run of four vectors to load one's fields from. Staying within the run spares a mask.
#[inline(always)]
const fn load_start(bits: usize, vector: usize) -> usize {
    let (first, last) = (2 * bits * vector, (8 * bits).saturating_sub(64));
    if first < last { first } else { last }
}

/// For each vector of a run, the permute that gives each lane the four bytes that start with its field.
/// Then the shifts that bring the fields down.
const fn unpacking(bits: usize) -> ([[u8; 64]; 4], [i32; 16]) {
    assert!(bits <= 24);
    let (mut permutes, mut shifts) = ([[0; 64]; 4], [0; 16]);
    let mut i = 0;
    while i < 4 * 64 {
        let start = bits * (i / 4);
        permutes[i / 64][i % 64] = (start / 8 + i % 4 - load_start(bits, i / 64)) as u8;
        shifts[i / 4 % 16] = start as i32 % 8;
        i += 1;
    }
    (permutes, shifts)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
#[inline]
fn unpack<const BITS: usize>(bytes: &[u8], at: usize) -> __m512i {
    let (v, (permutes, shifts)) = (Zmm::new(), const { &unpacking(BITS) });
    let (run, vector) = (&bytes[at / 64 * 8 * BITS..][..8 * BITS], at / 16 % 4);
    let packed = if BITS < 8 { load_bytes(run) } else { v.load(run, load_start(BITS, vector)) };
    let gathered = _mm512_permutexvar_epi8(v.load(&permutes[vector], 0), packed);
    let lowered =
        if BITS.is_multiple_of(8) { gathered } else { _mm512_srlv_epi32(gathered, v.load(shifts, 0)) };
    v.and(lowered, v.splat((1 << BITS) - 1))
}

/// The permute that keeps the first `keep` bytes of every `of`.
const fn compaction(keep: usize, of: usize) -> [u8; 64] {
    let mut permute = [0; 64];
    let mut i = 0;
    while i < 64 {
        permute[i] = (i / keep * of + i % keep) as u8;
        i += 1;
    }
    permute
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
#[inline]
fn pack_w1(gamma2: Gamma2, bytes: &mut [u8], w1: impl Fn(usize) -> __m512i) {
    let v = Zmm::new();
    for vector in 0..N / 64 {
        let (at, w1) = (64 * vector, w1(64 * vector));
        match gamma2 {
            Gamma2::Over32 => {
                let pairs = _mm512_maddubs_epi16(w1, v.splat_16(16 << 8 | 1));
                let packed = _mm512_permutexvar_epi8(v.load(const { &compaction(1, 2) }, 0), pairs);
                store_bytes(&mut bytes[at / 2..][..32], packed);
            }
            Gamma2::Over88 => {
                let fours = v.dot(_mm512_maddubs_epi16(w1, v.splat_16(64 << 8 | 1)), v.splat(4096 << 16 | 1));
                let packed = _mm512_permutexvar_epi8(v.load(const { &compaction(3, 4) }, 0), fours);
                store_bytes(&mut bytes[at / 4 * 3..][..48], packed);
            }
        }
    }
}
