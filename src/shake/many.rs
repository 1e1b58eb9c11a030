//! Many whole hashes at once: in the slices while sixteen have as many blocks each, then in the lanes.

use core::array::from_fn;

use super::hashes::{Blocks, Parts};
use super::scheduler::Scheduler;
use super::sponge::RATE;
use crate::backend::{Keccak, MAX_LANES, SLICED};

/// How many hashes of one length keep this backend at full speed.
pub(crate) fn hashes_at_once(b: impl Keccak) -> usize {
    if b.tuning().slicing.is_some() { SLICED } else { MAX_LANES }
}

/// `outputs[i] = H(input(i), LEN)`.
pub(crate) fn hash_each<'a, const LEN: usize>(
    b: impl Keccak,
    outputs: &mut [[u8; LEN]],
    input: impl Fn(usize) -> Parts<'a>,
) {
    let mut done = 0;
    while b.tuning().slicing.is_some()
        && let Some(outputs) = outputs[done..].first_chunk_mut()
        && in_slices(b, outputs, &|i| input(done + i))
    {
        done += SLICED;
    }
    if done < outputs.len() {
        in_lanes(b, &mut outputs[done..], |i| input(done + i));
    }
}

#[inline(never)]
fn in_lanes<'a, const LEN: usize>(
    b: impl Keccak,
    outputs: &mut [[u8; LEN]],
    input: impl Fn(usize) -> Parts<'a>,
) {
    Scheduler::new(b, &[], &mut []).hash_each(outputs, input);
}

/// Does nothing, and returns false, unless all have the same number of blocks.
#[inline(never)]
fn in_slices<'a, const LEN: usize>(
    b: impl Keccak,
    outputs: &mut [[u8; LEN]; SLICED],
    input: &dyn Fn(usize) -> Parts<'a>,
) -> bool {
    let mut inputs: [_; SLICED] = from_fn(|i| Blocks::whole(input(i)));
    if Blocks::ready_in_each(&inputs).is_none() {
        return false;
    }
    #[cfg(test)]
    super::usage::count(SLICED * inputs[0].ready, SLICED * inputs[0].ready);
    let blocks = &mut [[0; RATE]; SLICED];
    b.hash_sliced(blocks, &mut |blocks| {
        let has_more = inputs[0].ready > 0;
        for (block, input) in blocks.iter_mut().zip(&mut inputs).filter(|_| has_more) {
            input.copy_next(block);
        }
        has_more
    });
    for (output, block) in outputs.iter_mut().zip(blocks) {
        output.copy_from_slice(&block[..LEN]);
    }
    true
}
