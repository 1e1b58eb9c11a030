//! Rounding, hints and norms, with masks in place of branches.

use super::pack::pack;
use crate::backend::ranges::Divider;
use crate::backend::{D, Gamma2, Hint, N, Poly, Q, SmallPoly, T1_BYTES};
use crate::secret::Zero;

/// All ones if `x` is negative.
#[inline(always)]
fn sign_mask(x: i32) -> i32 {
    x >> 31
}

#[inline(always)]
pub(super) fn add_q_if_negative(x: i32) -> i32 {
    x + (Q & sign_mask(x))
}

/// From [−q, 2q) to [0, q).
#[inline(always)]
fn canonical(x: i32) -> i32 {
    add_q_if_negative(add_q_if_negative(x) - Q)
}

#[inline(always)]
fn magnitude(x: i32) -> i32 {
    (x ^ sign_mask(x)) - sign_mask(x)
}

#[inline(always)]
pub(super) fn largest_magnitude<T: Copy>(values: &[T; N], map: impl Fn(T) -> i32) -> i32 {
    values.iter().fold(0, |largest, &x| {
        let margin = largest - magnitude(map(x));
        largest - (margin & sign_mask(margin))
    })
}

pub(super) fn norm(f: &Poly) -> i32 {
    debug_assert!(f.lies_in(1 - Q..Q));
    largest_magnitude(&f.0, |x| magnitude(x) - (Q & sign_mask(Q / 2 - magnitude(x))))
}

/// Decompose (Algorithm 36), for r in [0, q).
#[inline(always)]
fn decompose(divider: Divider, r: i32) -> (i32, i32) {
    let Divider { gamma2, multiplier, shift, modulus } = divider;
    let r1 = ((((r + gamma2 - 1) >> 8) as u32 * u32::from(multiplier)) >> (17 + shift)) as i32;
    let wraps = sign_mask(modulus - 1 - r1);
    (r1 & !wraps, r - r1 * 2 * gamma2 + wraps)
}

/// Brings `r` from [−q, 2q) to [0, q) and returns ‖LowBits(r)‖∞.
pub(super) fn reduce_and_measure_low_bits(gamma2: Gamma2, r: &mut Poly) -> i32 {
    for r in &mut r.0 {
        *r = canonical(*r);
    }
    let divider = gamma2.divider();
    largest_magnitude(&r.0, |r| decompose(divider, r).1)
}

pub(super) fn power2round(t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES]) {
    debug_assert!(t.lies_in(0..Q));
    let mut high = Poly::ZERO;
    for ((t, high), &s) in t.0.iter_mut().zip(&mut high.0).zip(s.coefficients()) {
        let sum = canonical(*t + i32::from(s));
        *high = (sum + (1 << (D - 1)) - 1) >> D;
        *t = sum - (*high << D);
    }
    pack::<10>(t1, |i| high.0[i]);
}

fn encode_w1(gamma2: Gamma2, w1: &mut [u8], coefficient: impl Fn(usize) -> i32) {
    let mut fields = [0; N];
    for (i, field) in fields.iter_mut().enumerate() {
        *field = coefficient(i) as u8;
    }
    match gamma2 {
        Gamma2::Over88 => pack::<6>(w1, |i| fields[i].into()),
        Gamma2::Over32 => pack::<4>(w1, |i| fields[i].into()),
    }
}

pub(super) fn high_bits(gamma2: Gamma2, w: &Poly, w1: &mut [u8]) {
    debug_assert!(w.lies_in(0..Q));
    let divider = gamma2.divider();
    encode_w1(gamma2, w1, |i| decompose(divider, w.0[i]).0);
}

pub(super) fn make_hint(gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint {
    debug_assert!(r.lies_in(0..Q) && ct0.lies_in(0..Q));
    let divider = gamma2.divider();
    let mut h = Hint::ZERO;
    for i in 0..N {
        let moved = add_q_if_negative(r.0[i] + ct0.0[i] - Q);
        let difference = decompose(divider, r.0[i]).0 ^ decompose(divider, moved).0;
        h.0[i / 32] |= (sign_mask(-difference) as u32 & 1) << (i % 32);
    }
    h
}

pub(super) fn use_hint(gamma2: Gamma2, h: &Hint, w: &Poly, w1: &mut [u8]) {
    debug_assert!(w.lies_in(0..Q));
    let divider = gamma2.divider();
    encode_w1(gamma2, w1, |i| {
        let (r1, r0) = decompose(divider, w.0[i]);
        let hinted = (h.0[i / 32] >> (i % 32)) as i32 & 1;
        let moved = r1 + hinted * (1 | sign_mask(r0 - 1));
        let moved = moved + (divider.modulus & sign_mask(moved));
        moved & sign_mask(moved - divider.modulus)
    });
}
