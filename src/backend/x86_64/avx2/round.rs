//! Rounding, hints and norms. High bits are found in 16-bit lanes and handled as 32 bytes at a time.

use core::arch::x86_64::*;

use super::pack::{pack, pack_w1};
use super::vector::{
    Vector, canonical, largest, load, load_widened, multiply_high_u16, order_packed_bytes, splat, store,
};
use crate::backend::ranges::{Divider, MAX_BETA};
use crate::backend::{D, Gamma2, Hint, HintBytes, N, Poly, Q, SmallPoly, T0Poly, T1_BYTES};
use crate::secret::Zero;

#[target_feature(enable = "avx2")]
pub(super) fn norm(f: &Poly) -> i32 {
    debug_assert!(f.lies_in(1 - Q..Q));
    let mut norms = splat(0);
    for i in 0..N / 8 {
        norms = _mm256_max_epi32(norms, _mm256_abs_epi32(load(&f.0, 8 * i)));
    }
    largest(norms)
}

#[target_feature(enable = "avx2")]
pub(super) fn power2round(t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES], t0: &mut T0Poly) {
    debug_assert!(t.lies_in(0..Q));
    let mut split = |at: usize| {
        let sum = canonical(_mm256_add_epi32(load(&t.0, at), load_widened(&s.0, at)));
        let high = _mm256_srli_epi32::<{ D as i32 }>(_mm256_add_epi32(sum, splat((1 << (D - 1)) - 1)));
        store(&mut t.0, at, high);
        _mm256_sub_epi32(sum, _mm256_slli_epi32::<{ D as i32 }>(high))
    };
    for at in (0..N / 16).map(|i| 16 * i) {
        let low = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(split(at), split(at + 8)));
        store(&mut t0.0, at, low);
        store(&mut t0.0, N + at, _mm256_sub_epi16(splat(0), low));
        store(&mut t0.0, 2 * N + at, low);
    }
    pack::<10>(t1, |at| load(&t.0, at));
}

/// The divider's 16-bit operand, for r in [−β, q + β).
#[target_feature(enable = "avx2")]
#[inline]
fn dividend(divider: Divider, r: Vector) -> Vector {
    _mm256_srli_epi32::<8>(_mm256_add_epi32(r, splat(divider.gamma2 - 1)))
}

/// ⌈r / γ2⌉ >> extra_shift, from dividends in 16-bit lanes.
#[target_feature(enable = "avx2")]
#[inline]
fn quotient(divider: Divider, dividends: Vector, extra_shift: i32) -> Vector {
    let scaled = multiply_high_u16(dividends, _mm256_set1_epi16(divider.multiplier.cast_signed()));
    // A multiplication, since a shift by a count in a register costs a shuffle port as well.
    multiply_high_u16(scaled, _mm256_set1_epi16(1 << (16 - divider.shift - extra_shift)))
}

/// LowBits(r), for r in [−β, q + β).
#[target_feature(enable = "avx2")]
#[inline]
pub(super) fn low_bits(divider: Divider, r: Vector) -> Vector {
    let r1 = quotient(divider, dividend(divider, r), 1);
    let multiple = _mm256_slli_epi32::<8>(_mm256_madd_epi16(r1, splat((2 * divider.gamma2) >> 8)));
    _mm256_add_epi32(_mm256_sub_epi32(r, multiple), _mm256_cmpeq_epi32(r1, splat(divider.modulus)))
}

/// The quotients of `r(0)`, `r(8)`, `r(16)` and `r(24)` as bytes, in the order that packing leaves.
#[target_feature(enable = "avx2")]
#[inline]
fn quotient_bytes(divider: Divider, extra_shift: i32, r: impl Fn(usize) -> Vector) -> Vector {
    let first = _mm256_packus_epi32(dividend(divider, r(0)), dividend(divider, r(8)));
    let second = _mm256_packus_epi32(dividend(divider, r(16)), dividend(divider, r(24)));
    _mm256_packus_epi16(quotient(divider, first, extra_shift), quotient(divider, second, extra_shift))
}

/// From [0, 2·modulus) to [0, modulus), in bytes.
#[target_feature(enable = "avx2")]
#[inline]
fn wrap(divider: Divider, r1: Vector) -> Vector {
    _mm256_min_epu8(r1, _mm256_sub_epi8(r1, _mm256_set1_epi8(divider.modulus as i8)))
}

#[target_feature(enable = "avx2")]
pub(super) fn high_bits(gamma2: Gamma2, w: &Poly, w1: &mut [u8]) {
    debug_assert!(w.lies_in(0..Q));
    let divider = gamma2.divider();
    pack_w1(gamma2, w1, |start| {
        order_packed_bytes(wrap(divider, quotient_bytes(divider, 1, |at| load(&w.0, start + at))))
    });
}

#[target_feature(enable = "avx2")]
pub(super) fn make_hint(gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint {
    debug_assert!(
        r.lies_in(-MAX_BETA..Q + MAX_BETA) && ct0.lies_in(-T0Poly::PRODUCT_BOUND..T0Poly::PRODUCT_BOUND + 1)
    );
    let divider = gamma2.divider();
    let mut h = Hint::ZERO;
    for (i, bits) in h.0.iter_mut().enumerate() {
        let before = quotient_bytes(divider, 1, |at| load(&r.0, 32 * i + at));
        let after = quotient_bytes(divider, 1, |at| {
            canonical(_mm256_add_epi32(load(&r.0, 32 * i + at), load(&ct0.0, 32 * i + at)))
        });
        let same = _mm256_cmpeq_epi8(wrap(divider, before), wrap(divider, after));
        *bits = !_mm256_movemask_epi8(order_packed_bytes(same)).cast_unsigned();
    }
    h
}

#[target_feature(enable = "avx2")]
pub(super) fn use_hint(gamma2: Gamma2, h: &HintBytes, w: &Poly, w1: &mut [u8]) {
    debug_assert!(w.lies_in(0..Q));
    let divider = gamma2.divider();
    pack_w1(gamma2, w1, |start| {
        // The quotient is 2·r1 + [r0 > 0]. A hint steps up if that bit is set, and else down, which
        // is a step of modulus − 1. (r1 = modulus only with r0 < 0, so the sum stays in range.)
        let quotients = order_packed_bytes(quotient_bytes(divider, 0, |at| load(&w.0, start + at)));
        let r1 = _mm256_and_si256(_mm256_srli_epi16::<1>(quotients), _mm256_set1_epi8(0x7f));
        let (up, down) = (_mm256_set1_epi8(1), _mm256_set1_epi8(divider.modulus as i8 - 1));
        let step = _mm256_blendv_epi8(down, up, _mm256_slli_epi16::<7>(quotients));
        wrap(divider, _mm256_add_epi8(r1, _mm256_and_si256(step, load(&h.0, start))))
    });
}
