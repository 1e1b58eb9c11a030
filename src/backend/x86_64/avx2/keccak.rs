//! Keccak-f\[1600\] on four states, one per 64-bit lane.

use core::arch::x86_64::*;

use super::vector::{Vector, load, store};
use crate::backend::kernels::Interleaved;
use crate::backend::x86_64::keccak::permutation;

pub(in crate::backend::x86_64) const ROTATE_8: [u8; 32] = byte_rotation(1);
pub(in crate::backend::x86_64) const ROTATE_56: [u8; 32] = byte_rotation(7);

/// The shuffle that rotates each word left by whole bytes: one instruction in place of three.
const fn byte_rotation(bytes: usize) -> [u8; 32] {
    let mut shuffle = [0; 32];
    let mut i = 0;
    while i < 32 {
        shuffle[i] = ((i & 8) + (i + 8 - bytes) % 8) as u8;
        i += 1;
    }
    shuffle
}

#[target_feature(enable = "avx2")]
#[inline]
fn rotate<const BITS: i32>(a: Vector) -> Vector {
    match BITS {
        0 => a,
        8 => _mm256_shuffle_epi8(a, load(&ROTATE_8, 0)),
        56 => _mm256_shuffle_epi8(a, load(&ROTATE_56, 0)),
        _ => _mm256_or_si256(_mm256_slli_epi64::<BITS>(a), _mm256_srl_epi64(a, _mm_cvtsi32_si128(64 - BITS))),
    }
}

#[cfg_attr(all(asm_kernels, not(test)), allow(dead_code))]
#[target_feature(enable = "avx2")]
pub(in crate::backend::x86_64) fn permute_four(states: &mut Interleaved<4>) {
    let splat = |word: u64| _mm256_set1_epi64x(word.cast_signed());
    let mut words = [splat(0); 25];
    for (word, lanes) in words.iter_mut().zip(&states.0) {
        *word = load(lanes, 0);
    }
    permutation!(&mut words, _mm256_xor_si256, _mm256_andnot_si256, rotate, splat);
    for (word, lanes) in words.iter().zip(&mut states.0) {
        store(lanes, 0, *word);
    }
}
