//! The states of hashes in progress. Track t has lane t, but track 0 can also be outside the lanes,
//! to run on the integer units or to wait.

use core::mem::MaybeUninit;

use super::hashes::{Blocks, Hashes, Parts};
use super::sponge::{Block, RATE};
use crate::backend::{
    Buffer, Keccak, LaneInput, MAX_LANES, Out, SerialHash, State, States, add_block, copy_words, unwritten,
};

pub(super) struct Tracks<S> {
    pub(super) lanes: S,
    pub(super) outside: State,
    first_is_outside: bool,
    /// For each track, the bytes that its hash has absorbed, with padding.
    absorbed: [usize; MAX_LANES],
}

impl<S: States> Tracks<S> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { lanes: S::ZERO, outside: [0; 25], first_is_outside: true, absorbed: [0; _] }
    }

    #[inline(always)]
    fn is_outside(&self, track: usize) -> bool {
        track == 0 && self.first_is_outside
    }

    #[inline(always)]
    pub(super) fn place_first(&mut self, outside: bool) {
        if self.absorbed[0] > 0 && outside != self.first_is_outside {
            match outside {
                true => self.outside = core::array::from_fn(|i| self.lanes.word(0, i)),
                false => (0..25).for_each(|i| *self.lanes.word_mut(0, i) = self.outside[i]),
            }
        }
        self.first_is_outside = outside;
    }

    /// What is ready for a track to absorb.
    #[inline(always)]
    pub(super) fn blocks<'a>(&self, track: usize, hashes: &'a dyn Hashes) -> Blocks<'a> {
        hashes.input(track).map_or(Blocks::NONE, |input| Blocks::new(input, self.absorbed[track]))
    }

    /// The tracks up to the last whose hash has input, and whether that is little with more to come.
    #[inline(always)]
    pub(super) fn demand(&self, hashes: &dyn Hashes) -> (usize, bool) {
        let with_input = (0..hashes.tracks())
            .map(|track| (track, self.blocks(track, hashes)))
            .rfind(|(_, blocks)| blocks.ready > 0);
        with_input.map_or((0, false), |(track, blocks)| (track + 1, blocks.ready < 4 && !blocks.is_complete))
    }

    /// Roughly how much the hashes have yet to absorb, if they know.
    #[inline(always)]
    pub(super) fn bytes_left(&self, hashes: &dyn Hashes) -> usize {
        hashes.bytes_in_all().saturating_sub(self.absorbed[0])
    }

    /// Adds the next of `blocks` to the state outside.
    #[inline(always)]
    pub(super) fn absorb_outside(&mut self, blocks: &mut Blocks<'_>) {
        if self.absorbed[0] == 0 {
            self.outside = [0; 25];
        }
        self.absorbed[0] += RATE;
        add_block(&mut self.outside, blocks.next(&mut MaybeUninit::uninit()));
    }

    /// What a lane absorbs next.
    #[inline(always)]
    fn next_in_lane<'a>(
        &mut self,
        track: usize,
        blocks: &'a mut Blocks<'_>,
        buffer: Out<'a, Block>,
    ) -> LaneInput<'a> {
        #[cfg(test)]
        super::usage::count(0, 1);
        self.absorbed[track] += RATE;
        LaneInput { block: blocks.next(buffer), is_first: self.absorbed[track] == RATE }
    }

    /// Adds the next of `blocks` to the state in lane 0.
    #[inline(always)]
    pub(super) fn absorb_in_first_lane(&mut self, b: impl Keccak<States = S>, blocks: &mut Blocks<'_>) {
        let buffer = &mut MaybeUninit::uninit();
        let input = self.next_in_lane(0, blocks, buffer);
        b.absorb_in_lanes(&mut self.lanes, &[Some(input)]);
    }

    /// Adds the next block of each input to the state in its track's lane.
    #[inline(never)]
    pub(super) fn absorb_in_lanes(&mut self, b: impl Keccak<States = S>, inputs: &mut [Blocks<'_>]) {
        let (mut buffers, mut fed, count) =
            (unwritten::<Block, MAX_LANES>(), [None; MAX_LANES], inputs.len());
        for (track, (blocks, buffer)) in inputs.iter_mut().zip(&mut buffers).enumerate() {
            if blocks.ready > 0 {
                fed[track] = Some(self.next_in_lane(track, blocks, buffer));
            }
        }
        b.absorb_in_lanes(&mut self.lanes, &fed[..count]);
    }

    /// Runs a whole hash in each lane, with none of the bookkeeping of tracks, which must all be idle. Does
    /// nothing, and returns false, unless the hashes have the same number of blocks.
    #[inline(never)]
    pub(super) fn hash_in_step<'a, const LEN: usize>(
        &mut self,
        b: impl Keccak<States = S>,
        outputs: &mut [[u8; LEN]],
        input: &dyn Fn(usize) -> Parts<'a>,
    ) -> bool {
        debug_assert_eq!(self.absorbed, [0; MAX_LANES]);
        let slots = &mut unwritten::<_, MAX_LANES>()[..S::LANES];
        let mut inputs = Buffer::new(slots);
        inputs.fill_with(|lane, out| out.write(Blocks::whole(input(lane))));
        let Some(blocks) = Blocks::ready_in_each(&inputs) else { return false };
        #[cfg(test)]
        super::usage::count(S::LANES * blocks, S::LANES * blocks);
        for block in 0..blocks {
            let (mut buffers, mut fed) = (unwritten::<Block, MAX_LANES>(), [None; MAX_LANES]);
            for ((input, buffer), fed) in inputs[..S::LANES].iter_mut().zip(&mut buffers).zip(&mut fed) {
                *fed = Some(LaneInput { block: input.next(buffer), is_first: block == 0 });
            }
            b.absorb_in_lanes(&mut self.lanes, &fed[..S::LANES]);
            b.permute_lanes(&mut self.lanes, S::LANES);
        }
        for (lane, output) in outputs[..S::LANES].iter_mut().enumerate() {
            self.copy_lane(lane, output);
        }
        true
    }

    #[inline(always)]
    fn copy_lane<const LEN: usize>(&self, lane: usize, output: &mut [u8; LEN]) {
        const { assert!(LEN <= RATE && LEN.is_multiple_of(8)) };
        for (i, bytes) in output.as_chunks_mut().0.iter_mut().enumerate() {
            *bytes = self.lanes.word(lane, i).to_le_bytes();
        }
    }

    /// Runs the hash on track 0 for as long as it has input, and tells whether it had any.
    #[inline(never)]
    pub(super) fn run_first_alone(&mut self, b: impl Keccak<States = S>, hashes: &mut dyn Hashes) -> bool {
        let blocks = &mut self.blocks(0, hashes);
        if blocks.ready == 0 {
            return false;
        }
        self.place_first(true);
        while blocks.ready > 0 {
            self.absorb_outside(blocks);
            b.permute(&mut self.outside);
        }
        if blocks.is_complete {
            self.finish(0, hashes);
        }
        true
    }

    /// Ends a track's hash, after the permutation of its last block.
    #[inline(always)]
    pub(super) fn finish(&mut self, track: usize, hashes: &mut dyn Hashes) {
        let mut output = [0; RATE];
        if self.is_outside(track) {
            copy_words(&self.outside, &mut output);
        } else {
            self.copy_lane(track, &mut output);
        }
        self.absorbed[track] = 0;
        hashes.finish(track, &output);
    }
}

/// Track 0, outside the lanes, for a kernel to advance.
pub(super) struct FirstTrack<'a, S> {
    pub(super) tracks: &'a mut Tracks<S>,
    pub(super) hashes: &'a mut dyn Hashes,
    #[cfg_attr(not(x86_64_backends), allow(dead_code))]
    pub(super) blocks_left: usize,
    pub(super) has_last_block: bool,
}

impl<S: States> FirstTrack<'_, S> {
    pub(super) fn settle(&mut self) {
        if core::mem::take(&mut self.has_last_block) {
            self.tracks.finish(0, self.hashes);
        }
    }
}

impl<S: States> SerialHash for FirstTrack<'_, S> {
    fn next_state(&mut self) -> Option<&mut State> {
        self.settle();
        self.blocks_left = self.blocks_left.checked_sub(1)?;
        let blocks = &mut self.tracks.blocks(0, self.hashes);
        if blocks.ready == 0 {
            return None;
        }
        self.tracks.absorb_outside(blocks);
        self.has_last_block = blocks.has_ended();
        Some(&mut self.tracks.outside)
    }
}
