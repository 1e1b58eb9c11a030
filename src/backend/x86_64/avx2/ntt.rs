//! The transforms, in two passes over eight vectors at a time, with no reduction between layers.
//!
//! The outer pass takes every fourth vector, for the layers with `len` 128, 64 and 32. The inner
//! pass takes 64 neighbouring coefficients, for the rest. For the last three layers each pair of
//! vectors is shuffled so that partners share a lane:
//!
//! | `len` | first vector | second vector |
//! |---|---|---|
//! | 8 | 0 1 2 3 4 5 6 7 | + 8 |
//! | 4 | 0 1 2 3 8 9 10 11 | + 4 |
//! | 2 | 0 8 1 9 4 12 5 13 | + 2 |
//! | 1 | 0 2 8 10 4 6 12 14 | + 1 |

use core::arch::x86_64::*;

use super::multiply::{self, Factors, multiply, offset};
use super::vector::{Vector, load, reduce_once, splat, store};
use crate::backend::field::{INVERSE_SCALE, Q_INVERSE, ZETAS, centered, product};
use crate::backend::{N, NttPoly, Poly, Q};

/// The inverse scales in this layer, where multiplying the sums as well keeps them from overflowing.
const SCALING_LEN: usize = 8;
/// A multiple of q that makes the inverse's output positive.
const LIFT: i32 = (((multiply::BOUND << 4) / Q as i64 + 2) * Q as i64) as i32;

const _: () = {
    assert!(2 * Q as i64 + 8 * multiply::BOUND < NttPoly::BOUND as i64);
    // In the inverse, four layers of sums come before the scaling and four after it.
    assert!(multiply::BOUND <= NttPoly::PRODUCT_BOUND && NttPoly::PRODUCT_BOUND << 4 < 1 << 31);
    assert!((multiply::BOUND << 4) + LIFT as i64 + (Q as i64) < 1 << 32);
};

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Inverse,
}

/// The constant for the butterfly on coefficients j and j + len.
const fn twiddle(direction: Direction, len: usize, j: usize) -> i32 {
    let (blocks, block) = (N / (2 * len), j / (2 * len));
    match direction {
        Direction::Forward => ZETAS[blocks + block],
        Direction::Inverse if len == SCALING_LEN => product(-ZETAS[2 * blocks - 1 - block], INVERSE_SCALE),
        Direction::Inverse => -ZETAS[2 * blocks - 1 - block],
    }
}

/// The constants for the four butterflies of one layer on eight vectors.
type Layer = [Factors; 4];

/// The lower of the two vectors in butterfly n, when partners are `distance` vectors apart.
const fn lower(n: usize, distance: usize) -> usize {
    n + (n & !(distance - 1))
}

/// For vectors that start `step` coefficients apart, from coefficient `start`.
const fn layer(direction: Direction, len: usize, start: usize, step: usize) -> Layer {
    let lanes = match len {
        4 => [0, 1, 2, 3, 8, 9, 10, 11],
        2 => [0, 8, 1, 9, 4, 12, 5, 13],
        1 => [0, 2, 8, 10, 4, 6, 12, 14],
        _ => [0, 1, 2, 3, 4, 5, 6, 7],
    };
    let mut layer = [Factors::new([0; 8]); 4];
    let mut n = 0;
    while n < 4 {
        let first = start + step * lower(n, len.div_ceil(step));
        let mut constants = [0; 8];
        let mut lane = 0;
        while lane < 8 {
            constants[lane] = twiddle(direction, len, first + lanes[lane]);
            lane += 1;
        }
        layer[n] = Factors::new(constants);
        n += 1;
    }
    layer
}

struct Tables {
    /// `len` 128, 64 and 32.
    outer: [Layer; 3],
    /// For each quarter of the polynomial, `len` 16 down to 1.
    inner: [[Layer; 5]; 4],
    /// Cancels the offsets of all the multiplications.
    correction: Poly,
}

impl Tables {
    const fn new(direction: Direction) -> Self {
        let outer = [layer(direction, 128, 0, 32), layer(direction, 64, 0, 32), layer(direction, 32, 0, 32)];
        let mut inner = [[outer[0]; 5]; 4];
        let mut i = 0;
        while i < 4 * 5 {
            inner[i / 5][i % 5] = layer(direction, 16 >> (i % 5), 64 * (i / 5), 8);
            i += 1;
        }
        Self { outer, inner, correction: correction(direction) }
    }
}

/// Minus what the uncorrected transform makes of zero.
const fn correction(direction: Direction) -> Poly {
    const fn times(a: i32, w: i32) -> i32 {
        centered((product(a, w) + offset(w)) as i64)
    }

    let mut w = [0; N];
    let mut step = 0;
    while step < 8 * N / 2 {
        let len = match direction {
            Direction::Forward => 128 >> (step / 128),
            Direction::Inverse => 1 << (step / 128),
        };
        let j = lower(step % 128, len);
        let (a, b, zeta) = (w[j], w[j + len], twiddle(direction, len, j));
        (w[j], w[j + len]) = match direction {
            Direction::Forward => (a + times(b, zeta), a - times(b, zeta)),
            Direction::Inverse if len == SCALING_LEN => (times(a + b, INVERSE_SCALE), times(a - b, zeta)),
            Direction::Inverse => (a + b, times(a - b, zeta)),
        };
        step += 1;
    }
    let lift = if matches!(direction, Direction::Inverse) { LIFT } else { 0 };
    let mut j = 0;
    while j < N {
        w[j] = lift - centered(w[j] as i64);
        j += 1;
    }
    Poly(w)
}

static FORWARD: Tables = Tables::new(Direction::Forward);
static INVERSE: Tables = Tables::new(Direction::Inverse);

type Eight = [Vector; 8];

#[target_feature(enable = "avx2")]
#[inline]
fn load_eight<const STEP: usize>(f: &[i32; N], start: usize) -> Eight {
    let f = &f[start..][..7 * STEP + 8];
    let mut v = [splat(0); 8];
    for (i, v) in v.iter_mut().enumerate() {
        *v = load(f, STEP * i);
    }
    v
}

#[target_feature(enable = "avx2")]
#[inline]
fn forward_layer<const DISTANCE: usize>(v: &mut Eight, layer: &Layer) {
    for (n, zeta) in layer.iter().enumerate() {
        let i = lower(n, DISTANCE);
        let t = multiply(v[i + DISTANCE], zeta);
        (v[i], v[i + DISTANCE]) = (_mm256_add_epi32(v[i], t), _mm256_sub_epi32(v[i], t));
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn inverse_layer<const DISTANCE: usize>(v: &mut Eight, layer: &Layer) {
    for (n, zeta) in layer.iter().enumerate() {
        let i = lower(n, DISTANCE);
        let difference = _mm256_sub_epi32(v[i], v[i + DISTANCE]);
        (v[i], v[i + DISTANCE]) = (_mm256_add_epi32(v[i], v[i + DISTANCE]), multiply(difference, zeta));
    }
}

/// Between the table's rows for `len` 8 and 4, either way.
#[target_feature(enable = "avx2")]
#[inline]
fn swap_halves(v: &mut Eight) {
    for [a, b] in v.as_chunks_mut().0 {
        (*a, *b) = (_mm256_permute2x128_si256::<0x20>(*a, *b), _mm256_permute2x128_si256::<0x31>(*a, *b));
    }
}

/// From the table's row for `len` 8 to that for 2, from 2 to 1, and from 1 back to 8.
#[target_feature(enable = "avx2")]
#[inline]
fn interleave(v: &mut Eight) {
    for [a, b] in v.as_chunks_mut().0 {
        (*a, *b) = (_mm256_unpacklo_epi32(*a, *b), _mm256_unpackhi_epi32(*a, *b));
    }
}

/// Undoes [`interleave`].
#[target_feature(enable = "avx2")]
#[inline]
fn deinterleave(v: &mut Eight) {
    for [a, b] in v.as_chunks_mut().0 {
        let (x, y) = (_mm256_castsi256_ps(*a), _mm256_castsi256_ps(*b));
        *a = _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(x, y));
        *b = _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(x, y));
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn forward(f: &Poly, out: &mut NttPoly) {
    debug_assert!(f.lies_in(1 - Q..Q));
    let Tables { outer, inner, correction } = &FORWARD;
    for column in 0..4 {
        let mut v = load_eight::<32>(&f.0, 8 * column);
        forward_layer::<4>(&mut v, &outer[0]);
        forward_layer::<2>(&mut v, &outer[1]);
        forward_layer::<1>(&mut v, &outer[2]);
        for (i, &v) in v.iter().enumerate() {
            store(&mut out.0, 8 * column + 32 * i, v);
        }
    }
    for (quarter, layers) in inner.iter().enumerate() {
        let mut v = load_eight::<8>(&out.0, 64 * quarter);
        forward_layer::<2>(&mut v, &layers[0]);
        forward_layer::<1>(&mut v, &layers[1]);
        swap_halves(&mut v);
        forward_layer::<1>(&mut v, &layers[2]);
        swap_halves(&mut v);
        interleave(&mut v);
        forward_layer::<1>(&mut v, &layers[3]);
        interleave(&mut v);
        forward_layer::<1>(&mut v, &layers[4]);
        interleave(&mut v);
        for (i, &v) in v.iter().enumerate() {
            let at = 64 * quarter + 8 * i;
            store(&mut out.0, at, _mm256_add_epi32(v, load(&correction.0, at)));
        }
    }
}

/// NTT⁻¹(2³² · f) in place, from at most [`NttPoly::PRODUCT_BOUND`] in magnitude to [0, q). The
/// input is already shuffled for `len` 1.
#[target_feature(enable = "avx2")]
fn inverse(f: &mut Poly) {
    static SCALE: Factors = Factors::new([INVERSE_SCALE; 8]);
    let Tables { outer, inner, correction } = &INVERSE;
    for (quarter, layers) in inner.iter().enumerate() {
        let mut v = load_eight::<8>(&f.0, 64 * quarter);
        inverse_layer::<1>(&mut v, &layers[4]);
        deinterleave(&mut v);
        inverse_layer::<1>(&mut v, &layers[3]);
        deinterleave(&mut v);
        swap_halves(&mut v);
        inverse_layer::<1>(&mut v, &layers[2]);
        swap_halves(&mut v);
        inverse_layer::<1>(&mut v, &layers[1]);
        for [sum, _] in v.as_chunks_mut().0 {
            *sum = multiply(*sum, &SCALE);
        }
        inverse_layer::<2>(&mut v, &layers[0]);
        for (i, &v) in v.iter().enumerate() {
            store(&mut f.0, 64 * quarter + 8 * i, v);
        }
    }
    for column in 0..4 {
        let mut v = load_eight::<32>(&f.0, 8 * column);
        inverse_layer::<1>(&mut v, &outer[2]);
        inverse_layer::<2>(&mut v, &outer[1]);
        inverse_layer::<4>(&mut v, &outer[0]);
        for (i, &v) in v.iter().enumerate() {
            let at = 8 * column + 32 * i;
            // An unsigned x < 2³² less ⌊x / 2²³⌋·q is below 2²³ + 2⁹·2¹³ < 2q.
            let x = _mm256_add_epi32(v, load(&correction.0, at));
            let multiple = _mm256_mullo_epi32(_mm256_srli_epi32::<23>(x), splat(Q));
            store(&mut f.0, at, reduce_once(_mm256_sub_epi32(x, multiple)));
        }
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn inner_product(row: &[NttPoly], vector: &[NttPoly], out: &mut Poly) {
    debug_assert!(NttPoly::can_multiply(row, vector));
    let Some(((a, row), (b, vector))) = row.split_first().zip(vector.split_first()) else { return };
    // 32 coefficients at a time, summed in 64 bits and reduced once.
    for (i, out) in out.0.as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let mut sums = products(a, b, i);
        for (a, b) in row.iter().zip(vector) {
            for (sum, product) in sums.iter_mut().zip(products(a, b, i)) {
                *sum = _mm256_add_epi64(*sum, product);
            }
        }
        // Taking the high halves of two vectors' even (or odd) products gives the order for `len` 1.
        for (at, first) in [(0, 0), (8, 1), (16, 4), (24, 5)] {
            store(out, at, high_halves(clear_low_half(sums[first]), clear_low_half(sums[first + 2])));
        }
    }
    inverse(out);
}

/// For each of the four vectors from coefficient 32·i on, the products of its even and its odd lanes.
#[target_feature(enable = "avx2")]
#[inline]
fn products(a: &NttPoly, b: &NttPoly, i: usize) -> Eight {
    let (a, b) = (&a.0.as_chunks::<32>().0[i], &b.0.as_chunks::<32>().0[i]);
    let mut products = [splat(0); 8];
    for (n, [even, odd]) in products.as_chunks_mut().0.iter_mut().enumerate() {
        // A load one lane further on spares a shuffle, unless it would cross a cache line.
        let b_odd = if n % 2 == 0 { load(b, 8 * n + 1) } else { odd_lanes(load(b, 8 * n)) };
        *even = _mm256_mul_epi32(load(a, 8 * n), load(b, 8 * n));
        *odd = _mm256_mul_epi32(odd_lanes(load(a, 8 * n)), b_odd);
    }
    products
}

#[target_feature(enable = "avx2")]
#[inline]
fn high_halves(a: Vector, b: Vector) -> Vector {
    _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)))
}

/// Copies each odd lane to the even lane below it.
#[target_feature(enable = "avx2")]
#[inline]
fn odd_lanes(v: Vector) -> Vector {
    _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(v)))
}

/// Montgomery reduction: subtracts the multiple of q that leaves only each 64-bit lane's high half.
#[target_feature(enable = "avx2")]
#[inline]
fn clear_low_half(sum: Vector) -> Vector {
    _mm256_sub_epi64(sum, _mm256_mul_epi32(_mm256_mul_epu32(sum, splat(Q_INVERSE)), splat(Q)))
}
