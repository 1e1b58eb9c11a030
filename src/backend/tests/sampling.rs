//! The samplers on injected streams, which discard far more than SHAKE's ever do.

use std::vec::Vec;

use crate::backend::{Eta, Kernels, NttPoly, Q, SmallPoly, States};
use crate::secret::Zero;
use crate::testing::{Random, on_every_backend, plain, states_with};

on_every_backend!(uniform, secret);

/// Feeds `stream` to `sample` a block at a time in every lane, checking the count after each.
fn feed<B: Kernels, T: PartialEq + core::fmt::Debug>(
    random: &mut Random,
    stream: &[u8],
    rate: usize,
    expected: impl Fn(&[u8]) -> Vec<T>,
    mut sample: impl FnMut(&B::States, usize, usize) -> Vec<T>,
) {
    for lane in 0..B::States::LANES {
        let mut filled = 0;
        for (n, block) in stream.chunks(rate).enumerate() {
            let taken = sample(&states_with::<B>(random, lane, block), lane, filled);
            assert_eq!(taken, expected(&stream[..(n + 1) * rate]));
            filled = taken.len();
            if filled == 256 {
                break;
            }
        }
        assert_eq!(filled, 256, "the stream is too short to test with");
    }
}

fn uniform<B: Kernels>(b: B) {
    let mut random = Random::new("uniform");
    let mut check = |blocks: usize, discard: &dyn Fn(usize, &mut Random) -> bool| {
        let stream: Vec<u8> = (0..56 * blocks)
            .flat_map(|i| {
                let (low, high) = if discard(i, &mut random) { (Q, 0x7f_ffff) } else { (0, Q - 1) };
                let draw = [low, high, random.between(low, high)][random.between(0, 2) as usize];
                // The top bit of the three bytes does not count.
                (draw | random.between(0, 1) << 23).to_le_bytes().into_iter().take(3)
            })
            .collect();
        let mut a = NttPoly::ZERO;
        feed::<B, _>(&mut random, &stream, 168, plain::uniform_draws, |states, lane, filled| {
            let filled = b.sample_uniform(states, lane, &mut a, filled);
            a.0[..filled].to_vec()
        });
    };
    for only in 0..=280 {
        check(5, &|i, _| i == only);
    }
    // Every count that a block can start from, and whole blocks that give nothing.
    for first in 0..=170 {
        check(8, &|i, _| i < first);
    }
    for percent in [1, 10, 50, 90] {
        check(80, &|_, random| random.between(0, 99) < percent);
    }
}

fn secret<B: Kernels>(b: B) {
    let mut random = Random::new("secret");
    for (eta, limit) in [(Eta::Two, 15), (Eta::Four, 9)] {
        let mut check = |blocks: usize, discard: &dyn Fn(usize, &mut Random) -> bool| {
            let mut nibble = |i: usize| {
                let (low, high) = if discard(i, &mut random) { (limit, 15) } else { (0, limit - 1) };
                random.between(low, high) as u8
            };
            let stream: Vec<u8> = (0..136 * blocks).map(|i| nibble(2 * i) | nibble(2 * i + 1) << 4).collect();
            let mut s = SmallPoly::ZERO;
            let expected = |stream: &[u8]| plain::secret_draws(eta.value(), stream);
            feed::<B, _>(&mut random, &stream, 136, expected, |states, lane, filled| {
                let filled = b.sample_secret(eta, states, lane, &mut s, filled);
                s.coefficients()[..filled].to_vec()
            });
        };
        for first in 0..=300 {
            check(3, &|i, _| i < first);
        }
        for percent in [1, 10, 30, 50, 70, 90] {
            check(20, &|_, random| random.between(0, 99) < percent);
        }
    }
}
