//! Rounding, hints and norms, with masks in place of branches.

use core::hint::black_box;

use super::pack::pack;
use crate::base::{D, Divider, Gamma2, Hint, MAX_BETA, N, Poly, Q, SmallPoly, T0Poly, T1_BYTES, Zero};

/// Makes masks that the optimiser cannot turn back into branches. It would recognise `x >> 31` as a
/// comparison, so the 31 is hidden from it; the loops still vectorise.
#[derive(Clone, Copy)]
pub(super) struct Masks(u32);

impl Masks {
    pub(super) fn new() -> Self {
        Self(black_box(31) % 32)
    }

    /// All ones if `x` is negative.
    #[inline(always)]
    fn negative(self, x: i32) -> i32 {
        x >> self.0
    }

    #[inline(always)]
    pub(super) fn add_q_if_negative(self, x: i32) -> i32 {
        x.wrapping_add(Q & self.negative(x))
    }

    /// From [−q, 2q) to [0, q).
    #[inline(always)]
    fn canonical(self, x: i32) -> i32 {
        self.add_q_if_negative(self.add_q_if_negative(x) - Q)
    }

    #[inline(always)]
    fn magnitude(self, x: i32) -> i32 {
        (x ^ self.negative(x)) - self.negative(x)
    }

    /// Decompose (Algorithm 36), for r in [−β, q + β).
    #[inline(always)]
    fn decompose(self, divider: Divider, r: i32) -> (i32, i32) {
        let Divider { gamma2, multiplier, shift, modulus } = divider;
        let r1 = ((((r + gamma2 - 1) >> 8) as u32 * u32::from(multiplier)) >> (17 + shift)) as i32;
        let wraps = self.negative(modulus - 1 - r1);
        (r1 & !wraps, r - r1 * 2 * gamma2 + wraps)
    }
}

#[inline(always)]
pub(super) fn largest_magnitude<T: Copy>(values: &[T; N], map: impl Fn(T) -> i32) -> i32 {
    let masks = Masks::new();
    let larger = |a: i32, b: i32| a - ((a - b) & masks.negative(a - b));
    // Eight independent maxima, so that the loop vectorises.
    let mut largest = [0; 8];
    for values in values.as_chunks::<8>().0 {
        for (largest, &x) in largest.iter_mut().zip(values) {
            *largest = larger(*largest, masks.magnitude(map(x)));
        }
    }
    largest.into_iter().fold(0, larger)
}

pub(super) fn norm(f: &Poly) -> i32 {
    debug_assert!(f.lies_in(1 - Q..Q));
    largest_magnitude(&f.0, |x| x)
}

pub(super) fn low_bits_norm(gamma2: Gamma2, r: &Poly) -> i32 {
    let (masks, divider) = (Masks::new(), gamma2.divider());
    largest_magnitude(&r.0, |r| masks.decompose(divider, r).1)
}

pub(super) fn power2round<'a>(
    t: &mut Poly,
    s: &SmallPoly,
    t1: &mut [u8; T1_BYTES],
    t0: &'a mut T0Poly,
) -> &'a mut T0Poly {
    debug_assert!(t.lies_in(0..Q));
    let masks = Masks::new();
    for ((t, t0), &s) in t.0.iter_mut().zip(&mut t0.0).zip(s.coefficients()) {
        let sum = masks.canonical(*t + i32::from(s));
        *t = (sum + (1 << (D - 1)) - 1) >> D;
        *t0 = (sum - (*t << D)) as i16;
    }
    pack::<10>(t1, |i| t.0[i]);
    t0.mirror()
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
    let (masks, divider) = (Masks::new(), gamma2.divider());
    encode_w1(gamma2, w1, |i| masks.decompose(divider, w.0[i]).0);
}

pub(super) fn make_hint(gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint {
    debug_assert!(
        r.lies_in(-MAX_BETA..Q + MAX_BETA) && ct0.lies_in(-T0Poly::PRODUCT_BOUND..T0Poly::PRODUCT_BOUND + 1)
    );
    let (masks, divider) = (Masks::new(), gamma2.divider());
    let mut h = Hint::ZERO;
    for i in 0..N {
        let moved = masks.canonical(r.0[i] + ct0.0[i]);
        let difference = masks.decompose(divider, r.0[i]).0 ^ masks.decompose(divider, moved).0;
        h.0[i / 64] |= (masks.negative(-difference) as u64 & 1) << (i % 64);
    }
    h
}

pub(super) fn use_hint(gamma2: Gamma2, h: &Hint, w: &Poly, w1: &mut [u8]) {
    debug_assert!(w.lies_in(0..Q));
    let (masks, divider) = (Masks::new(), gamma2.divider());
    let mut hinted = [[0u8; 8]; N / 8];
    for (bits, &byte) in hinted.iter_mut().zip(h.0.map(u64::to_le_bytes).as_flattened()) {
        *bits = spread_bits(byte);
    }
    let hinted = hinted.as_flattened();
    encode_w1(gamma2, w1, |i| {
        let (r1, r0) = masks.decompose(divider, w.0[i]);
        let moved = r1 + i32::from(hinted[i] & 1) * (1 | masks.negative(r0 - 1));
        let moved = moved + (divider.modulus & masks.negative(moved));
        moved & masks.negative(moved - divider.modulus)
    });
}

/// Bit i of `byte` in the lowest bit of byte i, beneath others.
#[inline(always)]
fn spread_bits(byte: u8) -> [u8; 8] {
    let pair = u64::from(byte & 0x0f) | u64::from(byte >> 4) << 32;
    let four = (pair | pair << 14) & 0x0003_0003_0003_0003;
    (four | four << 7).to_le_bytes()
}
