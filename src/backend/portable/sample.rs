//! The rejection samplers, one draw at a time.

use crate::backend::{Eta, N, NttPoly, Q, SHAKE128_WORDS, SHAKE256_WORDS, SmallPoly};
use crate::secret::declassify;

pub(super) fn uniform(state: &[u64], a: &mut NttPoly, mut filled: usize) -> usize {
    for &[w0, w1, w2] in state[..SHAKE128_WORDS].as_chunks().0 {
        // Three words hold eight draws of three bytes.
        for draw in
            [w0, w0 >> 24, w0 >> 48 | w1 << 16, w1 >> 8, w1 >> 32, w1 >> 56 | w2 << 8, w2 >> 16, w2 >> 40]
        {
            let draw = draw as i32 & 0x7f_ffff;
            if draw < Q && filled < N {
                a.0[filled] = draw;
                filled += 1;
            }
        }
    }
    filled
}

pub(super) fn secret(eta: Eta, state: &[u64], s: &mut SmallPoly, mut filled: usize) -> usize {
    for word in &state[..SHAKE256_WORDS] {
        for nibble in 0..16 {
            let draw = (word >> (4 * nibble)) as i32 & 15;
            // CoeffFromHalfByte (Algorithm 15). `draw · 13 >> 6` is ⌊draw / 5⌋.
            let (limit, coefficient) = match eta {
                Eta::Two => (15, 2 - (draw - 5 * ((draw * 13) >> 6))),
                Eta::Four => (9, 4 - draw),
            };
            s.0[filled] = coefficient as i8;
            // A discarded draw says nothing about the draws that are kept.
            filled += usize::from(declassify(draw < limit));
        }
        if filled >= N {
            return N;
        }
    }
    filled
}
