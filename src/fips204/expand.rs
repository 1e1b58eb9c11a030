//! ExpandA, ExpandS and ExpandMask (Algorithms 32 to 34) as queues of one job per polynomial.

use super::Digest;
use crate::backend::{Eta, Kernels, N, NttPoly, Poly, SHAKE128_WORDS, SHAKE256_WORDS, SmallPoly, States};
use crate::params::Params;
use crate::shake::{Block, Job, Lane, Queue, Scheduler};

/// Samples Â row by row into a buffer, which serves as a ring if it has fewer than k rows.
pub(crate) struct ExpandA<'a> {
    rho: &'a [u8; 32],
    k: usize,
    l: usize,
    buffer: &'a mut [NttPoly],
    /// Polynomials in a row of the buffer: l, and any that the caller keeps beside them.
    stride: usize,
    limit: usize,
    /// The next job's row, column and row in the buffer.
    next: (u8, u8, usize),
    /// Where in the buffer each started job writes.
    slots: [u8; 64],
}

impl<'a> ExpandA<'a> {
    #[inline(always)]
    pub(crate) fn new(p: &Params, rho: &'a [u8; 32], buffer: &'a mut [NttPoly], stride: usize) -> Self {
        let rows = (1..=p.k).take_while(|rows| rows * stride <= buffer.len()).count();
        let buffer = &mut buffer[..rows * stride];
        Self { rho, k: p.k, l: p.l, buffer, stride, limit: rows * p.l, next: (0, 0, 0), slots: [0; 64] }
    }

    /// Row `i` of the buffer's stride, once its jobs have ended.
    pub(crate) fn row(&mut self, i: usize) -> &mut [NttPoly] {
        &mut self.buffer[usize::from(self.slots[i * self.l])..][..self.stride]
    }

    /// Lets a later row overwrite the oldest one.
    pub(crate) fn release_row(&mut self) {
        self.limit = (self.limit + self.l).min(self.k * self.l);
    }
}

impl<B: Kernels> Queue<B> for ExpandA<'_> {
    fn limit(&self) -> usize {
        self.limit
    }

    fn ends_evenly(&self) -> bool {
        self.limit == self.k * self.l
    }

    fn keeps_lanes_in_step(&self) -> bool {
        self.l == B::States::LANES
    }

    fn start(&mut self, job: &mut Job, mut lane: Lane<'_, B::States>) {
        let (row, column, base) = self.next;
        lane.seed(SHAKE128_WORDS, self.rho, u16::from_le_bytes([column, row]));
        self.slots[job.index] = base as u8 + column;
        self.next = if usize::from(column) + 1 < self.l {
            (row, column + 1, base)
        } else if base + self.stride < self.buffer.len() {
            (row + 1, 0, base + self.stride)
        } else {
            (row + 1, 0, 0)
        };
    }

    #[inline]
    fn resume(&mut self, b: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        let entry = &mut self.buffer[usize::from(self.slots[job.index])];
        job.progress = b.sample_uniform(lane.states, lane.index, entry, job.progress);
        job.progress == N
    }
}

/// Samples s1 and then s2.
pub(crate) struct ExpandS<'a> {
    pub(crate) eta: Eta,
    pub(crate) rho_prime: &'a Digest,
    pub(crate) s: &'a mut [SmallPoly],
}

impl<B: Kernels> Queue<B> for ExpandS<'_> {
    fn limit(&self) -> usize {
        self.s.len()
    }

    fn start(&mut self, job: &mut Job, mut lane: Lane<'_, B::States>) {
        lane.seed(SHAKE256_WORDS, self.rho_prime, job.index as u16);
    }

    fn resume(&mut self, b: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        let s = &mut self.s[job.index];
        job.progress = b.sample_secret(self.eta, lane.states, lane.index, s, job.progress);
        if job.progress == N {
            s.mirror();
        }
        job.progress == N
    }
}

/// The output of H that one polynomial of y is unpacked from: five blocks, for either γ1.
pub(crate) type MaskBytes = [Block; 5];

/// Takes the next block of a mask's job, and tells whether it was the last.
#[inline(always)]
pub(super) fn squeeze_mask<B: Kernels>(
    job: &mut Job,
    lane: &Lane<'_, B::States>,
    bytes: &mut MaskBytes,
) -> bool {
    lane.squeeze(&mut bytes[job.progress]);
    job.progress += 1;
    job.progress == bytes.len()
}

pub(super) fn unpack_mask<B: Kernels>(b: B, p: &Params, bytes: &MaskBytes, y: &mut Poly) {
    b.unpack_mask(p.gamma1, &bytes.as_flattened()[..p.gamma1.packed_len()], y);
}

/// Polynomials of y that may be expanded ahead of their use.
pub(crate) const MASK_RING: usize = 8;

/// The polynomials of y for one attempt after another. Their nonces κ + r simply count up, so
/// spare lanes can work ahead, as far as the ring has room.
pub(crate) struct ExpandMask<'a> {
    rho_2: &'a Digest,
    ring: &'a mut [MaskBytes],
    taken: usize,
}

impl<'a> ExpandMask<'a> {
    /// `ring` has [`MASK_RING`] entries.
    pub(crate) fn new(rho_2: &'a Digest, ring: &'a mut [MaskBytes]) -> Self {
        Self { rho_2, ring, taken: 0 }
    }

    /// Fills `y` with the next attempt's mask.
    pub(crate) fn next<B: Kernels>(b: B, p: &Params, lanes: &mut Scheduler<B, Self>, y: &mut [Poly]) {
        for y in y {
            lanes.complete(lanes.queue.taken + 1);
            let Self { ring, taken, .. } = &mut lanes.queue;
            unpack_mask(b, p, &ring[*taken % MASK_RING], y);
            *taken += 1;
        }
    }
}

impl<B: Kernels> Queue<B> for ExpandMask<'_> {
    fn limit(&self) -> usize {
        self.taken + MASK_RING
    }

    fn start(&mut self, job: &mut Job, mut lane: Lane<'_, B::States>) {
        lane.seed(SHAKE256_WORDS, self.rho_2, job.index as u16);
    }

    #[inline]
    fn resume(&mut self, _: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        squeeze_mask::<B>(job, &lane, &mut self.ring[job.index % MASK_RING])
    }
}
