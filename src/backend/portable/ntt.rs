//! The transforms, with Montgomery multiplication and no reduction between layers.

use super::round::Masks;
use crate::base::field::{INVERSE_SCALE, MONTGOMERY, Q_INVERSE, ZETAS, product};
use crate::base::{N, NttPoly, Poly, Q};

const MONTGOMERY_ZETAS: [i32; N] = {
    let mut zetas = ZETAS;
    let mut m = 0;
    while m < N {
        zetas[m] = product(zetas[m], MONTGOMERY);
        m += 1;
    }
    zetas
};

// Each forward layer adds less than q; each inverse layer at most doubles, starting below q.
const _: () = assert!(9 * Q < NttPoly::BOUND && Q.checked_mul(256).is_some());

/// a · 2⁻³² mod q, at most |a| / 2³² + q / 2 in magnitude (Algorithm 49).
#[inline(always)]
fn montgomery_reduce(a: i64) -> i32 {
    let multiple = i64::from((a as i32).wrapping_mul(Q_INVERSE)) * i64::from(Q);
    ((a - multiple) >> 32) as i32
}

#[inline(always)]
fn multiply(a: i32, b: i32) -> i32 {
    montgomery_reduce(i64::from(a) * i64::from(b))
}

pub(super) fn forward(f: &mut NttPoly) -> &mut NttPoly {
    let w = &mut f.0;
    forward_layer::<128>(w);
    forward_layer::<64>(w);
    forward_layer::<32>(w);
    forward_layer::<16>(w);
    forward_layer::<8>(w);
    forward_layer::<4>(w);
    forward_layer::<2>(w);
    forward_layer::<1>(w);
    f
}

#[inline(always)]
fn forward_layer<const LEN: usize>(w: &mut [i32; N]) {
    let blocks = const { N / (2 * LEN) };
    for block in 0..blocks {
        let zeta = MONTGOMERY_ZETAS[blocks + block];
        for j in 2 * LEN * block..2 * LEN * block + LEN {
            let t = multiply(zeta, w[j + LEN]);
            (w[j], w[j + LEN]) = (w[j] + t, w[j] - t);
        }
    }
}

pub(super) fn inner_product<'a>(row: &[NttPoly], vector: &[NttPoly], out: &'a mut Poly) -> &'a mut Poly {
    const SCALE: i32 = product(INVERSE_SCALE, MONTGOMERY);
    debug_assert!(NttPoly::can_multiply(row, vector));

    let w = &mut out.0;
    // A few sums at a time, so that they stay in registers and share the loop over the row.
    for (n, w) in w.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let mut sums = [0i64; 4];
        for (a, b) in row.iter().zip(vector) {
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum += i64::from(a.0[4 * n + i]) * i64::from(b.0[4 * n + i]);
            }
        }
        // Scaling first also brings the sum below q.
        *w = sums.map(|sum| multiply(montgomery_reduce(sum), SCALE));
    }
    inverse_layer::<1>(w);
    inverse_layer::<2>(w);
    inverse_layer::<4>(w);
    inverse_layer::<8>(w);
    inverse_layer::<16>(w);
    inverse_layer::<32>(w);
    inverse_layer::<64>(w);
    inverse_layer::<128>(w);
    let masks = Masks::new();
    for w in w {
        *w = masks.add_q_if_negative(*w - ((*w + (1 << 22)) >> 23) * Q);
    }
    out
}

// The last rounding step needs this much room.
const _: () = assert!((Q as i64 / 2 + (NttPoly::PRODUCT_BOUND >> 10) + 1) * 256 < (1 << 31) - (1 << 22));

#[inline(always)]
fn inverse_layer<const LEN: usize>(w: &mut [i32; N]) {
    let blocks = const { N / (2 * LEN) };
    for block in 0..blocks {
        let zeta = MONTGOMERY_ZETAS[2 * blocks - 1 - block];
        for j in 2 * LEN * block..2 * LEN * block + LEN {
            (w[j], w[j + LEN]) = (w[j] + w[j + LEN], multiply(zeta, w[j + LEN] - w[j]));
        }
    }
}
