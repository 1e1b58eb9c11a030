//! Keccak-f\[1600\] on two states, one in each 64-bit lane. They fit in the registers.

use core::arch::aarch64::*;
use core::arch::asm;

use super::operations::{Quad, Vector, cast, on};
use crate::backend::states::Interleaved;
use crate::backend::vector::permutation::permutation;
use crate::backend::vector::simd::Simd;
use crate::backend::vector::{inlined, unrolled};
use crate::backend::{LaneInput, SHAKE256_RATE, Streams};

type Words = uint64x2_t;

#[target_feature(enable = "neon")]
#[inline]
fn and_not(a: Words, b: Words) -> Words {
    vbicq_u64(b, a)
}

macro_rules! on_two_states {
    ($states:ident, $rotate:tt) => {
        let v = Quad::new();
        permutation!(|i, word| cast(v.load(&$states.0[i], 0)) => v.store(&mut $states.0[i], 0, cast(word));
            veorq_u64, and_not, $rotate, vdupq_n_u64)
    };
}

#[target_feature(enable = "neon")]
pub(super) fn permute_two(states: &mut Interleaved<2>) {
    #[target_feature(enable = "neon")]
    #[inline]
    fn rotate<const BITS: i32>(a: Words) -> Words {
        let [left, right] = [vdupq_n_s64(BITS.into()), vdupq_n_s64((BITS - 64).into())];
        if BITS == 0 { a } else { vorrq_u64(vshlq_u64(a, left), vshlq_u64(a, right)) }
    }
    on_two_states!(states, rotate);
}

/// Declares a permutation whose rotations are `rax1` and `xar`. Where `$features` has `sha3`, the compiler
/// also merges the logic into `eor3` and `bcax`.
macro_rules! with_sha3_rotations {
    ($name:ident, $features:literal) => {
        /// # Safety
        ///
        /// The CPU has the SHA-3 instructions.
        #[target_feature(enable = $features)]
        pub(super) unsafe fn $name(states: &mut Interleaved<2>) {
            #[inline(always)]
            fn theta(left: Words, right: Words) -> Words {
                sha3_instruction!("rax1 {:v}.2d, {:v}.2d, {:v}.2d", left, right,)
            }

            #[inline(always)]
            fn rho<const BITS: i32>(word: Words, d: Words) -> Words {
                sha3_instruction!("xar {:v}.2d, {:v}.2d, {:v}.2d, {}", word, d, const (64 - BITS) % 64,)
            }
            on_two_states!(states, [theta, rho]);
        }
    };
}

/// Unlike its intrinsic, this needs no target feature, and can take a count that is computed.
macro_rules! sha3_instruction {
    ($text:literal, $a:ident, $b:ident, $($count:tt)*) => {{
        let result: Words;
        // SAFETY: one instruction on registers, which the permutation around it requires.
        unsafe {
            asm!(
                ".arch_extension sha3", $text, lateout(vreg) result, in(vreg) $a, in(vreg) $b, $($count)*
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        result
    }};
}

with_sha3_rotations!(permute_two_with_sha3_rotations, "neon");
with_sha3_rotations!(permute_two_by_sha3, "neon,sha3");

#[target_feature(enable = "neon")]
pub(super) fn absorb(states: &mut Interleaved<2>, inputs: &[Option<LaneInput<'_>>]) {
    let (v, mut blocks, mut kept) = (Quad::new(), [&[0; SHAKE256_RATE]; 2], [u64::MAX; 2]);
    unrolled!(for lane in 0..2 {
        if let Some(Some(input)) = inputs.get(lane) {
            (blocks[lane], kept[lane]) = (input.block, u64::from(input.is_first).wrapping_sub(1));
        }
    });
    if kept[0] & kept[1] == 0 {
        for words in &mut states.0 {
            let cleared = v.and(v.load(words, 0), v.load(&kept, 0));
            v.store(words, 0, cleared);
        }
    }
    let mut add = inlined!(|i: usize, words: Vector| {
        let sum = v.xor(v.load(&states.0[i], 0), words);
        v.store(&mut states.0[i], 0, sum);
    });
    let pairs_from = inlined!(|word: usize| (v.load(blocks[0], 8 * word), v.load(blocks[1], 8 * word)));
    unrolled!(for pair in 0..8 {
        let (a, b) = pairs_from(2 * pair);
        add(2 * pair, on!(vzip1q_u64, a, b));
        add(2 * pair + 1, on!(vzip2q_u64, a, b));
    });
    let (a, b) = pairs_from(15);
    add(16, on!(vzip2q_u64, a, b));
}

#[target_feature(enable = "neon")]
pub(super) fn squeeze(states: &Interleaved<2>, streams: &mut Streams<'_>) {
    let (v, rate) = (Quad::new(), streams.rate());
    // SAFETY: 16 words are written at each pointer, and unless the block is cut, enough for the rate: at most 22.
    unsafe {
        let (block, is_cut) = streams.next_blocks::<2>();
        let blocks = [block(0).cast::<Vector>(), block(1).cast()];
        let copy = inlined!(|pair: usize| {
            let (a, b) = (v.load(&states.0[2 * pair], 0), v.load(&states.0[2 * pair + 1], 0));
            blocks[0].add(pair).write_unaligned(on!(vzip1q_u64, a, b));
            blocks[1].add(pair).write_unaligned(on!(vzip2q_u64, a, b));
        });
        unrolled!(for pair in 0..8 {
            copy(pair);
        });
        if !is_cut {
            copy(8);
            if rate > SHAKE256_RATE {
                copy(9);
                copy(10);
            }
        }
    }
}
