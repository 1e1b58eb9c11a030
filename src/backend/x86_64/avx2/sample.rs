//! The rejection samplers. They read their lane straight from the interleaved states.

use core::arch::x86_64::*;

use super::vector::{Vector, load, load_half, load_word, splat, store, store_word};
use crate::backend::kernels::Interleaved;
use crate::backend::{Eta, N, NttPoly, Q, SHAKE128_WORDS, SHAKE256_WORDS, SmallPoly, States};
use crate::secret::declassify;

/// For each set of eight draws to keep, as a bit mask, their indices.
static KEPT: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut i = 0;
    while i < 256 * 8 {
        let (mask, bit) = (i / 8, i % 8);
        if mask >> bit & 1 == 1 {
            table[mask][(mask & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        i += 1;
    }
    table
};

/// Groups of eight draws in a block of SHAKE128.
const GROUPS: usize = SHAKE128_WORDS / 3;

/// The eight 23-bit draws in words 3·group to 3·group + 2.
#[target_feature(enable = "avx2")]
#[inline]
fn uniform_draws(states: &Interleaved<4>, lane: usize, group: usize) -> Vector {
    #[rustfmt::skip]
    const THREE_BYTES: [i8; 32] = [
        0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1,
        12, 13, 14, -1, 15, 0, 1, -1, 2, 3, 4, -1, 5, 6, 7, -1,
    ];
    let word = |i: usize| _mm256_set1_epi64x(states.word(lane, 3 * group + i).cast_signed());
    // Words 0, 1 in the low half and 2, 1 in the high one: broadcasts and blends need no shuffle port.
    let words = _mm256_blend_epi32::<0x30>(_mm256_blend_epi32::<0x03>(word(1), word(0)), word(2));
    _mm256_and_si256(_mm256_shuffle_epi8(words, load(&THREE_BYTES, 0)), splat(0x7f_ffff))
}

#[target_feature(enable = "avx2")]
#[inline]
fn below_q(draws: Vector) -> u8 {
    _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(splat(Q), draws))) as u8
}

/// Stores the first `COUNT` groups as they are, and tells whether every draw was below q.
#[target_feature(enable = "avx2")]
#[inline]
fn store_all<const COUNT: usize>(states: &Interleaved<4>, lane: usize, out: &mut [i32]) -> bool {
    let out = &mut out[..8 * COUNT];
    let mut highest = splat(0);
    for group in 0..COUNT {
        let draws = uniform_draws(states, lane, group);
        highest = _mm256_max_epu32(highest, draws);
        store(out, 8 * group, draws);
    }
    below_q(highest) == 0xff
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn uniform(states: &Interleaved<4>, lane: usize, a: &mut NttPoly, filled: usize) -> usize {
    const LAST_GROUPS: usize = N / 8 % GROUPS;
    // One draw in a thousand is discarded, so 19 blocks in 20 need no compacting.
    let out = &mut a.0[filled..];
    if out.len() >= 8 * GROUPS {
        if store_all::<GROUPS>(states, lane, out) {
            return filled + 8 * GROUPS;
        }
    } else if out.len() == 8 * LAST_GROUPS && store_all::<LAST_GROUPS>(states, lane, out) {
        return N;
    }
    filled + compact_uniform(states, lane, out)
}

#[target_feature(enable = "avx2,popcnt")]
#[inline(never)]
fn compact_uniform(states: &Interleaved<4>, lane: usize, out: &mut [i32]) -> usize {
    let mut kept = [0; 8 * GROUPS];
    let mut count = 0;
    for group in 0..GROUPS {
        let draws = uniform_draws(states, lane, group);
        let mask = below_q(draws);
        let indices = _mm256_cvtepu8_epi32(load_word(&KEPT[usize::from(mask)], 0));
        store(&mut kept, count, _mm256_permutevar8x32_epi32(draws, indices));
        count += mask.count_ones() as usize;
    }
    let count = count.min(out.len());
    out[..count].copy_from_slice(&kept[..count]);
    count
}

/// Writes up to a block past the 256th coefficient, into the part of `s` that is mirrored later.
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn secret(
    eta: Eta,
    states: &Interleaved<4>,
    lane: usize,
    s: &mut SmallPoly,
    mut filled: usize,
) -> usize {
    let (limit, coefficients) = eta.half_byte_table();
    for i in 0..SHAKE256_WORDS {
        if filled >= N {
            break;
        }
        let bytes = _mm_cvtsi64_si128(states.word(lane, i).cast_signed());
        let draws = _mm_and_si128(_mm_unpacklo_epi8(bytes, _mm_srli_epi64::<4>(bytes)), _mm_set1_epi8(15));
        // A discarded draw says nothing about the draws that are kept.
        let mask = declassify(_mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(limit), draws)));
        let values = _mm_shuffle_epi8(load_half(coefficients, 0), draws);
        for (mask, values) in [(mask as u8, values), ((mask >> 8) as u8, _mm_srli_si128::<8>(values))] {
            store_word(&mut s.0, filled, _mm_shuffle_epi8(values, load_word(&KEPT[usize::from(mask)], 0)));
            filled += mask.count_ones() as usize;
        }
    }
    filled.min(N)
}
