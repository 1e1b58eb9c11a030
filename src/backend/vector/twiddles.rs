//! Where each butterfly of the transforms is, and what it multiplies by (Algorithms 41 and 42).

use crate::base::N;
use crate::base::field::ZETAS;

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Forward,
    Inverse,
}

impl Direction {
    /// The constant for the butterfly on coefficients j and j + len.
    pub(crate) const fn twiddle(self, len: usize, j: usize) -> i32 {
        let (blocks, block) = (N / (2 * len), j / (2 * len));
        match self {
            Self::Forward => ZETAS[blocks + block],
            Self::Inverse => -ZETAS[2 * blocks - 1 - block],
        }
    }
}

/// The lower index in the n-th pair, when partners are `distance` apart.
#[inline(always)]
pub(crate) const fn lower(n: usize, distance: usize) -> usize {
    n + (n & !(distance - 1))
}
