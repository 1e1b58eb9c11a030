//! Keeps the Keccak lanes busy.
//!
//! Jobs run in *waves*: they start together, and squeeze in step until they end together. Serial hashes
//! run beside a wave, in lanes that it leaves them or on the integer units. The caller waits for a
//! job's stream or for hashes, and either way both advance.

use core::mem::MaybeUninit;

use super::hashes::{Blocks, EachHash, Hashes, Parts};
use super::jobs::{Cursor, Run};
use super::plan::{Plan, Work, tracks_beside_jobs};
use super::tracks::{FirstTrack, Tracks};
use crate::backend::{Buffer, Keccak, MAX_LANES, SLICED, States, Stream, Streams, unwritten};

/// It wipes neither itself nor its ring: run secret jobs inside `wiping_stack`.
pub(crate) struct Scheduler<'a, B: Keccak> {
    b: B,
    tracks: Tracks<B::States>,
    streams: Streams<'a>,
    first_job: Cursor<'a>,
    waiting: Cursor<'a>,
    /// Where in the ring the next stream to take is. Those of later jobs follow it.
    oldest_slot: usize,
    /// Counts of jobs.
    started: usize,
    ended: usize,
    taken: usize,
    /// Where the current group of jobs that can run in step ends.
    alike: usize,
    /// While hashes run, no wave starts if this many jobs are ahead of their use.
    pub(crate) enough_ahead: usize,
    wave: Wave,
}

/// The jobs that have started and not ended.
#[derive(Clone, Copy, Default)]
struct Wave {
    blocks_left: usize,
    /// The lanes before this one are for hashes.
    first_lane: usize,
    with_hash_outside: bool,
    suffices: Option<fn(&[u8]) -> bool>,
}

impl<'a, B: Keccak> Scheduler<'a, B> {
    /// The length of the ring is from the backend's `LANES` to 16, or zero if there are no jobs.
    #[inline(always)]
    pub(crate) fn new(b: B, runs: &'a [Run<'a>], ring: &'a mut [MaybeUninit<Stream>]) -> Self {
        let (tracks, streams, wave) = (Tracks::new(), Streams::new(ring), Wave::default());
        let (first_job, waiting, enough_ahead) = (Cursor::new(runs), Cursor::new(runs), usize::MAX);
        Self {
            b,
            tracks,
            streams,
            first_job,
            waiting,
            oldest_slot: 0,
            started: 0,
            ended: 0,
            taken: 0,
            alike: 0,
            enough_ahead,
            wave,
        }
    }

    /// Drops the jobs that have not been taken, and goes on with those of `runs`. No hash is under way.
    pub(crate) fn restart(&mut self, runs: &'a [Run<'a>]) {
        (self.first_job, self.waiting) = (Cursor::new(runs), Cursor::new(runs));
        [self.started, self.ended, self.taken, self.alike] = [0; 4];
    }

    /// Runs until the next `count` jobs have ended, if the ring is long enough for a sliced wave.
    #[inline(always)]
    pub(crate) fn run_ahead(&mut self, count: usize, hashes: &mut dyn Hashes) {
        while self.streams.capacity() >= SLICED && self.ended < self.taken + count {
            self.run(hashes, true);
        }
    }

    /// Gives `sample` the next job's stream, and a longer one if it returns false.
    #[inline(always)]
    pub(crate) fn take(&mut self, hashes: &mut dyn Hashes, mut sample: impl FnMut(&[u8]) -> bool) {
        while self.taken == self.ended {
            if hashes.tracks() > 0 || !self.run_wave_alone() {
                self.run(hashes, true);
            }
        }
        #[cfg(test)]
        super::usage::count(0, self.streams.get(self.oldest_slot).len().div_ceil(168));
        if !sample(self.streams.get(self.oldest_slot)) {
            self.first_job.retry(self.b, self.taken, &mut sample);
        }
        (self.oldest_slot, self.taken) = (self.slot(self.taken + 1), self.taken + 1);
    }

    /// Advances the hashes that have input, and tells whether any had.
    pub(crate) fn advance(&mut self, hashes: &mut dyn Hashes) -> bool {
        match hashes.tracks() {
            0 => false,
            1 if self.started == self.ended && !self.wants_wave() => {
                self.tracks.run_first_alone(self.b, hashes)
            }
            _ => self.run(hashes, false),
        }
    }

    /// Runs `hashes` until none has input left.
    pub(crate) fn finish(&mut self, hashes: &mut dyn Hashes) {
        while self.advance(hashes) {}
    }

    /// `outputs[i] = H(input(i), LEN)`. No other hash is under way.
    pub(crate) fn hash_each<'b, const LEN: usize>(
        &mut self,
        outputs: &mut [[u8; LEN]],
        input: impl Fn(usize) -> Parts<'b>,
    ) {
        let (lanes, mut done) = (B::States::LANES, 0);
        while lanes > 1
            && self.waiting.run().is_none()
            && self.started == self.ended
            && let Some(outputs) = outputs.get_mut(done..done + lanes)
            && self.tracks.hash_in_step(self.b, outputs, &|i| input(done + i))
        {
            done += lanes;
        }
        if done < outputs.len() {
            self.finish(&mut EachHash::new(lanes, &mut outputs[done..], |i| input(done + i)));
        }
    }

    /// Whether the next `count` jobs have at least started.
    pub(crate) fn has_started(&self, count: usize) -> bool {
        self.taken + count <= self.started
    }

    /// Whether a second track would run at no cost to the first, or to the jobs.
    pub(crate) fn has_second_track(&self) -> bool {
        tracks_beside_jobs(self.b) > 1 || self.waiting.run().is_none() && B::States::LANES > 1
    }

    #[inline(always)]
    fn slot(&self, job: usize) -> usize {
        self.streams.wrap(self.oldest_slot + job - self.taken)
    }

    #[inline(always)]
    fn wants_wave(&self) -> bool {
        self.waiting.run().is_some() && self.started - self.taken < self.enough_ahead
    }

    /// How many of the waiting jobs can run in step.
    #[inline(always)]
    fn jobs_alike(&mut self) -> usize {
        if self.alike == self.started {
            self.alike += self.waiting.count_alike();
        }
        self.alike - self.started
    }

    /// A whole wave into an empty ring, with no hash beside it. Does nothing, and returns false, if there is
    /// a choice to make. After a permutation, a CPU mispredicts many of the branches that this spares.
    #[inline(never)]
    fn run_wave_alone(&mut self) -> bool {
        let (b, is_plain) = (self.b, self.started == self.taken && self.b.tuning().slicing.is_none());
        let Some(run) = self.waiting.run().filter(|run| is_plain && run.suffices.is_none()) else {
            return false;
        };
        let (jobs, blocks) = (self.jobs_alike().min(B::States::LANES), usize::from(run.blocks));
        #[cfg(test)]
        super::usage::count(blocks * B::States::width(jobs), 0);
        self.start_wave(run, 0, jobs);
        b.permute_lanes(&mut self.tracks.lanes, jobs);
        b.squeeze_and_permute(&mut self.tracks.lanes, jobs, &mut self.streams, blocks - 1);
        b.squeeze(&self.tracks.lanes, &mut self.streams);
        self.streams.publish();
        self.ended = self.started;
        true
    }

    /// Starts a wave if one is due, and permutes until it ends, or a hash ends or runs out of input.
    /// Tells whether there was anything to do.
    #[inline(never)]
    fn run(&mut self, hashes: &mut dyn Hashes, awaits_job: bool) -> bool {
        let is_due = self.started == self.ended && (awaits_job || self.wants_wave());
        if let Some(run) = self.waiting.run().filter(|_| is_due) {
            let (tracks, input_trickles) = self.tracks.demand(hashes);
            if tracks == 0 && !awaits_job {
                return false;
            }
            let (jobs, ring_len) = (self.jobs_alike(), self.streams.capacity());
            let may_slice = ring_len >= SLICED && self.enough_ahead >= SLICED;
            let free_slots = ring_len - (self.started - self.taken);
            let lanes =
                if hashes.tracks() > 0 { self.b.tuning().lanes_beside_hash } else { B::States::LANES };
            let work = Work { lanes, run, jobs, free_slots, may_slice, awaits_job, tracks, input_trickles };
            match work.plan(self.b.tuning(), || self.tracks.bytes_left(hashes)) {
                Plan::Sliced { jobs, beside } => return self.run_sliced(run, jobs, hashes, beside),
                Plan::InLanes { first, jobs, with_hash_outside } => {
                    self.start_wave(run, first, jobs);
                    self.wave.with_hash_outside = with_hash_outside;
                }
                Plan::Nothing => {}
            }
        }
        assert!(self.started > self.ended || !awaits_job, "waiting for a job that cannot start");
        self.run_in_lanes(hashes, awaits_job)
    }

    #[inline(never)]
    fn run_in_lanes(&mut self, hashes: &mut dyn Hashes, awaits_job: bool) -> bool {
        let slots = &mut unwritten::<_, MAX_LANES>()[..hashes.tracks()];
        let (mut inputs, mut tracks) = (Buffer::new(slots), 0);
        inputs.fill_with(|track, out| {
            let blocks = out.write(self.tracks.blocks(track, hashes));
            tracks = if blocks.ready > 0 { track + 1 } else { tracks };
            blocks
        });
        if tracks == 0 && !awaits_job {
            return false;
        }
        let mut ending = self.permute(&mut inputs[..tracks]);
        while ending != 0 {
            self.tracks.finish(ending.trailing_zeros() as usize, hashes);
            ending &= ending - 1;
        }
        true
    }

    /// Advances the wave, if there is one, and the hashes that have a place beside it. Returns a bit for
    /// each track whose hash is at its end.
    #[inline(always)]
    fn permute(&mut self, inputs: &mut [Blocks<'_>]) -> u32 {
        let Self { b, wave, .. } = *self;
        let (jobs, tracks) = (self.started - self.ended, inputs.len());
        let hashes_in_lanes =
            if jobs > 0 { tracks.min(wave.first_lane) } else { tracks * usize::from(tracks > 1) };
        let first_has_input = inputs.first().is_some_and(|blocks| blocks.ready > 0);
        let is_outside = first_has_input && hashes_in_lanes == 0 && (jobs == 0 || wave.with_hash_outside);
        let inputs = &mut inputs[..hashes_in_lanes.max(is_outside.into())];
        self.tracks.place_first(hashes_in_lanes == 0 || !first_has_input);

        let wave_steps = if jobs == 0 {
            usize::MAX
        } else if wave.suffices.is_some() {
            1
        } else {
            wave.blocks_left
        };
        let steps =
            inputs.iter().map(|blocks| blocks.ready).filter(|&ready| ready > 0).fold(wave_steps, usize::min);
        let busy_lanes = if jobs > 0 { wave.first_lane + jobs } else { hashes_in_lanes };
        #[cfg(test)]
        super::usage::count(if busy_lanes > 0 { steps * B::States::width(busy_lanes) } else { 0 }, 0);
        let mut steps_made = 0;
        while steps_made < steps {
            match inputs {
                [] => {}
                [blocks] if is_outside => self.tracks.absorb_outside(blocks),
                [blocks] if first_has_input => self.tracks.absorb_in_first_lane(b, blocks),
                _ => self.tracks.absorb_in_lanes(b, inputs),
            }
            let Tracks { lanes, outside, .. } = &mut self.tracks;
            // A block is squeezed in the step after its own. With no hash to feed, those steps are one call.
            let has_block = jobs > 0 && steps_made > 0;
            let times = if has_block && inputs.is_empty() { steps - steps_made } else { 1 };
            match (is_outside, jobs > 0) {
                (true, true) => {
                    if has_block {
                        b.squeeze(lanes, &mut self.streams);
                    }
                    b.permute_both(outside, lanes);
                }
                (true, false) => b.permute(outside),
                _ if has_block => b.squeeze_and_permute(lanes, busy_lanes, &mut self.streams, times),
                _ => b.permute_lanes(lanes, busy_lanes),
            }
            steps_made += times;
        }
        if jobs > 0 {
            b.squeeze(&self.tracks.lanes, &mut self.streams);
            self.count_blocks(steps);
        }
        inputs.iter().rfold(0, |ending, blocks| 2 * ending + u32::from(blocks.has_ended()))
    }

    #[inline(always)]
    fn start_wave(&mut self, run: &Run<'_>, first_lane: usize, jobs: usize) {
        if first_lane == 0 {
            self.tracks.place_first(true);
        }
        self.waiting.seed(self.b, &mut self.tracks.lanes, first_lane..first_lane + jobs);
        // The lanes without a job share one slot more.
        let (slot, width) = (self.slot(self.started), B::States::width(first_lane + jobs));
        self.streams.begin(width, first_lane, slot..slot + width.min(jobs + 1), run.seed.rate());
        self.started += jobs;
        self.wave = Wave {
            blocks_left: run.blocks.into(),
            first_lane,
            with_hash_outside: false,
            suffices: run.suffices.filter(|_| jobs == 1),
        };
    }

    #[inline(always)]
    fn count_blocks(&mut self, blocks: usize) {
        self.wave.blocks_left -= blocks;
        let suffices = self.wave.suffices.take();
        if self.wave.blocks_left == 0 || suffices.is_some() {
            self.streams.publish();
            let stream = self.streams.get(self.slot(self.ended));
            if self.wave.blocks_left == 0 || suffices.is_some_and(|suffices| suffices(stream)) {
                self.ended = self.started;
            }
        }
    }

    /// A whole wave. The states that it has no job for repeat the last, into the same slot.
    #[inline(never)]
    fn run_sliced(&mut self, run: &Run<'_>, jobs: usize, hashes: &mut dyn Hashes, beside: usize) -> bool {
        let slot = self.slot(self.started);
        self.streams.begin(SLICED, 0, slot..slot + jobs, run.seed.rate());
        self.tracks.place_first(true);
        let hash =
            &mut FirstTrack { tracks: &mut self.tracks, hashes, blocks_left: beside, has_last_block: false };
        self.b.squeeze_sliced(
            &mut || self.waiting.next_inputs(jobs),
            run.blocks.into(),
            &mut self.streams,
            hash,
        );
        hash.settle();
        #[cfg(test)]
        super::usage::count(SLICED * usize::from(run.blocks), 0);
        self.streams.publish();
        self.started += jobs;
        self.ended = self.started;
        true
    }
}
