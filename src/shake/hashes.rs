//! Independent SHAKE256 hashes as a queue, so that they share the lanes whatever their lengths.

use super::{Block, Job, Lane, Load, PAD_FIRST, PAD_LAST, Queue, RATE, Scheduler};
use crate::backend::Kernels;

/// The input of a hash, in pieces that are read one after another. Any may be empty.
pub(crate) type Parts<'a> = [&'a [u8]; 4];

/// `outputs[i] = H(input(i), LEN)`.
pub(crate) fn hash_each<'a, B: Kernels, const LEN: usize>(
    b: B,
    outputs: &mut [[u8; LEN]],
    input: impl Fn(usize) -> Parts<'a>,
) {
    let count = outputs.len();
    Scheduler::new(b, Load::QueueAlone, Hashes { input, outputs }).complete(count);
}

/// One job per output. A job's progress is the number of bytes that it has absorbed, with padding.
pub(super) struct Hashes<'a, F, const LEN: usize> {
    pub(super) input: F,
    pub(super) outputs: &'a mut [[u8; LEN]],
}

impl<'a, B: Kernels, F: Fn(usize) -> Parts<'a>, const LEN: usize> Queue<B> for Hashes<'_, F, LEN> {
    fn limit(&self) -> usize {
        self.outputs.len()
    }

    fn start(&mut self, job: &mut Job, mut lane: Lane<'_, B::States>) {
        lane.write(&[0; 25]);
        lane.absorb(padded_block(&(self.input)(job.index), 0, &mut None));
        job.progress = RATE;
    }

    fn resume(&mut self, _: B, job: &mut Job, mut lane: Lane<'_, B::States>) -> bool {
        let parts = (self.input)(job.index);
        let ended = job.progress > parts.iter().map(|part| part.len()).sum();
        if ended {
            lane.squeeze(&mut self.outputs[job.index]);
        } else {
            lane.absorb(padded_block(&parts, job.progress, &mut None));
            job.progress += RATE;
        }
        ended
    }
}

/// The block that starts `offset` bytes into the padded input, put together in `buffer` if need be.
#[inline]
fn padded_block<'a>(parts: &Parts<'a>, mut offset: usize, buffer: &'a mut Option<Block>) -> &'a Block {
    let mut filled = 0;
    for part in parts {
        let rest = part.get(offset..).unwrap_or_default();
        offset = offset.saturating_sub(part.len());
        if let (0, Some(block)) = (filled, rest.first_chunk()) {
            return block;
        }
        let taken = rest.len().min(RATE - filled);
        if taken > 0 {
            buffer.get_or_insert([0; RATE])[filled..][..taken].copy_from_slice(&rest[..taken]);
            filled += taken;
        }
    }
    let block = buffer.get_or_insert([0; RATE]);
    if filled < RATE {
        block[filled] = PAD_FIRST;
        block[RATE - 1] |= PAD_LAST;
    }
    block
}
