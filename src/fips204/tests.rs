//! What the public API cannot reach: the expansions on their own, and forced rejections.

use std::vec;
use std::vec::Vec;

use super::batch::WINDOW;
use super::batch::sign::sign_each;
use super::challenge::{sample_from_block, sample_in_ball};
use super::expand::{ExpandA, ExpandMask, ExpandS, MASK_RING};
use super::keygen::PrivateKey;
use super::message::{Formatted, Message, Mode};
use super::sign::{Attempt, MAX_ATTEMPTS, Rejection, sign};
use super::verify::verify_once;
use crate::Error;
use crate::backend::portable::Portable;
use crate::backend::{Challenge, Kernels, NttPoly, Poly, SmallPoly, T0Poly};
use crate::params::Params;
use crate::secret::Zero;
use crate::shake::{Load, RATE, Scheduler, Serial};
use crate::testing::{Random, SETS, dense, on_every_backend, plain, shake128, shake256};

on_every_backend!(
    expand_a_in_a_ring_of_any_size,
    expand_s,
    expand_mask_up_to_the_last_attempt,
    challenge,
    every_rejection_is_reached,
    running_out_of_attempts_is_an_error,
    keys_and_signatures_equal_the_portable_ones,
);

fn with_nonce(seed: &[u8], nonce: usize) -> Vec<u8> {
    [seed, &u16::try_from(nonce).unwrap().to_le_bytes()].concat()
}

fn expand_a_in_a_ring_of_any_size(b: impl Kernels) {
    let mut random = Random::new("matrix");
    for p in SETS {
        for rows in 1..=p.k + 1 {
            let rho = random.array();
            let mut ring = vec![NttPoly::ZERO; rows * (p.l + 1) + 1];
            let mut lanes = Scheduler::new(b, Load::QueueAndHash, ExpandA::new(p, &rho, &mut ring, p.l + 1));
            for i in 0..p.k {
                lanes.complete((i + 1) * p.l);
                for (j, entry) in lanes.queue.row(i)[..p.l].iter().enumerate() {
                    assert_eq!(
                        entry.0[..],
                        plain::uniform_draws(&shake128(&with_nonce(&rho, 256 * i + j), 1008))
                    );
                }
                lanes.queue.release_row();
            }
        }
    }
}

fn expand_s(b: impl Kernels) {
    let rho_prime = Random::new("secrets").array();
    for p in SETS {
        let mut s = vec![SmallPoly::ZERO; 200];
        Scheduler::new(b, Load::QueueAndHash, ExpandS { eta: p.eta, rho_prime: &rho_prime, s: &mut s })
            .complete(200);
        for (r, s) in s.iter().enumerate() {
            let stream = shake256(&with_nonce(&rho_prime, r), 5 * RATE);
            assert_eq!(s.coefficients()[..], plain::secret_draws(p.eta.value(), &stream));
        }
    }
}

fn expand_mask_up_to_the_last_attempt(b: impl Kernels) {
    let rho_2 = Random::new("masks").array();
    for p in SETS {
        let (mut ring, mut y) = ([Zero::ZERO; MASK_RING], vec![Poly::ZERO; p.l]);
        let mut lanes = Scheduler::new(b, Load::QueueAndHash, ExpandMask::new(&rho_2, &mut ring));
        let len = p.gamma1.packed_len();
        for attempt in 0..MAX_ATTEMPTS {
            ExpandMask::next(b, p, &mut lanes, &mut y);
            for (r, y) in y.iter().enumerate() {
                let packed = plain::pack(len / 32, &y.0.map(|y| p.gamma1.value() - y));
                assert_eq!(packed, shake256(&with_nonce(&rho_2, attempt * p.l + r), len));
            }
        }
    }
}

fn challenge(b: impl Kernels) {
    let mut random = Random::new("ball");
    for p in SETS {
        for _ in 0..500 {
            let seed = random.bytes(p.c_tilde_len);
            let stream = shake256(&seed, 2 * RATE);
            let expected = plain::sample_in_ball(p.tau, &stream);
            assert_eq!(dense(&sample_in_ball(&mut Serial(b), p, &seed)), expected);
            // A first block that runs out of draws is no answer, and the stream is read afresh.
            for block in [stream.first_chunk().unwrap(), &[0xff; RATE]] {
                assert_eq!(dense(&sample_from_block(&mut Serial(b), p, &seed, block)), expected);
            }
        }
    }
}

fn key<B: Kernels>(b: B, p: &Params, seed: &[u8; 32]) -> (std::boxed::Box<PrivateKey>, Vec<u8>) {
    let mut pk = vec![0; p.public_key_len()];
    (PrivateKey::generate(b, p, seed, &mut pk), pk)
}

fn every_rejection_is_reached(b: impl Kernels) {
    let p = SETS[0];
    let mut random = Random::new("rejections");
    let (mut sk, _) = key(b, p, &random.array());
    let mut outcomes = |sk: &PrivateKey, c: Option<Challenge>| -> Vec<Result<(), Rejection>> {
        let (mut polys, mut y_hat) = (vec![Poly::ZERO; p.l + p.k], vec![NttPoly::ZERO; p.l]);
        let mut attempt = Attempt::new(p, &mut polys);
        let outcome = |_| {
            for y in &mut *attempt.y {
                b.unpack_mask(p.gamma1, &random.bytes(p.gamma1.packed_len()), y);
            }
            attempt.commit(b, p, sk, &mut y_hat);
            let c = c.clone().unwrap_or_else(|| sample_in_ball(&mut Serial(b), p, attempt.w1(p)));
            attempt.respond(b, p, sk, &c).map(drop)
        };
        (0..2000).map(outcome).collect()
    };
    let natural = outcomes(&sk, None);
    for outcome in [Ok(()), Err(Rejection::R0), Err(Rejection::Z), Err(Rejection::HintWeight)] {
        assert!(natural.contains(&outcome), "{outcome:?}");
    }

    // Against τ equal terms, a constant t0 gives ‖c·t0‖∞ = τ·|t0|, on either side of γ2.
    let positions: Vec<u8> = (0..p.tau as u8).collect();
    let within = (p.gamma2.value() - 1) / p.tau as i32;
    for (t0, rejected) in [(within, false), (within + 1, true), (-within, false), (-within - 1, true)] {
        sk.t0.fill(T0Poly::ZERO);
        let mut t = Poly([t0 + (1 << 13); 256]);
        b.power2round(&mut t, &SmallPoly::ZERO, &mut [0; 320], &mut sk.t0[p.k - 1]);
        let seen = outcomes(&sk, Some(Challenge::new(&positions, 0)));
        assert_eq!(seen.contains(&Err(Rejection::Ct0)), rejected);
    }
}

fn running_out_of_attempts_is_an_error(b: impl Kernels) {
    const { assert!(MAX_ATTEMPTS >= 821) };
    for p in SETS {
        let (sk, _) = key(b, p, &[1; 32]);
        let hopeless = Params { beta: p.gamma2.value(), ..*p };
        let mut signature = vec![0; p.signature_len()];
        assert_eq!(
            sign(b, &hopeless, &sk, &[2; 64], &[0; 32], &mut signature),
            Err(Error::AttemptsExhausted)
        );
        assert!(signature.iter().all(|&byte| byte == 0), "a rejected attempt was written out");

        let messages = [Formatted::new(Mode::Pure, b"", b"").unwrap(); 2];
        let mut errors = Vec::new();
        sign_each(b, &hopeless, &sk, &messages, &[[0; 32]; WINDOW], &mut |_, result| {
            errors.push(result.err())
        });
        assert_eq!(errors, [Some(Error::AttemptsExhausted), Some(Error::AttemptsExhausted)]);
    }
}

/// The known answers run on the scheduling that this CPU gets; this covers the other as well.
fn keys_and_signatures_equal_the_portable_ones<B: Kernels>(b: B) {
    fn run<B: Kernels>(b: B, p: &Params, seed: &[u8; 32], message: Formatted<'_>) -> (Vec<u8>, Vec<u8>) {
        let (sk, pk) = key(b, p, seed);
        let mut signature = vec![0; p.signature_len()];
        sign(b, p, &sk, &message.mu(&mut Serial(b), &sk.tr), seed, &mut signature).unwrap();
        assert!(verify_once(b, p, &pk, Message::Formatted(message), &signature));
        (pk, signature)
    }

    let mut random = Random::new("differential");
    for p in SETS {
        for len in 0..100 {
            let (seed, body) = (random.array(), random.bytes(20 * len));
            let message = Formatted::new(Mode::Pure, b"context", &body).unwrap();
            assert_eq!(run(b, p, &seed, message), run(Portable, p, &seed, message));
        }
    }
}
