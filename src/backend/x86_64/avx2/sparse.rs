//! Products with the challenge as sums of windows. In bytes, a whole polynomial is eight registers.

use core::arch::x86_64::*;

use super::round::low_bits;
use super::vector::{Vector, largest, load, load_widened, splat, store};
use crate::backend::poly::Term;
use crate::backend::{Challenge, Eta, Gamma2, N, Poly, Q, SmallPoly};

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
