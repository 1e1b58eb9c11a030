//! What a scheduler runs: independent SHAKE jobs, each of which sees one lane.

use super::Block;
use super::sponge::short_input;
use crate::backend::{Kernels, SHAKE256_WORDS, State, States};

/// One lane of the interleaved states.
pub(crate) struct Lane<'a, S> {
    pub(crate) states: &'a mut S,
    pub(crate) index: usize,
}

impl<S: States> Lane<'_, S> {
    /// Sets up SHAKE(seed ‖ nonce) with a block of `rate` words, ready for its first permutation.
    #[inline(always)]
    pub(crate) fn seed<const LEN: usize>(&mut self, rate: usize, seed: &[u8; LEN], nonce: u16) {
        self.write(&short_input(rate, seed, &nonce.to_le_bytes()));
    }

    #[inline(always)]
    pub(crate) fn write(&mut self, state: &State) {
        for (i, &word) in state.iter().enumerate() {
            *self.states.word_mut(self.index, i) = word;
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, state: &mut State) {
        for (i, word) in state.iter_mut().enumerate() {
            *word = self.states.word(self.index, i);
        }
    }

    #[inline(always)]
    pub(crate) fn absorb(&mut self, block: &Block) {
        for (i, bytes) in block.as_chunks().0.iter().enumerate() {
            *self.states.word_mut(self.index, i) ^= u64::from_le_bytes(*bytes);
        }
    }

    /// Copies out the first `LEN` bytes of a block of SHAKE256.
    #[inline(always)]
    pub(crate) fn squeeze<const LEN: usize>(&self, out: &mut [u8; LEN]) {
        const { assert!(LEN.is_multiple_of(8) && LEN <= 8 * SHAKE256_WORDS) };
        for (i, bytes) in out.as_chunks_mut().0.iter_mut().enumerate() {
            *bytes = self.states.word(self.index, i).to_le_bytes();
        }
    }
}

/// A job that has a lane.
#[derive(Clone, Copy)]
pub(crate) struct Job {
    /// Its place in the queue.
    pub(crate) index: usize,
    /// Starts at zero, and is the queue's to count with.
    pub(crate) progress: usize,
}

/// Jobs numbered from zero. They start in order and may end in any order.
pub(crate) trait Queue<B: Kernels> {
    /// How many jobs may have been started by now. It grows as the caller makes room for results.
    fn limit(&self) -> usize;

    /// Whether the limit has stopped growing and the jobs left are all of one length. The last ones
    /// then take turns, so that none runs alone at the end.
    fn ends_evenly(&self) -> bool {
        false
    }

    /// Whether the caller waits for exactly one job per lane at a time. Lending a lane then puts it
    /// out of step, and the last job ends up running alone.
    fn keeps_lanes_in_step(&self) -> bool {
        false
    }

    /// Fills `lane` with the state that the job's first permutation starts from.
    fn start(&mut self, job: &mut Job, lane: Lane<'_, B::States>);

    /// Continues after a permutation, and tells whether the job has ended.
    fn resume(&mut self, b: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool;
}
