//! Starting and feeding one Keccak state in each 64-bit lane.
//!
//! These store whole vectors. A permutation that loads one would wait for narrower stores to reach the cache.

use super::simd::Simd;
use super::{inlined, unrolled};
use crate::backend::states::Interleaved;
use crate::backend::{LaneInput, MAX_LANES, SHAKE128_RATE, ShortInput};

/// All ones in the lanes from `first` on.
#[inline(always)]
fn lanes_from<S: Simd>(v: S, first: usize) -> S::V {
    const STEP: [[u64; MAX_LANES]; 2] = [[0; MAX_LANES], [u64::MAX; MAX_LANES]];
    v.load(STEP.as_flattened(), MAX_LANES - first)
}

/// Keeps the `kept` lanes of a word, and adds to it.
#[inline(always)]
fn update<S: Simd>(v: S, words: &mut [u64], kept: S::V, added: S::V) {
    let sum = v.xor(v.and(v.load(words, 0), kept), added);
    v.store(words, 0, sum);
}

#[inline(always)]
pub(crate) fn seed_lanes<S: Simd, const LANES: usize>(
    v: S,
    states: &mut Interleaved<LANES>,
    first: usize,
    input: &ShortInput,
    nonces: &[u16; MAX_LANES],
    rate: usize,
) {
    // With a constant mask, the compiler drops the loads of the old states.
    if first == 0 {
        seed_masked(v, states, v.splat(-1), input, nonces, rate);
    } else {
        seed_masked(v, states, lanes_from(v, first), input, nonces, rate);
    }
}

#[inline(always)]
fn seed_masked<S: Simd, const LANES: usize>(
    v: S,
    states: &mut Interleaved<LANES>,
    seeded: S::V,
    input: &ShortInput,
    nonces: &[u16; MAX_LANES],
    rate: usize,
) {
    let all = v.splat(-1);
    let kept = v.xor(seeded, all);
    unrolled!(for y in 0..5 {
        unrolled!(for x in 0..5 {
            let word = if 5 * y + x < input.len() { input[5 * (y % 2) + x] } else { 0 };
            update(v, &mut states.0[5 * y + x], kept, v.and(v.splat_64(word), seeded));
        });
    });
    let (with_nonce, last) = if rate == SHAKE128_RATE { (4, 20) } else { (8, 16) };
    update(v, &mut states.0[with_nonce], all, v.and(v.load(&nonces.map(u64::from), 0), seeded));
    update(v, &mut states.0[last], all, v.and(v.splat_64(1 << 63), seeded));
}

#[cfg_attr(not(x86_64_backends), allow(dead_code, reason = "narrower backends transpose the blocks"))]
#[inline(always)]
pub(crate) fn absorb_in_lanes<S: Simd, const LANES: usize>(
    v: S,
    states: &mut Interleaved<LANES>,
    inputs: &[Option<LaneInput<'_>>],
) {
    let only = inlined!(|lane: usize| v.xor(lanes_from(v, lane), lanes_from(v, lane + 1)));
    let (inputs, mut kept) = (&inputs[..inputs.len().min(LANES)], v.splat(-1));
    // Two halves, so that the sums stay in registers.
    macro_rules! words {
        ($first:literal, $count:tt) => {
            let mut sums = [v.splat(0); 16];
            for (lane, input) in inputs.iter().enumerate() {
                let Some(LaneInput { block, is_first }) = input else { continue };
                let (fed, words) = (only(lane), block.as_chunks().0);
                kept = if *is_first { v.and(kept, v.xor(fed, v.splat(-1))) } else { kept };
                unrolled!(for i in 0..$count {
                    sums[i] = v.xor(sums[i], v.and(v.splat_64(u64::from_le_bytes(words[$first + i])), fed));
                });
            }
            unrolled!(for i in 0..$count {
                update(v, &mut states.0[$first + i], kept, sums[i]);
            });
        };
    }
    words!(0, 9);
    words!(9, 8);
    if inputs.iter().flatten().any(|input| input.is_first) {
        unrolled!(for i in 0..8 {
            update(v, &mut states.0[17 + i], kept, v.splat(0));
        });
    }
}
