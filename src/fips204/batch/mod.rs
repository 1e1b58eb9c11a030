//! Algorithms 7 and 8 for several items in step, so that their serial hashes share Keccak lanes.
//! The arithmetic between the hashes is that of the single calls.

pub(crate) mod sign;
pub(crate) mod verify;

use super::Digest;
use super::challenge::sample_from_block;
use crate::backend::{Challenge, Kernels};
use crate::params::Params;
use crate::shake::{RATE, Serial, hash_each};

/// Items that are taken on at once, which bounds the working memory.
pub(crate) const WINDOW: usize = 64;

/// Items whose w1 are hashed together: enough to fill the lanes of any backend.
const GROUP: usize = 8;

/// SampleInBall for each of up to [`GROUP`] seeds.
fn sample_in_balls<'a, B: Kernels>(
    b: B,
    p: &Params,
    count: usize,
    c_tilde: impl Fn(usize) -> &'a [u8],
) -> impl Fn(usize) -> Challenge {
    let mut blocks = [[0; RATE]; GROUP];
    hash_each(b, &mut blocks[..count], |i| [c_tilde(i), &[], &[], &[]]);
    move |i| sample_from_block(&mut Serial(b), p, c_tilde(i), &blocks[i])
}

const BLANK_DIGESTS: [Digest; WINDOW] = [[0; 64]; WINDOW];
