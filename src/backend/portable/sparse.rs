//! Products with the challenge as sums of windows, in bytes for as long as they fit.

use crate::backend::{Challenge, Eta, N, Poly, SmallPoly};

/// f ← f + sign · c · s.
#[inline(always)]
pub(super) fn add_product(eta: Eta, sign: i32, f: &mut Poly, c: &Challenge, s: &SmallPoly) {
    for terms in c.terms().chunks(eta.terms_per_byte()) {
        let mut sum = [0i8; N];
        for &term in terms {
            for (sum, &x) in sum.iter_mut().zip(s.times(term)) {
                *sum = sum.wrapping_add(x);
            }
        }
        for (f, sum) in f.0.iter_mut().zip(sum) {
            *f += sign * i32::from(sum);
        }
    }
}
