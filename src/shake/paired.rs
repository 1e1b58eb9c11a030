//! A short hash beside a serial one, without the cost of setting up a scheduler.

use core::mem::take;

use super::sponge::{add_block, copy_block};
use super::{Block, Engine, PAD_FIRST, PAD_LAST, RATE};
use crate::backend::{Kernels, SHAKE256_WORDS, State};

/// An engine whose first permutation also does the short hash.
pub(crate) struct Paired<B> {
    b: B,
    short: State,
    waiting: bool,
}

impl<B: Kernels> Paired<B> {
    /// `input` is whole words, fewer than a block.
    #[inline(always)]
    pub(crate) fn new(b: B, input: &[u8]) -> Self {
        debug_assert!(input.len().is_multiple_of(8) && input.len() < RATE);
        let mut short: State = [0; 25];
        for (word, bytes) in short.iter_mut().zip(input.as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        short[input.len() / 8] = PAD_FIRST.into();
        short[SHAKE256_WORDS - 1] |= u64::from(PAD_LAST) << 56;
        Self { b, short, waiting: true }
    }

    /// The first block of the short hash.
    #[inline(always)]
    pub(crate) fn output(&mut self) -> Block {
        if take(&mut self.waiting) {
            self.b.permute(&mut self.short);
        }
        let mut block = [0; RATE];
        copy_block(&self.short, &mut block);
        block
    }
}

impl<B: Kernels> Engine for Paired<B> {
    fn absorb<'a>(&mut self, state: &mut State, blocks: impl Iterator<Item = &'a Block>) {
        for block in blocks {
            add_block(state, block);
            if take(&mut self.waiting) {
                self.b.permute_pair(state, &mut self.short);
            } else {
                self.b.permute(state);
            }
        }
    }
}
