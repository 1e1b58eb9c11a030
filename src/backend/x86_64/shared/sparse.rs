//! Products with the challenge as sums of windows, held in registers.

use super::pack::steps;
use super::round::low_bits;
use crate::backend::poly::Term;
use crate::backend::x86_64::simd::Simd;
use crate::backend::{Challenge, Eta, Gamma2, N, Poly, Q, SmallPoly, T0Poly};

const _: () = assert!(Challenge::MAX_TERMS <= Eta::Two.terms_per_byte());
const _: () = assert!(Challenge::MAX_TERMS <= 2 * Eta::Four.terms_per_byte());

#[repr(align(64))]
struct Bytes([i8; N]);

/// The product with terms that are few enough for it to fit in bytes.
#[inline(always)]
fn sum_windows<S: Simd>(v: S, terms: &[Term], s: &SmallPoly) -> Bytes {
    let width = 4 * S::LANES;
    let sums = &mut [v.splat(0); N / 32][..const { N / (4 * S::LANES) }];
    for &term in terms {
        let window = s.times(term);
        for (i, sum) in sums.iter_mut().enumerate() {
            *sum = v.add_8(*sum, v.load(window, width * i));
        }
    }
    let mut bytes = Bytes([0; N]);
    for (i, &sum) in sums.iter().enumerate() {
        v.store(&mut bytes.0, width * i, sum);
    }
    bytes
}

/// Calls `take` with each vector of c·s and the index of its first coefficient.
#[inline(always)]
fn for_each_of_product<S: Simd>(
    v: S,
    eta: Eta,
    c: &Challenge,
    s: &SmallPoly,
    mut take: impl FnMut(usize, S::V),
) {
    match eta {
        Eta::Two => {
            let product = sum_windows(v, c.terms(), s);
            for at in steps(S::LANES) {
                take(at, v.load_8(&product.0, at));
            }
        }
        Eta::Four => {
            let (first, second) = c.terms().split_at(c.terms().len() / 2);
            let (first, second) = (sum_windows(v, first, s), sum_windows(v, second, s));
            for at in steps(S::LANES) {
                take(at, v.add(v.load_8(&first.0, at), v.load_8(&second.0, at)));
            }
        }
    }
}

#[inline(always)]
pub(crate) fn add_challenge_product<S: Simd>(
    v: S,
    eta: Eta,
    y: &mut Poly,
    c: &Challenge,
    s: &SmallPoly,
) -> i32 {
    let mut norms = v.splat(0);
    for_each_of_product(
        v,
        eta,
        c,
        s,
        #[inline(always)]
        |at, product| {
            let z = v.add(v.load(&y.0, at), product);
            v.store(&mut y.0, at, z);
            norms = v.max(norms, v.abs(z));
        },
    );
    v.largest(norms)
}

#[inline(always)]
pub(crate) fn sub_challenge_product<S: Simd>(
    v: S,
    eta: Eta,
    gamma2: Gamma2,
    w: &mut Poly,
    c: &Challenge,
    s: &SmallPoly,
) -> i32 {
    debug_assert!(w.lies_in(0..Q));
    let (divider, mut norms) = (gamma2.divider(), v.splat(0));
    for_each_of_product(
        v,
        eta,
        c,
        s,
        #[inline(always)]
        |at, product| {
            let r = v.sub(v.load(&w.0, at), product);
            v.store(&mut w.0, at, r);
            norms = v.max(norms, v.abs(low_bits(v, divider, r)));
        },
    );
    v.largest(norms)
}

/// c·t0 needs 19 bits. It is put together from two 16-bit sums of partial sums, for four vectors.
struct SplitSums<S: Simd> {
    /// The sum mod 2¹⁶.
    wrapped: [S::V; 4],
    /// The sum without the `DROPPED` low bits of each partial sum, which does not wrap.
    coarse: [S::V; 4],
}

const DROPPED: i32 = 4;
const _: () = assert!(T0Poly::PRODUCT_BOUND >> DROPPED < 1 << 14);

impl<S: Simd> SplitSums<S> {
    #[inline(always)]
    fn add(&mut self, v: S, terms: &[Term], t0: &T0Poly, start: usize) {
        let mut partial = [v.splat(0); 4];
        for &term in terms {
            let window = &t0.times(term)[start..][..8 * S::LANES];
            for (i, partial) in partial.iter_mut().enumerate() {
                *partial = v.add_16(*partial, v.load(window, 2 * S::LANES * i));
            }
        }
        for (i, &partial) in partial.iter().enumerate() {
            self.wrapped[i] = v.add_16(self.wrapped[i], partial);
            self.coarse[i] = v.add_16(self.coarse[i], v.shift_right_16(partial, DROPPED));
        }
    }
}

#[inline(always)]
pub(crate) fn t0_product<S: Simd>(v: S, c: &Challenge, t0: &T0Poly, out: &mut Poly) {
    let (full, rest) = c.terms().as_chunks::<{ T0Poly::TERMS_PER_SUM }>();
    for start in steps(8 * S::LANES) {
        let mut sums = SplitSums::<S> { wrapped: [v.splat(0); 4], coarse: [v.splat(0); 4] };
        for terms in full {
            sums.add(v, terms, t0, start);
        }
        sums.add(v, rest, t0, start);

        let weights = v.splat(1 << 16 | 1 << DROPPED);
        for i in 0..4 {
            let dropped = v.sub_16(sums.wrapped[i], v.shift_left_16(sums.coarse[i], DROPPED));
            let [low, high] = v.interleave_16(sums.coarse[i], dropped);
            let [first, second] = v.order_interleaved(v.dot(low, weights), v.dot(high, weights));
            v.store(&mut out.0, start + 2 * i * S::LANES, first);
            v.store(&mut out.0, start + (2 * i + 1) * S::LANES, second);
        }
    }
}
