//! Jobs that each squeeze a stream from a seed and a nonce.

use core::array::from_fn;
use core::ptr;

use super::sponge::{PAD_FIRST, PAD_LAST};
use crate::backend::{Keccak, SHAKE128_RATE, SHAKE256_RATE, SLICED, ShortInput, State, copy_words};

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

    /// Whether both are the one seed in memory. Their bytes may be secret.
    #[inline(always)]
    pub(super) fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::G(a), Self::G(b)) => ptr::eq(a, b),
            (Self::H(a), Self::H(b)) => ptr::eq(a, b),
            _ => false,
        }
    }
}

/// Jobs with one seed and consecutive nonces. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) seed: Seed<'a>,
    pub(crate) first_nonce: u16,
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

    /// This job's seed and nonce. It moves on to the next.
    #[inline(always)]
    pub(super) fn next_job(&mut self) -> (Seed<'a>, u16) {
        let run = &self.runs[0];
        let nonce = run.first_nonce + self.within_run as u16;
        self.within_run += 1;
        if self.within_run == usize::from(run.count) {
            (self.runs, self.within_run) = (&self.runs[1..], 0);
        }
        (run.seed, nonce)
    }

    /// The inputs of the next `count` jobs, and then the last of them again.
    #[inline(always)]
    pub(super) fn next_inputs(&mut self, count: usize) -> [ShortInput; SLICED] {
        let mut job = self.next_job();
        from_fn(|i| {
            if (1..count).contains(&i) {
                job = self.next_job();
            }
            job.0.input(job.1)
        })
    }

    /// Gives `sample` the stream of the job at `index` from here, longer than FIPS 204's appendix C says
    /// that it can need.
    #[cold]
    #[inline(never)]
    pub(super) fn retry(mut self, b: impl Keccak, index: usize, sample: &mut dyn FnMut(&[u8]) -> bool) {
        (0..index).for_each(|_| _ = self.next_job());
        let (seed, nonce) = self.next_job();
        let (rate, input) = (seed.rate(), seed.input(nonce));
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
