//! Jobs that each squeeze a stream from a seed and a nonce.

use core::array::from_fn;
use core::ops::Range;

use super::sponge::{PAD_FIRST, PAD_LAST};
use crate::backend::{
    Keccak, MAX_LANES, SHAKE128_RATE, SHAKE256_RATE, SLICED, ShortInput, State, copy_words,
};

/// The function of FIPS 204 that a job squeezes, and its input before the nonce.
#[derive(Clone, Copy)]
pub(crate) enum Seed<'a> {
    /// SHAKE128.
    G(&'a [u8; 32]),
    /// SHAKE256.
    H(&'a [u8; 64]),
}

impl Seed<'_> {
    #[inline(always)]
    pub(super) fn rate(self) -> usize {
        match self {
            Self::G(_) => SHAKE128_RATE,
            Self::H(_) => SHAKE256_RATE,
        }
    }

    /// Its length in words, and so the word that has the nonce.
    #[inline(always)]
    fn words(self) -> usize {
        match self {
            Self::G(seed) => seed.len() / 8,
            Self::H(seed) => seed.len() / 8,
        }
    }

    #[inline(always)]
    pub(super) fn input(self, nonce: u16) -> ShortInput {
        let end = u64::from(PAD_FIRST) << 16 | u64::from(nonce);
        let word = |seed: &[u8], i: usize| match seed.as_chunks().0.get(i) {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => end * u64::from(8 * i == seed.len()),
        };
        match self {
            Self::G(seed) => from_fn(|i| word(seed, i)),
            Self::H(seed) => from_fn(|i| word(seed, i)),
        }
    }
}

/// The nonces of a run of jobs. They count up in rows, each of which starts 256 after the one before.
#[derive(Clone, Copy)]
pub(crate) struct Nonces {
    first: u16,
    /// 2¹⁶ over the length of a row, rounded up.
    rows_per_job: u16,
    skipped_per_row: u16,
}

impl Nonces {
    pub(crate) const fn counting_from(first: u16) -> Self {
        Self { first, rows_per_job: 0, skipped_per_row: 0 }
    }

    /// From 0, for up to 256 jobs. The length is from 2 to 256.
    pub(crate) const fn in_rows_of(len: u16) -> Self {
        Self { first: 0, rows_per_job: u16::MAX / len + 1, skipped_per_row: 256 - len }
    }

    /// It does not branch: after a permutation, a CPU has forgotten where in a row it was.
    #[inline(always)]
    pub(super) fn of(self, job: u16) -> u16 {
        let row = ((u32::from(job) * u32::from(self.rows_per_job)) >> 16) as u16;
        self.first.wrapping_add(job).wrapping_add(row.wrapping_mul(self.skipped_per_row))
    }
}

/// Jobs with one seed. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) seed: Seed<'a>,
    pub(crate) nonces: Nonces,
    pub(crate) count: u16,
    /// How many blocks each job squeezes: at most five.
    pub(crate) blocks: u8,
    /// Whether the first block is enough, for a job that runs alone.
    pub(crate) suffices: Option<fn(&[u8]) -> bool>,
}

/// A job, and those after it.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    runs: &'a [Run<'a>],
    within_run: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(runs: &'a [Run<'a>]) -> Self {
        Self { runs, within_run: 0 }
    }

    #[inline(always)]
    pub(super) fn run(&self) -> Option<&'a Run<'a>> {
        self.runs.first()
    }

    /// How many jobs from here on have the same rate and length, and so can run in step.
    #[inline(always)]
    pub(super) fn count_alike(&self) -> usize {
        let shape = |run: &Run<'_>| (run.seed.rate(), run.blocks);
        let alike = self.runs.iter().take_while(|run| shape(run) == shape(&self.runs[0]));
        alike.map(|run| usize::from(run.count)).sum::<usize>() - self.within_run
    }

    /// Moves on by `most` jobs, or to the end of this run if that is sooner. Tells how far it went.
    #[inline(always)]
    fn advance(&mut self, most: usize) -> usize {
        let left = usize::from(self.runs[0].count) - self.within_run;
        if most < left {
            self.within_run += most;
            return most;
        }
        (self.runs, self.within_run) = (&self.runs[1..], 0);
        left
    }

    /// Starts the next jobs in `lanes`, and spoils the lanes after those.
    #[inline(always)]
    pub(super) fn seed<B: Keccak>(&mut self, b: B, states: &mut B::States, mut lanes: Range<usize>) {
        while !lanes.is_empty() {
            let Run { seed, nonces, .. } = self.runs[0];
            let job_in_lane_0 = self.within_run.wrapping_sub(lanes.start) as u16;
            let nonces: [u16; MAX_LANES] = from_fn(|lane| nonces.of(job_in_lane_0.wrapping_add(lane as u16)));
            b.seed_lanes(states, lanes.start, &seed.input(0), &nonces, seed.rate());
            lanes.start += self.advance(lanes.len());
        }
    }

    /// The inputs of the next `count` jobs, and then the last of them again.
    #[inline(always)]
    pub(super) fn next_inputs(&mut self, count: usize) -> [ShortInput; SLICED] {
        let (mut inputs, mut filled) = ([[0; _]; SLICED], 0);
        while filled < count {
            let (Run { seed, nonces, .. }, first) = (self.runs[0], self.within_run as u16);
            let (without_nonce, jobs) = (seed.input(0), self.advance(count - filled));
            for (job, input) in (first..).zip(&mut inputs[filled..][..jobs]) {
                *input = without_nonce;
                input[seed.words()] |= u64::from(nonces.of(job));
            }
            filled += jobs;
        }
        let last = inputs[count - 1];
        inputs[count..].fill(last);
        inputs
    }

    /// Gives `sample` the stream of the job at `index` from here, longer than FIPS 204's appendix C says
    /// that it can need.
    #[cold]
    #[inline(never)]
    pub(super) fn retry(mut self, b: impl Keccak, index: usize, sample: &mut dyn FnMut(&[u8]) -> bool) {
        (0..index).for_each(|_| _ = self.advance(1));
        let Run { seed, nonces, .. } = self.runs[0];
        let (rate, input) = (seed.rate(), seed.input(nonces.of(self.within_run as u16)));
        let mut state: State = from_fn(|i| input.get(i).copied().unwrap_or(0));
        state[rate / 8 - 1] = u64::from(PAD_LAST) << 56;
        let (mut stream, mut filled) = ([0; 6 * SHAKE128_RATE], 0);
        while filled < stream.len() {
            b.permute(&mut state);
            // The next block overwrites what lies beyond the rate.
            copy_words(&state, &mut stream[filled..]);
            filled += rate;
        }
        assert!(sample(&stream), "a sampler ran out of draws, which has a chance below 2⁻²⁵⁶");
    }
}
