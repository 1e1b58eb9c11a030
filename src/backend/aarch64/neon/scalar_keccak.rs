//! Keccak-f\[1600\] on one state in the integer registers.
//!
//! A logical instruction can rotate its second operand, so ρ needs none of its own. χ works on its words
//! as they are, and each result still owes a rotation, which θ pays in the next round.

use crate::backend::State;
use crate::backend::vector::permutation::{RHO_PI, ROUND_CONSTANTS};
use crate::backend::vector::unrolled;

/// The rotation that word x + 5y owes between rounds: that of the operand which χ leaves unrotated.
#[inline(always)]
const fn owed(word: usize) -> u32 {
    RHO_PI[word / 5][(word + 2) % 5].1 as u32
}

/// A word that owes the rotation `from`, as one that owes `to`.
#[inline(always)]
fn rebased(word: u64, from: u32, to: u32) -> u64 {
    word.rotate_left(64 + from - to)
}

#[inline(always)]
fn round(a: &mut State, constant: u64) {
    let mut c = [0; 5];
    unrolled!(for x in 0..5 {
        unrolled!(for y in 0..5 {
            c[x] ^= rebased(a[5 * y + x], owed(5 * y + x), owed(x));
        });
    });
    let mut b = [0; 25];
    unrolled!(for x in 0..5 {
        let (left, right) = ((x + 4) % 5, (x + 1) % 5);
        let d = rebased(c[left], owed(left), 0) ^ rebased(c[right], owed(right) + 1, 0);
        unrolled!(for y in 0..5 {
            b[5 * y + x] = d ^ rebased(a[5 * y + x], owed(5 * y + x), 0);
        });
    });
    unrolled!(for y in 0..5 {
        unrolled!(for x in 0..5 {
            let [first, second, third] = [RHO_PI[y][x], RHO_PI[y][(x + 1) % 5], RHO_PI[y][(x + 2) % 5]];
            let product = b[third.0] & !rebased(b[second.0], second.1 as u32, third.1 as u32);
            a[5 * y + x] = product ^ rebased(b[first.0], first.1 as u32, third.1 as u32);
        });
    });
    a[0] ^= rebased(constant, 0, owed(0));
}

/// On one of `LANES` interleaved states.
#[inline(never)]
pub(super) fn permute<const LANES: usize>(states: &mut [[u64; LANES]; 25], lane: usize) {
    let mut a = [0; 25];
    unrolled!(for y in 0..5 {
        unrolled!(for x in 0..5 {
            a[5 * y + x] = rebased(states[5 * y + x][lane % LANES], 0, owed(5 * y + x));
        })
    });
    for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
        round(&mut a, first);
        round(&mut a, second);
    }
    unrolled!(for y in 0..5 {
        unrolled!(for x in 0..5 {
            states[5 * y + x][lane % LANES] = rebased(a[5 * y + x], owed(5 * y + x), 0);
        })
    });
}
