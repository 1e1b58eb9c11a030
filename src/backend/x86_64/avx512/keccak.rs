//! Keccak-f\[1600\] on one, two, four or eight states. At each width they fit in the registers,
//! rotations are one instruction, and the compiler merges the logic into `vpternlogq`.

use core::arch::x86_64::*;

use crate::backend::State;
use crate::backend::kernels::Interleaved;
use crate::backend::x86_64::keccak::permutation;
use crate::backend::x86_64::simd::{Simd, Ymm, Zmm};

#[target_feature(enable = "avx512f,avx512vl")]
pub(super) fn permute(state: &mut State) {
    let splat = |word: u64| _mm_cvtsi64_si128(word.cast_signed());
    let mut words = [splat(0); 25];
    for (word, &value) in words.iter_mut().zip(&*state) {
        *word = splat(value);
    }
    permutation!(&mut words, _mm_xor_si128, _mm_andnot_si128, _mm_rol_epi64, splat);
    for (&word, value) in words.iter().zip(state) {
        *value = _mm_cvtsi128_si64(word).cast_unsigned();
    }
}

#[target_feature(enable = "avx512f,avx512vl")]
pub(super) fn permute_pair(first: &mut State, second: &mut State) {
    let splat = |word: u64| _mm_set1_epi64x(word.cast_signed());
    let mut words = [splat(0); 25];
    for (i, word) in words.iter_mut().enumerate() {
        *word = _mm_set_epi64x(second[i].cast_signed(), first[i].cast_signed());
    }
    permutation!(&mut words, _mm_xor_si128, _mm_andnot_si128, _mm_rol_epi64, splat);
    for (i, &word) in words.iter().enumerate() {
        first[i] = _mm_cvtsi128_si64(word).cast_unsigned();
        second[i] = _mm_extract_epi64::<1>(word).cast_unsigned();
    }
}

#[target_feature(enable = "avx512f,avx512vl")]
pub(super) fn permute_first_four(states: &mut Interleaved<8>) {
    let v = Ymm::new();
    let splat = |word: u64| _mm256_set1_epi64x(word.cast_signed());
    let mut words = [splat(0); 25];
    for (word, lanes) in words.iter_mut().zip(&states.0) {
        *word = v.load(lanes, 0);
    }
    permutation!(&mut words, _mm256_xor_si256, _mm256_andnot_si256, _mm256_rol_epi64, splat);
    for (word, lanes) in words.iter().zip(&mut states.0) {
        v.store(lanes, 0, *word);
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vnni")]
pub(super) fn permute_eight(states: &mut Interleaved<8>) {
    let v = Zmm::new();
    let splat = |word: u64| _mm512_set1_epi64(word.cast_signed());
    let mut words = [splat(0); 25];
    for (word, lanes) in words.iter_mut().zip(&states.0) {
        *word = v.load(lanes, 0);
    }
    permutation!(&mut words, _mm512_xor_si512, _mm512_andnot_si512, _mm512_rol_epi64, splat);
    for (word, lanes) in words.iter().zip(&mut states.0) {
        v.store(lanes, 0, *word);
    }
}
