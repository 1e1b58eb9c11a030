//! Products with the challenge as sums of windows. In bytes, a whole polynomial is eight registers.

use core::arch::x86_64::*;

use super::round::low_bits;
use super::vector::{Vector, halves, largest, load, load_widened, splat, store};
use crate::backend::poly::Term;
use crate::backend::{Challenge, Eta, Gamma2, N, Poly, Q, SmallPoly, T0Poly};

const _: () = assert!(Challenge::MAX_TERMS <= Eta::Two.terms_per_byte());
const _: () = assert!(Challenge::MAX_TERMS <= 2 * Eta::Four.terms_per_byte());

#[repr(align(32))]
struct Bytes([i8; N]);

/// The product with terms that are few enough for it to fit in bytes.
#[target_feature(enable = "avx2")]
#[inline]
fn sum_windows(terms: &[Term], s: &SmallPoly) -> Bytes {
    let mut sums = [splat(0); N / 32];
    for &term in terms {
        let window = s.times(term);
        for (i, sum) in sums.iter_mut().enumerate() {
            *sum = _mm256_add_epi8(*sum, load(window, 32 * i));
        }
    }
    let mut bytes = Bytes([0; N]);
    for (i, &sum) in sums.iter().enumerate() {
        store(&mut bytes.0, 32 * i, sum);
    }
    bytes
}

/// Passes each vector of `f` to `update` with the same coefficients of c·s, and stores the first
/// result. Returns the largest magnitude in the second.
#[target_feature(enable = "avx2")]
#[inline]
fn combine(
    eta: Eta,
    f: &mut Poly,
    c: &Challenge,
    s: &SmallPoly,
    update: impl Fn(Vector, Vector) -> (Vector, Vector),
) -> i32 {
    let mut norms = splat(0);
    let mut step = |at: usize, product: Vector| {
        let (updated, measured) = update(load(&f.0, at), product);
        store(&mut f.0, at, updated);
        norms = _mm256_max_epi32(norms, _mm256_abs_epi32(measured));
    };
    match eta {
        Eta::Two => {
            let product = sum_windows(c.terms(), s);
            for i in 0..N / 8 {
                step(8 * i, load_widened(&product.0, 8 * i));
            }
        }
        Eta::Four => {
            let (first, second) = c.terms().split_at(c.terms().len() / 2);
            let (first, second) = (sum_windows(first, s), sum_windows(second, s));
            for i in 0..N / 8 {
                step(8 * i, _mm256_add_epi32(load_widened(&first.0, 8 * i), load_widened(&second.0, 8 * i)));
            }
        }
    }
    largest(norms)
}

#[target_feature(enable = "avx2")]
pub(super) fn add_product(eta: Eta, y: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32 {
    combine(eta, y, c, s, |y, product| {
        let z = _mm256_add_epi32(y, product);
        (z, z)
    })
}

#[target_feature(enable = "avx2")]
pub(super) fn sub_product(eta: Eta, gamma2: Gamma2, w: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32 {
    debug_assert!(w.lies_in(0..Q));
    let divider = gamma2.divider();
    combine(eta, w, c, s, |w, product| {
        let r = _mm256_sub_epi32(w, product);
        (r, low_bits(divider, r))
    })
}

/// The product needs 19 bits. It is put together from two 16-bit sums: one of the partial sums,
/// which wraps, and one of the same without their low bits, which does not.
#[target_feature(enable = "avx2")]
pub(super) fn t0_product(c: &Challenge, t0: &T0Poly, out: &mut Poly) {
    const DROPPED: i32 = 4;
    const _: () = assert!(T0Poly::PRODUCT_BOUND >> DROPPED < 1 << 14);

    for (quarter, out) in out.0.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let (mut wrapped, mut coarse) = ([splat(0); 4], [splat(0); 4]);
        let mut add = |terms: &[Term]| {
            let mut partial = [splat(0); 4];
            for &term in terms {
                let window = &t0.times(term).as_chunks::<64>().0[quarter];
                for (i, partial) in partial.iter_mut().enumerate() {
                    *partial = _mm256_add_epi16(*partial, load(window, 16 * i));
                }
            }
            for i in 0..4 {
                wrapped[i] = _mm256_add_epi16(wrapped[i], partial[i]);
                coarse[i] = _mm256_add_epi16(coarse[i], _mm256_srai_epi16::<DROPPED>(partial[i]));
            }
        };
        let (full, rest) = c.terms().as_chunks::<{ T0Poly::TERMS_PER_SUM }>();
        for terms in full {
            add(terms);
        }
        add(rest);

        for i in 0..4 {
            let dropped = _mm256_sub_epi16(wrapped[i], _mm256_slli_epi16::<DROPPED>(coarse[i]));
            let join = |pairs: Vector| _mm256_madd_epi16(pairs, splat(1 << 16 | 1 << DROPPED));
            let (first, third) = halves(join(_mm256_unpacklo_epi16(coarse[i], dropped)));
            let (second, fourth) = halves(join(_mm256_unpackhi_epi16(coarse[i], dropped)));
            store(out, 16 * i, _mm256_set_m128i(second, first));
            store(out, 16 * i + 8, _mm256_set_m128i(fourth, third));
        }
    }
}
