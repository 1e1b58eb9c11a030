//! Keeps every Keccak lane busy.
//!
//! A [`Queue`] holds independent SHAKE jobs, such as the entries of the matrix. The scheduler gives
//! each free lane the next job. It is also an [`Engine`]: a serial hash that runs on it borrows one
//! lane, or the integer units where that is as cheap, and the queue advances meanwhile.

use core::iter::once;

use super::sponge::{add_block, short_input};
use super::{Block, Engine, Serial};
use crate::backend::{Kernels, SHAKE256_WORDS, State, States};
use crate::secret::Zero;

const MAX_LANES: usize = 8;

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
    fn read(&self, state: &mut State) {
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

/// What a scheduler is given to do.
#[derive(Clone, Copy)]
pub(crate) enum Load {
    /// The queue takes every lane.
    QueueAlone,
    /// A serial hash waits on each permutation, so fewer lanes may be faster.
    QueueAndHash,
}

/// Runs a queue. It does not wipe itself: run secret jobs inside `secret::wiping_stack`.
pub(crate) struct Scheduler<B: Kernels, Q> {
    pub(crate) queue: Q,
    backend: B,
    states: B::States,
    jobs: [Option<Job>; MAX_LANES],
    started: usize,
    ended: usize,
    load: Load,
    /// A job that gave up its lane to a serial hash or a later job. It has the first claim on a free one.
    parked: Option<Job>,
    parked_state: State,
}

impl<B: Kernels, Q: Queue<B>> Scheduler<B, Q> {
    const LANES: usize = {
        assert!(B::States::LANES <= MAX_LANES);
        B::States::LANES
    };

    #[inline(always)]
    pub(crate) fn new(backend: B, load: Load, queue: Q) -> Self {
        Self {
            queue,
            backend,
            states: B::States::ZERO,
            jobs: [None; MAX_LANES],
            started: 0,
            ended: 0,
            load,
            parked: None,
            parked_state: [0; 25],
        }
    }

    /// Runs until the first `count` jobs have ended. `count` is within the queue's limit.
    pub(crate) fn complete(&mut self, count: usize) {
        assert!(count <= self.queue.limit(), "waiting for a job that may not start");
        while self.started < count || self.unfinished().any(|job| job.index < count) {
            self.fill_lanes(None);
            self.permute_busy_lanes();
            self.resume_jobs();
        }
    }

    /// How many lanes are in use.
    #[inline(always)]
    fn width(&self) -> usize {
        match self.load {
            Load::QueueAlone => Self::LANES,
            Load::QueueAndHash => self.backend.lanes_beside_a_hash().min(Self::LANES),
        }
    }

    fn unfinished(&self) -> impl Iterator<Item = &Job> {
        self.jobs[..self.width()].iter().chain(once(&self.parked)).flatten()
    }

    /// Jobs that have not ended and may run.
    fn backlog(&self) -> usize {
        self.queue.limit() - self.ended
    }

    fn lane(&mut self, index: usize) -> Lane<'_, B::States> {
        Lane { states: &mut self.states, index }
    }

    #[inline(always)]
    fn fill_lanes(&mut self, borrowed: Option<usize>) {
        for index in 0..self.width() {
            if self.jobs[index].is_none() && borrowed != Some(index) {
                self.fill_lane(index);
            }
        }
        let one_waits = self.backlog() + usize::from(borrowed.is_some()) == self.width() + 1;
        if one_waits && self.queue.ends_evenly() {
            self.give_way();
        }
    }

    /// Gives the lane of the most advanced job to the one that waits, if that is behind it.
    #[inline(never)]
    fn give_way(&mut self) {
        let progress = |job: Option<Job>| job.map_or(0, |job| job.progress);
        let index = (0..self.width()).max_by_key(|&index| progress(self.jobs[index])).unwrap_or(0);
        if progress(self.jobs[index]) > progress(self.parked) {
            let (job, mut state) = (self.jobs[index], [0; 25]);
            self.lane(index).read(&mut state);
            self.fill_lane(index);
            (self.parked, self.parked_state) = (job, state);
        }
    }

    fn fill_lane(&mut self, index: usize) {
        let mut lane = Lane { states: &mut self.states, index };
        if let Some(job) = self.parked.take() {
            lane.write(&self.parked_state);
            self.jobs[index] = Some(job);
        } else if self.started < self.queue.limit() {
            let job = self.jobs[index].insert(Job { index: self.started, progress: 0 });
            self.queue.start(job, lane);
            self.started += 1;
        }
    }

    fn permute_busy_lanes(&mut self) {
        let mut busy = (0..self.width()).rev().filter(|&index| self.jobs[index].is_some());
        match (busy.next(), busy.next()) {
            // A lone state has a faster kernel.
            (Some(index), None) if Self::LANES > 1 => {
                let mut state: State = [0; 25];
                self.lane(index).read(&mut state);
                self.backend.permute(&mut state);
                self.lane(index).write(&state);
            }
            (last, _) => self.backend.permute_first(&mut self.states, last.map_or(0, |index| index + 1)),
        }
    }

    #[inline(always)]
    fn resume_jobs(&mut self) {
        let width = self.width();
        for (index, slot) in self.jobs[..width].iter_mut().enumerate() {
            let lane = Lane { states: &mut self.states, index };
            if slot.as_mut().is_some_and(|job| self.queue.resume(self.backend, job, lane)) {
                *slot = None;
                self.ended += 1;
            }
        }
    }

    /// Absorbs on the integer units for as long as the queue can fill every lane.
    fn absorb_beside_lanes<'a>(&mut self, state: &mut State, blocks: &mut impl Iterator<Item = &'a Block>) {
        while self.backlog() >= Self::LANES
            && let Some(block) = blocks.next()
        {
            add_block(state, block);
            self.fill_lanes(None);
            self.backend.permute_both(state, &mut self.states);
            self.resume_jobs();
        }
    }

    /// Absorbs in a borrowed lane for as long as the queue has work for another.
    fn absorb_in_lane<'a>(&mut self, state: &mut State, blocks: &mut impl Iterator<Item = &'a Block>) {
        let (width, mut borrowed) = (self.width(), None);
        while self.backlog() > 0
            && let Some(block) = blocks.next()
        {
            let index = *borrowed.get_or_insert_with(|| self.borrow_lane(state));
            self.lane(index).absorb(block);
            self.fill_lanes(borrowed);
            self.backend.permute_first(&mut self.states, width);
            self.resume_jobs();
        }
        if let Some(index) = borrowed {
            self.lane(index).read(state);
        }
    }

    /// Puts `state` in a free lane, parking the job that is needed last if there is none.
    fn borrow_lane(&mut self, state: &State) -> usize {
        let urgency = |&index: &usize| self.jobs[index].map_or(usize::MAX, |job| job.index);
        let index = (0..self.width()).max_by_key(urgency).unwrap_or(0);
        if let Some(job) = self.jobs[index].take() {
            // While a job is parked, a hash finds a free lane: the one that the last hash returned, or
            // that of the job last waited for.
            debug_assert!(self.parked.is_none());
            Lane { states: &mut self.states, index }.read(&mut self.parked_state);
            self.parked = Some(job);
        }
        self.lane(index).write(state);
        index
    }
}

impl<B: Kernels, Q: Queue<B>> Engine for Scheduler<B, Q> {
    fn absorb<'a>(&mut self, state: &mut State, mut blocks: impl Iterator<Item = &'a Block>) {
        if self.backend.has_spare_integer_units(self.queue.keeps_lanes_in_step()) {
            self.absorb_beside_lanes(state, &mut blocks);
        }
        if Self::LANES > 1 {
            self.absorb_in_lane(state, &mut blocks);
        }
        Serial(self.backend).absorb(state, blocks);
    }
}
