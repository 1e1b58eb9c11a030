//! The rejection samplers. They compress into a register: compressing to memory is slow on Zen 4.

use core::arch::x86_64::*;

use super::pack::spread;
use crate::backend::kernels::Interleaved;
use crate::backend::x86_64::simd::{Simd, Ymm, Zmm};
use crate::backend::{Eta, N, NttPoly, Q, SHAKE128_WORDS, SHAKE256_WORDS, SmallPoly, States};
use crate::secret::declassify;

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni,popcnt")]
pub(super) fn uniform(states: &Interleaved<8>, lane: usize, a: &mut NttPoly, mut filled: usize) -> usize {
    let v = Zmm::new();
    // Six words hold sixteen draws. The block ends halfway through the fourth vector.
    for first in [0, 6, 12, 18] {
        let words = (SHAKE128_WORDS - first).min(6);
        let mut packed = v.splat(0);
        for i in 0..words {
            packed = _mm512_mask_set1_epi64(packed, 1 << i, states.word(lane, first + i).cast_signed());
        }
        let draws = spread::<24>(packed, 0x7f_ffff);
        let keep = _mm512_mask_cmplt_epi32_mask(if words == 6 { 0xffff } else { 0xff }, draws, v.splat(Q));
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
