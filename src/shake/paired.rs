//! A short hash beside a serial one, without the cost of setting up a scheduler.

use core::mem::take;

use super::sponge::{add_block, copy_block, short_input};
use super::{Block, Engine, RATE};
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
        Self { b, short: short_input(SHAKE256_WORDS, input, &[]), waiting: true }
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
