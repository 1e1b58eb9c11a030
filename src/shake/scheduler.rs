//! Keeps every Keccak lane busy.
//!
//! A [`Queue`] holds independent SHAKE jobs, such as the entries of the matrix. The scheduler gives
//! each free lane the next job. It is also an [`Engine`]: a serial hash that runs on it borrows one
//! lane, or the integer units where that is as cheap, and the queue advances meanwhile.

use core::iter::once;
use core::mem::swap;

use super::sponge::add_block;
use super::{Block, Engine, Job, Lane, Queue, Serial};
use crate::backend::{Kernels, State, States};
use crate::secret::Zero;

const MAX_LANES: usize = 8;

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
    /// A job that has started and has no lane. It has the first claim on a free one.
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
            if self.backend.has_spare_integer_units(false) && self.backlog() > Self::LANES {
                self.advance_lanes_and_parked();
            } else {
                self.fill_lanes(None);
                self.permute_busy_lanes();
                self.resume_jobs();
            }
        }
    }

    /// Whether every job that may run has ended.
    pub(crate) fn is_idle(&self) -> bool {
        self.backlog() == 0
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
                if self.parked.is_some() { self.swap_with_parked(index) } else { self.start_job(index) }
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
            self.swap_with_parked(index);
            self.start_job(index);
        }
    }

    /// Starts the next job, if it may start and the lane is free.
    #[inline(always)]
    fn start_job(&mut self, index: usize) {
        if self.jobs[index].is_none() && self.started < self.queue.limit() {
            let job = self.jobs[index].insert(Job { index: self.started, progress: 0 });
            self.queue.start(job, Lane { states: &mut self.states, index });
            self.started += 1;
        }
    }

    fn swap_with_parked(&mut self, index: usize) {
        swap(&mut self.jobs[index], &mut self.parked);
        for (i, word) in self.parked_state.iter_mut().enumerate() {
            swap(self.states.word_mut(index, i), word);
        }
    }

    /// Runs one job more than there are lanes, on the integer units. Jobs start and resume only in a
    /// lane, so it changes places with the first.
    #[inline(never)]
    fn advance_lanes_and_parked(&mut self) {
        (0..Self::LANES).for_each(|index| self.start_job(index));
        if self.parked.is_none() {
            self.swap_with_parked(0);
            self.start_job(0);
        }
        self.backend.permute_both(&mut self.parked_state, &mut self.states);
        self.resume_jobs();
        self.swap_with_parked(0);
        self.resume_job(0);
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
        (0..self.width()).for_each(|index| self.resume_job(index));
    }

    #[inline(always)]
    fn resume_job(&mut self, index: usize) {
        let lane = Lane { states: &mut self.states, index };
        if self.jobs[index].as_mut().is_some_and(|job| self.queue.resume(self.backend, job, lane)) {
            self.jobs[index] = None;
            self.ended += 1;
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
            // With a job parked there is a free lane: the last hash or awaited job left one, or the
            // hash comes from the integer units because the jobs no longer fill the lanes.
            assert!(self.parked.is_none(), "no room to park a second job");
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
