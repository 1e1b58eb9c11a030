//! The SHAKE256 sponge, which leaves its permutations to an [`Engine`].

use core::iter::once;

use super::{PAD_FIRST, PAD_LAST};
use crate::backend::{Kernels, SHAKE256_WORDS, State};

/// Bytes in a block of SHAKE256.
pub(crate) const RATE: usize = 8 * SHAKE256_WORDS;
pub(crate) type Block = [u8; RATE];

/// Runs a sponge's permutations: alone, or beside other work in the vector lanes.
pub(crate) trait Engine {
    /// For each block, adds it to `state` and permutes.
    fn absorb<'a>(&mut self, state: &mut State, blocks: impl Iterator<Item = &'a Block>);
}

/// The engine with nothing else to do.
pub(crate) struct Serial<B>(pub(crate) B);

impl<B: Kernels> Engine for Serial<B> {
    fn absorb<'a>(&mut self, state: &mut State, blocks: impl Iterator<Item = &'a Block>) {
        for block in blocks {
            add_block(state, block);
            self.0.permute(state);
        }
    }
}

#[inline(always)]
pub(super) fn copy_block(state: &State, block: &mut Block) {
    for (bytes, word) in block.as_chunks_mut().0.iter_mut().zip(state) {
        *bytes = word.to_le_bytes();
    }
}

#[inline(always)]
pub(super) fn add_block(state: &mut State, block: &Block) {
    for (word, bytes) in state.iter_mut().zip(block.as_chunks().0) {
        *word ^= u64::from_le_bytes(*bytes);
    }
}

/// H in FIPS 204. It does not wipe itself: hash secrets inside `secret::wiping_stack`.
#[derive(Clone)]
pub(crate) struct Shake256 {
    state: State,
    /// Input that does not fill a block yet; after `finish`, the block of output.
    buffer: Block,
    buffered: usize,
}

impl Shake256 {
    pub(crate) fn new() -> Self {
        Self { state: [0; 25], buffer: [0; RATE], buffered: 0 }
    }

    pub(crate) fn absorb(&mut self, engine: &mut impl Engine, input: &[u8]) {
        let Some((head, rest)) = input.split_at_checked(RATE - self.buffered) else {
            self.buffer[self.buffered..][..input.len()].copy_from_slice(input);
            self.buffered += input.len();
            return;
        };
        self.buffer[self.buffered..].copy_from_slice(head);
        let (blocks, tail) = rest.as_chunks();
        engine.absorb(&mut self.state, once(&self.buffer).chain(blocks));
        self.buffer[..tail.len()].copy_from_slice(tail);
        self.buffered = tail.len();
    }

    /// Ends the input and returns the first block of output.
    pub(crate) fn finish(&mut self, engine: &mut impl Engine) -> &Block {
        self.buffer[self.buffered..].fill(0);
        self.buffer[self.buffered] = PAD_FIRST;
        self.buffer[RATE - 1] |= PAD_LAST;
        engine.absorb(&mut self.state, once(&self.buffer));
        self.output()
    }

    /// Returns the next block of output, after [`Self::finish`].
    pub(crate) fn squeeze(&mut self, engine: &mut impl Engine) -> &Block {
        engine.absorb(&mut self.state, once(&[0; RATE]));
        self.output()
    }

    /// Ends the input and returns the first `LEN` bytes of output.
    pub(crate) fn digest<const LEN: usize>(&mut self, engine: &mut impl Engine) -> [u8; LEN] {
        const { assert!(LEN <= RATE) };
        *self.finish(engine).first_chunk().expect("the digest fits a block")
    }

    fn output(&mut self) -> &Block {
        copy_block(&self.state, &mut self.buffer);
        &self.buffer
    }
}

/// H(parts\[0\] ‖ parts\[1\] ‖ …, LEN).
pub(crate) fn hash<const LEN: usize>(engine: &mut impl Engine, parts: &[&[u8]]) -> [u8; LEN] {
    let mut sponge = Shake256::new();
    for part in parts {
        sponge.absorb(engine, part);
    }
    sponge.digest(engine)
}

/// The state before the only permutation that absorbs `words` ‖ `tail`, for a block of `rate` words.
#[inline(always)]
pub(super) fn short_input<const TAIL: usize>(rate: usize, words: &[u8], tail: &[u8; TAIL]) -> State {
    const { assert!(TAIL < 8) };
    debug_assert!(words.len().is_multiple_of(8) && words.len() < 8 * rate);
    let mut state: State = [0; 25];
    for (word, bytes) in state.iter_mut().zip(words.as_chunks().0) {
        *word = u64::from_le_bytes(*bytes);
    }
    state[words.len() / 8] = tail.iter().rfold(PAD_FIRST.into(), |word, &byte| word << 8 | u64::from(byte));
    state[rate - 1] |= u64::from(PAD_LAST) << 56;
    state
}
