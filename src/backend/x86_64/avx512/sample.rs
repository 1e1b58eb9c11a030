//! The rejection samplers. They compress into a register: compressing to memory is slow on Zen 4.

use core::arch::x86_64::*;

use super::pack::spread;
use crate::backend::kernels::Interleaved;
use crate::backend::x86_64::simd::{Simd, Ymm, Zmm};
use crate::backend::{Eta, N, NttPoly, Q, SHAKE128_WORDS, SHAKE256_WORDS, SmallPoly, States};
use crate::secret::declassify;

/// Draws in a block of SHAKE128: three vectors and a half.
const DRAWS: usize = 8 * SHAKE128_WORDS / 3;

/// The 23-bit draws from 16·`vector` on, with zeros past the block's end.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
#[inline]
fn uniform_draws(states: &Interleaved<8>, lane: usize, vector: usize) -> __m512i {
    let mut packed = _mm512_setzero_si512();
    for (i, word) in (6 * vector..SHAKE128_WORDS).take(6).enumerate() {
        packed = _mm512_mask_set1_epi64(packed, 1 << i, states.word(lane, word).cast_signed());
    }
    spread::<24>(packed, 0x7f_ffff)
}

/// Stores the first `COUNT` draws as they are, and tells whether all were below q.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
#[inline]
fn store_all<const COUNT: usize>(states: &Interleaved<8>, lane: usize, out: &mut [i32]) -> bool {
    let (v, out) = (Zmm::new(), &mut out[..COUNT]);
    let mut highest = v.splat(0);
    for vector in 0..COUNT.div_ceil(16) {
        let draws = uniform_draws(states, lane, vector);
        highest = v.max(highest, draws);
        if 16 * (vector + 1) <= COUNT {
            v.store(out, 16 * vector, draws);
        } else {
            Ymm::new().store(out, 16 * vector, _mm512_castsi512_si256(draws));
        }
    }
    _mm512_cmpge_epi32_mask(highest, v.splat(Q)) == 0
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni,popcnt")]
pub(super) fn uniform(states: &Interleaved<8>, lane: usize, a: &mut NttPoly, filled: usize) -> usize {
    // One draw in a thousand is discarded, so 19 blocks in 20 need no compressing.
    let out = &mut a.0[filled..];
    if out.len() >= DRAWS {
        if store_all::<DRAWS>(states, lane, out) {
            return filled + DRAWS;
        }
    } else if out.len() == N % DRAWS && store_all::<{ N % DRAWS }>(states, lane, out) {
        return N;
    }
    compress_uniform(states, lane, a, filled)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni,popcnt")]
#[inline(never)]
fn compress_uniform(states: &Interleaved<8>, lane: usize, a: &mut NttPoly, mut filled: usize) -> usize {
    let v = Zmm::new();
    for (vector, in_block) in [0xffff, 0xffff, 0xffff, 0xff].into_iter().enumerate() {
        let draws = uniform_draws(states, lane, vector);
        let keep = _mm512_mask_cmplt_epi32_mask(in_block, draws, v.splat(Q));
        let kept = _mm512_mask_compress_epi32(draws, keep, draws);

        let out = &mut a.0[filled..];
        if out.len() >= 16 {
            v.store(out, 0, kept);
        } else {
            // SAFETY: the mask covers the slice and no more, and masked-off lanes are not accessed.
            unsafe { _mm512_mask_storeu_epi32(out.as_mut_ptr(), (1 << out.len()) - 1, kept) };
        }
        filled += keep.count_ones() as usize;
        if filled >= N {
            return N;
        }
    }
    filled
}

/// Writes up to a vector past the 256th coefficient, into the part of `s` that is mirrored later.
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,popcnt")]
pub(super) fn secret(
    eta: Eta,
    states: &Interleaved<8>,
    lane: usize,
    s: &mut SmallPoly,
    mut filled: usize,
) -> usize {
    let v = Ymm::new();
    let (limit, coefficients) = eta.half_byte_table();
    let coefficients = v.load([*coefficients; 2].as_flattened(), 0);
    // Two words hold 32 draws. The block's last word stands alone.
    for first in (0..SHAKE256_WORDS).step_by(2) {
        if filled >= N {
            break;
        }
        let word = |i: usize| states.word(lane, first + i).cast_signed();
        let bytes = _mm256_cvtepu8_epi16(_mm_set_epi64x(word(1), word(0)));
        let draws = v.and(_mm256_or_si256(bytes, v.shift_left_16(bytes, 4)), v.splat_8(15));
        let in_block = if first + 1 < SHAKE256_WORDS { u32::MAX } else { 0xffff };
        // A discarded draw says nothing about the draws that are kept.
        let keep = declassify(_mm256_mask_cmplt_epu8_mask(in_block, draws, v.splat_8(limit)));
        let values = v.look_up_8(coefficients, draws);
        v.store(&mut s.0, filled, _mm256_mask_compress_epi8(values, keep, values));
        filled += keep.count_ones() as usize;
    }
    filled.min(N)
}
