use core::array::from_fn;
use std::vec::Vec;

use super::support::{Random, on_every_backend, painted, shake128, shake256};
use crate::backend::{
    Keccak, Kernels, LaneInput, MAX_LANES, SHAKE128_RATE, SHAKE256_RATE, SLICED, STREAM_LEN, SerialHash,
    State, States, Streams,
};
use crate::base::Zero;

on_every_backend!(
    lanes,
    keccak,
    squeeze,
    squeeze_and_permute,
    squeeze_with_lanes_left_over,
    seed_and_absorb,
    squeeze_sliced,
    hash_sliced
);

fn random_states<B: Keccak>(random: &mut Random) -> B::States {
    let mut states = B::States::ZERO;
    (0..25 * B::States::LANES).for_each(|i| *states.word_mut(i / 25, i % 25) = random.word());
    states
}

/// The other tests rely on this, and would pass on states that were mostly zeros.
fn lanes<B: Kernels>(_: B) {
    let mut states = B::States::ZERO;
    let places = || (0..25 * B::States::LANES).map(|n| (n / 25, n % 25));
    places().zip(1..).for_each(|((lane, i), number)| *states.word_mut(lane, i) = number);
    assert!(places().zip(1..).all(|((lane, i), number)| states.word(lane, i) == number));

    let widths = [1, 2, 3, 4, 5, 6, 7, 8].map(B::States::width);
    assert_eq!(widths, [4, 4, 4, 4, 8, 8, 8, 8].map(|width: usize| width.min(B::States::LANES)));
}

fn keccak<B: Kernels>(b: B) {
    let mut random = Random::new("keccak");
    for _ in 0..50 {
        let mut states = random_states::<B>(&mut random);
        let read = |states: &B::States| -> Vec<State> {
            (0..B::States::LANES).map(|lane| from_fn(|i| states.word(lane, i))).collect()
        };
        let mut expected = read(&states);
        let mut step = || {
            ::keccak::Keccak::new().with_f1600(|f1600| expected.iter_mut().for_each(f1600));
            expected.clone()
        };

        let mut one = read(&states)[0];
        b.permute(&mut one);
        b.permute_lanes(&mut states, B::States::LANES);
        assert_eq!((read(&states), one), (step(), read(&states)[0]));
        b.permute_both(&mut one, &mut states);
        assert_eq!((read(&states), one), (step(), read(&states)[0]));
        let expected = step();
        for count in 1..=B::States::LANES {
            let mut states = states.clone();
            b.permute_lanes(&mut states, count);
            assert_eq!(read(&states)[..count], expected[..count]);
        }
    }
}

/// Waves of either rate and any width, from any lane, round a ring.
fn squeeze<B: Kernels>(b: B) {
    let mut random = Random::new("squeeze");
    let mut slots = [(); SLICED].map(|()| painted());
    let mut streams = Streams::new(&mut slots);
    for (first_slot, rate) in
        (0..SLICED).cycle().zip([SHAKE128_RATE, SHAKE256_RATE, SHAKE256_RATE].repeat(20))
    {
        let lanes = B::States::width(1 + random.word() as usize % B::States::LANES);
        let (first_lane, mut expected) = (random.word() as usize % lanes, std::vec![Vec::new(); lanes]);
        streams.begin(lanes, first_lane, first_slot..first_slot + lanes, rate);
        for _ in 0..5 {
            let states = random_states::<B>(&mut random);
            b.squeeze(&states, &mut streams);
            streams.publish();
            for (job, expected) in expected.iter_mut().enumerate() {
                expected.extend(
                    (0..rate / 8).flat_map(|i| states.word((first_lane + job) % lanes, i).to_le_bytes()),
                );
                assert_eq!(
                    streams.get((first_slot + job) % SLICED),
                    &expected[..expected.len().min(STREAM_LEN)]
                );
            }
        }
    }
}

fn squeeze_and_permute<B: Kernels>(b: B) {
    let mut random = Random::new("squeeze and permute");
    for (busy, rate) in (1..=B::States::LANES).flat_map(|busy| [(busy, SHAKE128_RATE), (busy, SHAKE256_RATE)])
    {
        for calls in [&[4][..], &[1, 1, 1, 1], &[0, 3], &[2, 2]] {
            let [mut slots, mut expected_slots] = [(); 2].map(|()| [(); MAX_LANES].map(|()| painted()));
            let (mut streams, mut expected) = (Streams::new(&mut slots), Streams::new(&mut expected_slots));
            let (mut states, lanes) = (random_states::<B>(&mut random), B::States::width(busy));
            let mut expected_states = states.clone();
            streams.begin(lanes, 0, 0..lanes, rate);
            expected.begin(lanes, 0, 0..lanes, rate);
            for &times in calls {
                b.squeeze_and_permute(&mut states, busy, &mut streams, times);
                for _ in 0..times {
                    b.squeeze(&expected_states, &mut expected);
                    b.permute_lanes(&mut expected_states, busy);
                }
            }
            streams.publish();
            expected.publish();
            for lane in 0..busy {
                assert_eq!(streams.get(lane).len(), rate * calls.iter().sum::<usize>());
                assert_eq!(streams.get(lane), expected.get(lane));
                assert!((0..25).all(|i| states.word(lane, i) == expected_states.word(lane, i)));
            }
        }
    }
}

/// Lanes without a job all write to the wave's last slot, and leave the rest of the ring alone.
fn squeeze_with_lanes_left_over<B: Kernels>(b: B) {
    const RING: usize = 11;
    let (mut random, lanes) = (Random::new("left over"), B::States::LANES);
    for (first, len) in (0..RING).flat_map(|first| (1..=lanes).map(move |len| (first, len))) {
        let (states, mut slots) = (random_states::<B>(&mut random), [(); RING].map(|()| painted()));
        let mut streams = Streams::new(&mut slots);
        streams.begin(lanes, 0, first..first + len, SHAKE256_RATE);
        b.squeeze(&states, &mut streams);
        streams.publish();
        for job in 0..RING {
            assert_eq!(streams.wrap(first + job), (first + job) % RING);
            let stream = streams.get((first + job) % RING);
            assert_eq!(stream.len(), if job < len { SHAKE256_RATE } else { 0 });
            assert!(job + 1 >= len || stream.starts_with(&states.word(job, 0).to_le_bytes()));
        }
    }
}

fn seed_and_absorb<B: Kernels>(b: B) {
    let mut random = Random::new("seed");
    let before = random_states::<B>(&mut random);
    let check = |states: B::States, expected: &dyn Fn(usize, usize) -> Option<u64>| {
        for (lane, i) in (0..25 * B::States::LANES).map(|n| (n / 25, n % 25)) {
            assert_eq!(states.word(lane, i), expected(lane, i).unwrap_or(before.word(lane, i)));
        }
    };
    for first in 0..B::States::LANES {
        for (rate, len) in [(SHAKE128_RATE, 4), (SHAKE256_RATE, 8)] {
            let input = from_fn(|i| if i == len { 1 << 16 } else { random.word() });
            let (mut states, nonces) = (before.clone(), from_fn(|_| random.word() as u16));
            b.seed_lanes(&mut states, first, &input, &nonces, rate);
            let word = |lane: usize, i: usize| match i {
                _ if i == len => input[i] + u64::from(nonces[lane]),
                _ if i == rate / 8 - 1 => 1 << 63,
                _ => input.get(i).copied().unwrap_or(0),
            };
            check(states, &|lane, i| (lane >= first).then(|| word(lane, i)));
        }
    }
    for count in (0..=B::States::LANES).cycle().take(100) {
        let (mut states, blocks) = (before.clone(), [(); MAX_LANES].map(|()| random.array()));
        let input = |block| {
            (random.between(0, 3) > 0).then(|| LaneInput { block, is_first: random.between(0, 2) == 0 })
        };
        let inputs: Vec<_> = blocks[..count].iter().map(input).collect();
        b.absorb_in_lanes(&mut states, &inputs);
        check(states, &|lane, i| {
            let LaneInput { block, is_first } = (*inputs.get(lane)?)?;
            let added = block.as_chunks().0.get(i).map_or(0, |bytes| u64::from_le_bytes(*bytes));
            Some(added ^ if is_first { 0 } else { before.word(lane, i) })
        });
    }
}

/// A state that is lent on some calls, and what it must be by now.
#[cfg_attr(not(asm_kernels), allow(dead_code, reason = "only assembly calls `SerialHash`"))]
struct Beside(State, State, u64);

impl SerialHash for Beside {
    fn next_state(&mut self) -> Option<&mut State> {
        assert_eq!(self.0, self.1);
        self.2 = self.2.rotate_right(1);
        (self.2 & 1 == 1).then(|| {
            ::keccak::Keccak::new().with_f1600(|f1600| f1600(&mut self.1));
            &mut self.0
        })
    }
}

fn hash_sliced(b: impl Kernels) {
    let mut random = Random::new("sliced hashes");
    for count in [1, 2, 9] {
        let inputs = [(); SLICED].map(|()| random.bytes(count * SHAKE256_RATE - 1));
        let padded = inputs.each_ref().map(|input| [&input[..], &[0x9f]].concat());
        let (mut blocks, mut next) = ([[7; _]; _], 0..count);
        b.hash_sliced(&mut blocks, &mut |blocks| {
            next.next().map(|n| *blocks = padded.each_ref().map(|input| input.as_chunks().0[n])).is_some()
        });
        assert_eq!(blocks.map(Vec::from), inputs.map(|input| shake256(&input, SHAKE256_RATE)));
    }
}

fn squeeze_sliced(b: impl Kernels) {
    let (mut random, mut slots) = (Random::new("sliced"), [(); SLICED].map(|()| painted()));
    let mut streams = Streams::new(&mut slots);
    for (blocks, (rate, len)) in (1..=5).cycle().zip([(SHAKE128_RATE, 34), (SHAKE256_RATE, 66)].repeat(10)) {
        let inputs = [(); SLICED].map(|()| random.bytes(len));
        let byte = |input: &[u8], i: usize| input.get(i).copied().unwrap_or(if i == len { 0x1f } else { 0 });
        let mut padded =
            inputs.iter().map(|input| from_fn(|i| u64::from_le_bytes(from_fn(|j| byte(input, 8 * i + j)))));
        let state = from_fn(|_| random.word());
        let beside = &mut Beside(state, state, random.word());
        streams.begin(SLICED, 0, blocks..blocks + SLICED, rate);
        b.squeeze_sliced(&mut || from_fn(|_| padded.next().unwrap()), blocks, &mut streams, beside);
        streams.publish();
        assert_eq!(beside.0, beside.1);
        for (job, input) in inputs.iter().enumerate() {
            let shake = if rate == SHAKE128_RATE { shake128 } else { shake256 };
            assert_eq!(streams.get((blocks + job) % SLICED), shake(input, STREAM_LEN.min(blocks * rate)));
        }
    }
}
