//! The sponge and the scheduler against the `shake` crate.

use std::vec;
use std::vec::Vec;

use super::hashes::Hashes;
use super::{Job, Lane, Load, Paired, Parts, Queue, RATE, Scheduler, Serial, Shake256, hash, hash_each};
use crate::backend::Kernels;
use crate::testing::{Random, on_every_backend, shake256};

on_every_backend!(
    sponge_at_every_length,
    sponge_at_every_split,
    lanes_at_every_length,
    sponge_beside_a_queue,
    sponge_beside_a_short_hash
);

fn sponge_at_every_length(b: impl Kernels) {
    let input = Random::new("sponge").bytes(4 * RATE + 2);
    for len in 0..=input.len() {
        let mut sponge = Shake256::new();
        sponge.absorb(&mut Serial(b), &input[..len]);
        let mut output = sponge.finish(&mut Serial(b)).to_vec();
        output.extend(sponge.squeeze(&mut Serial(b)));
        output.extend(sponge.squeeze(&mut Serial(b)));
        assert_eq!(output, shake256(&input[..len], 3 * RATE), "{len} bytes");
    }
}

fn sponge_at_every_split(b: impl Kernels) {
    let input = Random::new("split").bytes(3 * RATE);
    for len in [RATE - 1, RATE, 2 * RATE + 1, 3 * RATE] {
        for at in 0..=len {
            let digest: [u8; 64] = hash(&mut Serial(b), &[&input[..at], &[], &input[at..len]]);
            assert_eq!(digest[..], shake256(&input[..len], 64), "{len} bytes split at {at}");
        }
    }
}

fn cut<'a>(random: &mut Random, input: &'a [u8]) -> Parts<'a> {
    let mut ends = [(); 3].map(|()| random.between(0, input.len() as i32) as usize);
    ends.sort_unstable();
    [&input[..ends[0]], &input[ends[0]..ends[1]], &input[ends[1]..ends[2]], &input[ends[2]..]]
}

fn lanes_at_every_length(b: impl Kernels) {
    let mut random = Random::new("lanes");
    let input = random.bytes(4 * RATE + 3);
    // Shuffled lengths make the lanes end at different times.
    let lengths = (0..input.len()).map(|i| i * 101 % input.len());
    let mut inputs: Vec<Parts<'_>> = lengths.map(|len| cut(&mut random, &input[..len])).collect();
    inputs.push([&input[..RATE], &[], &input[..RATE], &[]]);
    for count in (0..10).chain([inputs.len()]) {
        let inputs = &inputs[inputs.len() - count..];
        let mut outputs = vec![[0; RATE]; count];
        hash_each(b, &mut outputs, |i| inputs[i]);
        for (output, parts) in outputs.iter().zip(inputs) {
            assert_eq!(output[..], shake256(&parts.concat(), RATE));
        }
    }
}

/// A queue whose last jobs take turns, or not, whatever their lengths.
struct Turns<Q>(Q, bool);

impl<B: Kernels, Q: Queue<B>> Queue<B> for Turns<Q> {
    fn limit(&self) -> usize {
        self.0.limit()
    }

    fn ends_evenly(&self) -> bool {
        self.1
    }

    fn start(&mut self, job: &mut Job, lane: Lane<'_, B::States>) {
        self.0.start(job, lane);
    }

    fn resume(&mut self, b: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        self.0.resume(b, job, lane)
    }
}

/// Waiting and hashing in a random order has the sponge park jobs, find free lanes, and outlast the
/// queue.
fn sponge_beside_a_queue(b: impl Kernels) {
    let mut random = Random::new("beside");
    let input = random.bytes(8 * RATE);
    for (count, take_turns) in (0..19).cycle().zip([false, true].repeat(200)) {
        let inputs: Vec<&[u8]> = (0..count).map(|i| &input[i..][..random.between(0, 900) as usize]).collect();
        let mut outputs = vec![[0; 64]; count];
        let queue = Hashes { input: |i: usize| [inputs[i], &[], &[], &[]], outputs: &mut outputs };
        let mut lanes = Scheduler::new(b, Load::QueueAndHash, Turns(queue, take_turns));
        let (mut sponge, mut absorbed) = (Shake256::new(), Vec::new());
        for (i, job) in inputs.iter().enumerate() {
            for _ in 0..random.between(0, 2) {
                let piece = &input[..random.between(0, 400) as usize];
                sponge.absorb(&mut lanes, piece);
                absorbed.extend(piece);
            }
            lanes.complete(i + 1);
            assert_eq!(lanes.queue.0.outputs[i][..], shake256(job, 64));
        }
        assert_eq!(sponge.digest::<64>(&mut lanes)[..], shake256(&absorbed, 64));
    }
}

fn sponge_beside_a_short_hash(b: impl Kernels) {
    let mut random = Random::new("paired");
    for len in (0..RATE).step_by(8) {
        let (short, long) = (random.bytes(len), random.bytes(3 * len));
        assert_eq!(Paired::new(b, &short).output()[..], shake256(&short, RATE));
        let mut engine = Paired::new(b, &short);
        assert_eq!(hash::<64>(&mut engine, &[&long])[..], shake256(&long, 64));
        assert_eq!(engine.output()[..], shake256(&short, RATE));
    }
}
