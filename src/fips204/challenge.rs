//! SampleInBall (Algorithm 29). The challenge is public, even that of a rejected attempt.

use crate::backend::{Keccak, Out};
use crate::base::{Challenge, N, Params, Poly, Zero};
use crate::shake::{Block, Shake256};

/// `draws` is the first block of H(c̃), which all but always has enough.
#[inline(always)]
pub(super) fn sample_in_ball(b: impl Keccak, p: &Params, c_tilde: &[u8], draws: &Block) -> Ball {
    let mut ball = Ball::new(p.tau, draws);
    if !ball.is_full() {
        ball = draw_from_any_length(b, p, c_tilde);
    }
    ball.shuffle();
    ball
}

#[cold]
#[inline(never)]
fn draw_from_any_length(b: impl Keccak, p: &Params, c_tilde: &[u8]) -> Ball {
    let mut sponge = Shake256::new();
    sponge.absorb(b, c_tilde);
    let mut ball = Ball::new(p.tau, sponge.finish(b));
    while !ball.is_full() {
        ball.draw(sponge.squeeze(b));
    }
    ball
}

/// c, as the ±1 that each step i of the standard's shuffle puts in, from 256 − τ on.
pub(super) struct Ball {
    /// For each step, its draw j. After [`Self::shuffle`], where its ±1 has ended up.
    positions: [u8; N],
    signs: u64,
    tau: usize,
    /// The step that waits for a draw.
    next_step: usize,
}

impl Ball {
    /// Starts from the first block of H(c̃).
    #[inline(always)]
    fn new(tau: usize, block: &Block) -> Self {
        let (signs, draws) = block.split_first_chunk().expect("a block has over eight bytes");
        let mut ball = Self { positions: [0; N], signs: u64::from_le_bytes(*signs), tau, next_step: N - tau };
        ball.draw(draws);
        ball
    }

    #[inline(always)]
    fn draw(&mut self, draws: &[u8]) {
        let mut i = self.next_step;
        for &j in draws {
            let Some(position) = self.positions.get_mut(i) else { break };
            // A draw that is too large is overwritten, which costs less than a mispredicted branch.
            (*position, i) = (j, i + usize::from(usize::from(j) <= i));
        }
        self.next_step = i;
    }

    fn is_full(&self) -> bool {
        self.next_step == N
    }

    #[inline(always)]
    fn shuffle(&mut self) {
        // Which step's ±1 is at each position. There is no step 0, so that stands for none.
        let mut step_at = [0u8; N];
        for i in N - self.tau..N {
            // cᵢ ← cⱼ, and cⱼ ← ±1
            let j = usize::from(self.positions[i]);
            step_at[i] = step_at[j];
            step_at[j] = i as u8;
        }
        // What was moved is at some i. In the loop above, these stores would hold up its loads.
        for (i, &step) in (N - self.tau..N).zip(&step_at[N - self.tau..]) {
            self.positions[usize::from(step)] = i as u8;
        }
    }

    /// Each position, and whether c is negative there.
    #[inline(always)]
    fn signed_positions(&self) -> impl ExactSizeIterator<Item = (u8, bool)> {
        let mut signs = self.signs;
        self.positions[N - self.tau..].iter().map(move |&position| {
            let is_negative = signs & 1 == 1;
            signs >>= 1;
            (position, is_negative)
        })
    }

    /// c as signing multiplies by it.
    #[inline(always)]
    pub(super) fn terms(&self) -> Challenge {
        Challenge::new(self.signed_positions())
    }

    /// −c, as verification multiplies by it.
    #[inline(always)]
    pub(super) fn negated<'a>(&self, out: Out<'a, Poly>) -> &'a mut Poly {
        let c = out.write(Poly::ZERO);
        for (position, is_negative) in self.signed_positions() {
            c.0[usize::from(position)] = 2 * i32::from(is_negative) - 1;
        }
        c
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::tests::plain;
    use crate::backend::tests::support::{Random, dense};
    use crate::shake::RATE;

    #[test]
    fn a_stream_of_mostly_discarded_draws_is_read_across_blocks() {
        let mut random = Random::new("refill");
        for tau in [39, 49, 60] {
            let stream: std::vec::Vec<u8> =
                random.bytes(20 * RATE).iter().map(|&j| if j % 8 == 0 { j } else { 255 }).collect();
            let mut blocks = stream.as_chunks().0.iter();
            let mut ball = Ball::new(tau, blocks.next().unwrap());
            assert!(!ball.is_full());
            blocks.for_each(|block| ball.draw(block));
            ball.shuffle();

            assert_eq!(dense(&ball.terms()), plain::sample_in_ball(tau, &stream));
        }
    }
}
