//! Signing many messages under one key: one attempt per lane, each on a different message.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::{BLANK_DIGESTS, GROUP, WINDOW, sample_in_balls};
use crate::Error;
use crate::backend::{Kernels, NttPoly, Poly, SHAKE256_WORDS, States, boxed_scratch};
use crate::fips204::Digest;
use crate::fips204::encode::encode_signature;
use crate::fips204::expand::{MaskBytes, squeeze_mask, unpack_mask};
use crate::fips204::keygen::PrivateKey;
use crate::fips204::message::Formatted;
use crate::fips204::sign::{Attempt, MAX_ATTEMPTS};
use crate::params::Params;
use crate::secret::{declassify_in_place, wipe, wiping_stack};
use crate::shake::{Job, Lane, Load, Queue, Scheduler, hash_each};

/// Takes the index of a message, and its signature.
pub(crate) type Deliver<'a> = &'a mut dyn FnMut(usize, Result<&[u8], Error>);

/// Signs up to [`WINDOW`] messages, each with its own `rnd`, and delivers them in any order.
pub(crate) fn sign_each<B: Kernels>(
    b: B,
    p: &Params,
    sk: &PrivateKey,
    messages: &[Formatted<'_>],
    rnd: &[[u8; 32]; WINDOW],
    deliver: Deliver<'_>,
) {
    let mu = &mut { BLANK_DIGESTS }[..messages.len()];
    hash_each(b, mu, |i| messages[i].after(&sk.tr)); // 6

    let width = B::States::LANES.min(messages.len());
    let mut polys: Box<[Poly]> = boxed_scratch(width * (p.l + p.k));
    wiping_stack(|| {
        let mut space = Workspace {
            rho_2: boxed_scratch(messages.len()),
            attempts: polys.chunks_mut(p.l + p.k).map(|polys| Attempt::new(p, polys)).collect(),
            masks: boxed_scratch(width * p.l),
            y_hat: boxed_scratch(p.l),
        };
        hash_each(b, &mut space.rho_2, |i| [&sk.key, &rnd[i], &mu[i], &[]]); // 7
        space.sign(b, p, sk, mu, deliver);
    });
    wipe(&mut polys);
}

/// A message that is being signed.
#[derive(Clone, Copy)]
struct Turn {
    message: usize,
    attempts_made: usize,
}

struct Workspace<'a> {
    rho_2: Box<[Digest]>,
    attempts: Vec<Attempt<'a>>,
    masks: Box<[MaskBytes]>,
    y_hat: Box<[NttPoly]>,
}

impl Workspace<'_> {
    /// The loop of Algorithm 7. A message that is done gives its turn to the next.
    fn sign<B: Kernels>(&mut self, b: B, p: &Params, sk: &PrivateKey, mu: &[Digest], deliver: Deliver<'_>) {
        let mut waiting = (0..mu.len()).map(|message| Turn { message, attempts_made: 0 });
        let mut turns: Vec<Turn> = waiting.by_ref().take(self.attempts.len()).collect();
        let mut signature = vec![0; p.signature_len()];
        while !turns.is_empty() {
            self.commit(b, p, sk, &turns); // 11, 12, 13
            let c_tilde = &mut [[0; 64]; GROUP][..turns.len()];
            hash_each(b, c_tilde, |i| [&mu[turns[i].message], self.attempts[i].w1(p), &[], &[]]); // 15
            // Each attempt's c̃ is public, as in a single signature.
            c_tilde.iter_mut().for_each(|digest| declassify_in_place(&mut digest[..p.c_tilde_len]));
            let c_tilde = |i: usize| &c_tilde[i][..p.c_tilde_len];
            let c = sample_in_balls(b, p, turns.len(), c_tilde); // 16

            // From the back, so that removing a turn moves none that is still to come.
            for (i, attempt) in self.attempts[..turns.len()].iter_mut().enumerate().rev() {
                let turn = &mut turns[i];
                turn.attempts_made += 1;
                if let Ok(h) = attempt.respond(b, p, sk, &c(i)) {
                    encode_signature(b, p, c_tilde(i), attempt.y, &h[..p.k], &mut signature); // 33
                    deliver(turn.message, Ok(&signature));
                } else if turn.attempts_made == MAX_ATTEMPTS {
                    deliver(turn.message, Err(Error::AttemptsExhausted));
                } else {
                    continue;
                }
                turns.swap_remove(i);
                turns.extend(waiting.next());
            }
        }
    }

    fn commit<B: Kernels>(&mut self, b: B, p: &Params, sk: &PrivateKey, turns: &[Turn]) {
        let masks = Masks { l: p.l, turns, rho_2: &self.rho_2, bytes: &mut self.masks, next: (0, 0) };
        let mut lanes = Scheduler::new(b, Load::QueueAlone, masks);
        for (i, attempt) in self.attempts[..turns.len()].iter_mut().enumerate() {
            lanes.complete((i + 1) * p.l);
            for (y, bytes) in attempt.y.iter_mut().zip(&lanes.queue.bytes[i * p.l..]) {
                unpack_mask(b, p, bytes, y);
            }
            attempt.commit(b, p, sk, &mut self.y_hat);
        }
    }
}

impl Drop for Workspace<'_> {
    fn drop(&mut self) {
        wipe(&mut self.rho_2);
        for attempt in &mut self.attempts {
            wipe(core::slice::from_mut(&mut attempt.w1));
        }
        wipe(&mut self.masks);
        wipe(&mut self.y_hat);
    }
}

/// ExpandMask for the next attempt of each turn.
struct Masks<'a> {
    l: usize,
    turns: &'a [Turn],
    rho_2: &'a [Digest],
    bytes: &'a mut [MaskBytes],
    /// The next job's turn, and its polynomial of y.
    next: (usize, usize),
}

impl<B: Kernels> Queue<B> for Masks<'_> {
    fn limit(&self) -> usize {
        self.turns.len() * self.l
    }

    fn start(&mut self, _: &mut Job, mut lane: Lane<'_, B::States>) {
        let (turn, r) = self.next;
        let Turn { message, attempts_made } = self.turns[turn];
        lane.seed(SHAKE256_WORDS, &self.rho_2[message], (attempts_made * self.l + r) as u16);
        self.next = if r + 1 < self.l { (turn, r + 1) } else { (turn + 1, 0) };
    }

    #[inline]
    fn resume(&mut self, _: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        squeeze_mask::<B>(job, &lane, &mut self.bytes[job.index])
    }
}
