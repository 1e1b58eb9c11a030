//! The sponge and the scheduler against the `shake` crate.

use std::vec;
use std::vec::Vec;

use super::{NoHash, Nonces, OneHash, Parts, RATE, Run, Scheduler, Seed, Shake256, hash, hash_each};
use crate::backend::tests::support::{Random, on_every_backend, painted, shake128, shake256};
use crate::backend::{Kernels, STREAM_LEN};

on_every_backend!(
    sponge_at_every_length,
    sponge_at_every_split,
    lanes_at_every_length,
    many_hashes_of_like_length,
    hashes_beside_jobs,
    jobs_alone_and_restarted,
    a_short_stream_is_squeezed_again
);

fn sponge_at_every_length(b: impl Kernels) {
    let input = Random::new("sponge").bytes(4 * RATE + 2);
    for len in 0..=input.len() {
        let mut sponge = Shake256::new();
        sponge.absorb(b, &input[..len]);
        let mut output = sponge.finish(b).to_vec();
        output.extend(sponge.squeeze(b));
        output.extend(sponge.squeeze(b));
        assert_eq!(output, shake256(&input[..len], 3 * RATE), "{len} bytes");
    }
}

fn sponge_at_every_split(b: impl Kernels) {
    let input = Random::new("split").bytes(3 * RATE);
    for len in [RATE - 1, RATE, 2 * RATE + 1, 3 * RATE] {
        for at in 0..=len {
            let digest: [u8; 64] = hash(b, &[&input[..at], &[], &input[at..len]]);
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

/// Sixteen with as many blocks each go to the slices. From a longer input on, all go to the lanes.
fn many_hashes_of_like_length(b: impl Kernels) {
    let mut random = Random::new("like lengths");
    for (blocks, count, longer) in
        [(1, 16, None), (2, 17, None), (7, 35, None), (3, 40, Some(20)), (1, 16, Some(15))]
    {
        let len = |i| (blocks - 1 + usize::from(Some(i) == longer)) * RATE + [0, RATE - 1, i][i % 3];
        let inputs: Vec<_> = (0..count).map(|i| random.bytes(len(i))).collect();
        let parts: Vec<_> = inputs.iter().map(|input| cut(&mut random, input)).collect();
        let mut outputs = vec![[0; RATE]; count];
        hash_each(b, &mut outputs, |i| parts[i]);
        for (i, (output, input)) in outputs.iter().zip(&inputs).enumerate() {
            assert_eq!(output[..], shake256(input, RATE), "{i} of {count}, with {blocks} blocks");
        }
    }
}

#[test]
fn nonces_count_up_in_rows() {
    for job in 0..256 {
        assert_eq!(Nonces::counting_from(60_000).of(job), 60_000 + job);
        for len in 2..=256 {
            assert_eq!(Nonces::in_rows_of(len).of(job), 256 * (job / len) + job % len);
        }
    }
}

fn stream_of(run: &Run<'_>, job: u16, len: usize) -> Vec<u8> {
    let nonce = run.nonces.of(job).to_le_bytes();
    match run.seed {
        Seed::G(seed) => shake128(&[&seed[..], &nonce].concat(), len),
        Seed::H(seed) => shake256(&[&seed[..], &nonce].concat(), len),
    }
}

/// Random jobs in rings of several lengths, beside a hash whose input trickles in, or beside whole hashes.
/// The hashes then wait for lanes and for input, and outlast the queue.
fn hashes_beside_jobs(b: impl Kernels) {
    let mut random = Random::new("beside");
    let (input, g, h) = (random.bytes(4000), random.array(), random.array());
    let ends_early: fn(&[u8]) -> bool = |stream| stream.len() <= 168 && stream[0] % 2 == 0;
    for round in 0..600 {
        let mut any = |low: i32, high: i32| random.between(low, high) as usize;
        // Long runs of whole streams are what the matrix and the masks are.
        let run = |_| Run {
            seed: [Seed::G(&g), Seed::H(&h)][any(0, 1) * (round % 3 % 2)],
            nonces: [Nonces::counting_from(any(0, 60_000) as u16), Nonces::in_rows_of(any(2, 9) as u16)]
                [any(0, 1)],
            count: any(1, 20) as u16,
            blocks: any(1, 20).min(5) as u8,
            suffices: (any(0, 9) == 0).then_some(ends_early),
        };
        let runs: Vec<_> = (0..round % 7).map(run).collect();
        let mut ring: Vec<_> = (0..[8, 11, 16, 16][any(0, 3)]).map(|_| painted()).collect();
        let mut lanes = Scheduler::new(b, &runs, &mut ring);
        let (trickles, mut known, digest) = (round % 2 == 0, 0, &mut None);
        for (run, job) in runs.iter().flat_map(|run| (0..run.count).map(move |job| (run, job))) {
            if trickles {
                known = input.len().min(known + any(0, 1) * any(0, 400));
            } else if any(0, 3) == 0 {
                let inputs: Vec<_> = (0..any(1, 10)).map(|i| &input[i..][..any(0, 900)]).collect();
                let mut outputs = vec![[0; 64]; inputs.len()];
                lanes.hash_each(&mut outputs, |i| [inputs[i], &[], &[], &[]]);
                assert!(outputs.iter().zip(inputs).all(|(output, input)| output[..] == shake256(input, 64)));
            }
            let expected = stream_of(run, job, STREAM_LEN.min(usize::from(run.blocks) * run.seed.rate()));
            let first_block = &expected[..run.seed.rate()];
            let mut calls = 0;
            lanes.take(&mut OneHash { known: &input[..known], len: input.len() + 1, digest }, |stream| {
                let may_end = run.suffices.is_some_and(|suffices| suffices(first_block));
                assert!(stream == expected || may_end && stream == first_block, "round {round}");
                calls += 1;
                true
            });
            assert_eq!(calls, 1);
        }
        lanes.finish(&mut OneHash { known: &input[..known], len: known, digest });
        assert_eq!(digest.unwrap()[..], shake256(&input[..known], 64));
    }
}

/// Each restart comes at another place in a wave, and the last job before it is squeezed again.
fn jobs_alone_and_restarted(b: impl Kernels) {
    let seeds: [[u8; 32]; 40] = core::array::from_fn(|i| [i as u8; 32]);
    let run = |seed| Run {
        seed: Seed::G(seed),
        nonces: Nonces::in_rows_of(5),
        count: 15,
        blocks: 5,
        suffices: None,
    };
    let runs = seeds.each_ref().map(run);
    for ring_len in [8, 16] {
        let mut ring: Vec<_> = (0..ring_len).map(|_| painted()).collect();
        let mut lanes = Scheduler::new(b, &runs, &mut ring);
        for first in 0..runs.len() {
            let jobs = runs[first..].iter().flat_map(|run| (0..run.count).map(move |job| (run, job)));
            for (n, (run, job)) in jobs.take(first + 1).enumerate() {
                lanes.take(&mut NoHash, |stream| {
                    assert!(stream.len() >= STREAM_LEN && stream == stream_of(run, job, stream.len()));
                    n < first || stream.len() > STREAM_LEN
                });
            }
            lanes.restart(&runs[first + 1..]);
        }
    }
}

fn a_short_stream_is_squeezed_again(b: impl Kernels) {
    let run = |seed| Run { seed, nonces: Nonces::counting_from(300), count: 9, blocks: 1, suffices: None };
    let (runs, mut ring) = ([run(Seed::G(&[1; 32])), run(Seed::H(&[2; 64]))], [(); 8].map(|()| painted()));
    let mut lanes = Scheduler::new(b, &runs, &mut ring);
    for (run, job) in runs.iter().flat_map(|run| (0..run.count).map(move |job| (run, job))) {
        let mut streams = Vec::new();
        lanes.take(&mut NoHash, |stream| {
            streams.push(stream.to_vec());
            streams.len() == 2
        });
        assert_eq!(streams, [stream_of(run, job, run.seed.rate()), stream_of(run, job, 1008)]);
    }
}
