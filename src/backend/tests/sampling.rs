//! The samplers on injected streams, which discard far more than SHAKE's ever do, cut at every block.

use std::vec::Vec;

use super::support::{Random, on_every_backend, painted};
use super::{plain, secret_poly};
use crate::backend::Kernels;
use crate::base::{Eta, Q};

on_every_backend!(uniform, secret);

fn uniform(b: impl Kernels) {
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
        assert_eq!(plain::uniform_draws(&stream).len(), 256, "the stream is too short to test with");
        for stream in (0..=blocks).map(|blocks| &stream[..168 * blocks]) {
            let expected = plain::uniform_draws(stream).try_into().ok();
            assert_eq!(b.sample_uniform(stream, &mut painted()).map(|a| a.0), expected);
        }
    };
    for only in 0..=280 {
        check(5, &|i, _| i == only);
    }
    // Streams that are just long enough and just too short, and whole blocks that give nothing.
    for first in 0..=170 {
        check(8, &|i, _| i < first);
    }
    for percent in [1, 10, 50, 90] {
        check(80, &|_, random| random.between(0, 99) < percent);
    }
    // A fast path looks at many draws together, so they must also agree in the bits that do not count.
    for stream in (0..=255).map(|byte| [byte; 840]) {
        let expected = plain::uniform_draws(&stream).try_into().ok();
        assert_eq!(b.sample_uniform(&stream, &mut painted()).map(|a| a.0), expected);
    }
}

fn secret(b: impl Kernels) {
    let mut random = Random::new("secret");
    for (eta, limit) in [(Eta::Two, 15), (Eta::Four, 9)] {
        let mut check = |blocks: usize, discard: &dyn Fn(usize, &mut Random) -> bool| {
            let mut nibble = |i: usize| {
                let (low, high) = if discard(i, &mut random) { (limit, 15) } else { (0, limit - 1) };
                random.between(low, high) as u8
            };
            let stream: Vec<u8> = (0..136 * blocks).map(|i| nibble(2 * i) | nibble(2 * i + 1) << 4).collect();
            assert_eq!(
                plain::secret_draws(eta.value(), &stream).len(),
                256,
                "the stream is too short to test with"
            );
            for stream in (0..=blocks).map(|blocks| &stream[..136 * blocks]) {
                let expected = <[i8; 256]>::try_from(plain::secret_draws(eta.value(), stream)).ok();
                let sampled = b.sample_secret(eta, stream, &mut painted()).map(|s| s.0);
                assert_eq!(sampled, expected.map(|s| secret_poly(b, eta, &s.map(i32::from)).0));
            }
        };
        for first in 0..=300 {
            check(3, &|i, _| i < first);
        }
        // AVX2 has an entry in a table for each choice among eight draws.
        for discarded in 0..256 {
            check(2, &|i, _| i < 16 && discarded >> (i % 8) & 1 == 1);
        }
        for percent in [1, 10, 30, 50, 70, 90] {
            check(20, &|_, random| random.between(0, 99) < percent);
        }
    }
}
