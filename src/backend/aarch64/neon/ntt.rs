//! The transforms, with Barrett multiplication: `sqrdmulh` estimates a·w / q, and `mls` takes that many q
//! from a·w. A product is within q/2 + |a|·q / 2³² of zero.
//!
//! The outer pass takes every fourth vector, for the layers with `len` 128 to 16. The inner pass takes 32
//! neighbouring coefficients, and for its last two layers shuffles each pair of vectors:
//!
//! | `len` | first vector | second vector |
//! |---|---|---|
//! | 4 | 0 1 2 3 | + 4 |
//! | 2 | 0 1 4 5 | + 2 |
//! | 1 | 0 2 4 6 | + 1 |

use core::arch::aarch64::*;
use core::hint::black_box;

use super::operations::{Quad, Vector, cast, on};
use crate::backend::Out;
use crate::backend::vector::simd::{Simd, write_poly};
use crate::backend::vector::twiddles::{Direction, lower};
use crate::backend::vector::{inlined, unrolled};
use crate::base::field::{INVERSE_SCALE, Q_INVERSE, product};
use crate::base::{N, NttPoly, Poly, Q};

// Each forward layer adds less than q. The inverse has four layers of sums before it reduces.
const _: () = assert!(9 * Q < NttPoly::BOUND && NttPoly::PRODUCT_BOUND << 4 < 1 << 31);

/// One constant for each lane.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Factor {
    w: [i32; 4],
    /// w · 2³¹ / q, rounded.
    scaled: [i32; 4],
}

impl Factor {
    const fn new(w: [i32; 4]) -> Self {
        let (mut scaled, mut lane) = ([0; 4], 0);
        while lane < 4 {
            scaled[lane] = (((w[lane] as i64) << 31) + Q as i64 / 2).div_euclid(Q as i64) as i32;
            lane += 1;
        }
        Self { w, scaled }
    }
}

/// The constants of a layer's first blocks from coefficient `start` on, or of its pairs of shuffled vectors.
const fn layer<const COUNT: usize>(direction: Direction, len: usize, start: usize) -> [Factor; COUNT] {
    let (step, lanes) = match len {
        1 => (8, [0, 2, 4, 6]),
        2 => (8, [0, 1, 4, 5]),
        _ => (2 * len, [0; 4]),
    };
    // The inverse's last layer also scales.
    let scale = if len == N / 2 && matches!(direction, Direction::Inverse) { INVERSE_SCALE } else { 1 };
    let (mut layer, mut w, mut i) = ([Factor::new([0; 4]); COUNT], [0; 4], 0);
    while i < 4 * COUNT {
        w[i % 4] = product(direction.twiddle(len, (start + i / 4 * step + lanes[i % 4]) % N), scale);
        layer[i / 4] = Factor::new(w);
        i += 1;
    }
    layer
}

struct Tables {
    /// `len` 128 down to 16.
    outer: [[Factor; 8]; 4],
    /// For each eighth of the polynomial, `len` 8 down to 1.
    inner: [[[Factor; 4]; 4]; 8],
}

impl Tables {
    const fn new(direction: Direction) -> Self {
        let mut tables = Self { outer: [layer(direction, 1, 0); 4], inner: [[layer(direction, 1, 0); 4]; 8] };
        let mut i = 0;
        while i < 8 * 4 {
            tables.outer[i % 4] = layer(direction, 128 >> (i % 4), 0);
            tables.inner[i / 4][i % 4] = layer(direction, 8 >> (i % 4), 32 * (i / 4));
            i += 1;
        }
        tables
    }
}

static FORWARD: Tables = Tables::new(Direction::Forward);
static INVERSE: Tables = Tables::new(Direction::Inverse);

#[inline(always)]
fn multiply(v: Quad, a: Vector, factor: &Factor) -> Vector {
    // SAFETY: the target has NEON.
    unsafe { vmlsq_n_s32(vmulq_s32(a, v.load(&factor.w, 0)), vqrdmulhq_s32(a, v.load(&factor.scaled, 0)), Q) }
}

/// Butterflies between vectors that are `DISTANCE` apart.
#[inline(always)]
fn forward_layer<const DISTANCE: usize, const PAIRS: usize>(
    v: Quad,
    w: &mut [Vector],
    layer: &[Factor; PAIRS],
) {
    unrolled!(for n in 0..PAIRS {
        let i = lower(n, DISTANCE);
        let t = multiply(v, w[i + DISTANCE], &layer[n >> DISTANCE.ilog2()]);
        (w[i], w[i + DISTANCE]) = (v.add(w[i], t), v.sub(w[i], t));
    });
}

#[inline(always)]
fn inverse_layer<const DISTANCE: usize, const PAIRS: usize>(
    v: Quad,
    w: &mut [Vector],
    layer: &[Factor; PAIRS],
) {
    unrolled!(for n in 0..PAIRS {
        let i = lower(n, DISTANCE);
        let t = multiply(v, v.sub(w[i], w[i + DISTANCE]), &layer[n >> DISTANCE.ilog2()]);
        (w[i], w[i + DISTANCE]) = (v.add(w[i], w[i + DISTANCE]), t);
    });
}

macro_rules! shuffle_pairs {
    ($w:ident, $first:ident, $second:ident) => {
        unrolled!(for n in 0..4 {
            let (a, b) = ($w[2 * n], $w[2 * n + 1]);
            ($w[2 * n], $w[2 * n + 1]) = (on!($first, a, b), on!($second, a, b));
        })
    };
}

#[inline(always)]
fn load_vectors<const COUNT: usize>(v: Quad, f: &[i32; N], start: usize, step: usize) -> [Vector; COUNT] {
    let mut w = [v.splat(0); COUNT];
    unrolled!(for i in 0..COUNT {
        w[i] = v.load(f, start + step * i);
    });
    w
}

#[target_feature(enable = "neon")]
pub(super) fn forward<'a>(f: &Poly, out: Out<'a, NttPoly>) -> &'a mut NttPoly {
    debug_assert!(f.lies_in(1 - Q..Q));
    let v = Quad::new();
    for column in 0..4 {
        // In sight, the constants would be built ahead of the loop, in more registers than there are.
        let (w, layers) = (&mut load_vectors::<16>(v, &f.0, 4 * column, 16), black_box(&FORWARD.outer));
        forward_layer::<8, _>(v, w, &layers[0]);
        forward_layer::<4, _>(v, w, &layers[1]);
        forward_layer::<2, _>(v, w, &layers[2]);
        forward_layer::<1, _>(v, w, &layers[3]);
        unrolled!(for i in 0..16 {
            v.write(out, 4 * (4 * column + 16 * i), w[i]);
        });
    }
    // SAFETY: the four columns are every coefficient.
    let out = unsafe { out.assume_init_mut() };
    for eighth in 0..8 {
        let (w, layers) = (&mut load_vectors::<8>(v, &out.0, 32 * eighth, 4), &FORWARD.inner[eighth]);
        forward_layer::<2, _>(v, w, &layers[0]);
        forward_layer::<1, _>(v, w, &layers[1]);
        shuffle_pairs!(w, vtrn1q_s64, vtrn2q_s64);
        forward_layer::<1, _>(v, w, &layers[2]);
        shuffle_pairs!(w, vtrn1q_s32, vtrn2q_s32);
        forward_layer::<1, _>(v, w, &layers[3]);
        shuffle_pairs!(w, vzip1q_s32, vzip2q_s32);
        unrolled!(for i in 0..8 {
            v.store(&mut out.0, 32 * eighth + 4 * i, w[i]);
        });
    }
    out
}

/// 2⁻³² · Σ rowⱼ ∘ vectorⱼ for 32 coefficients, at most [`NttPoly::PRODUCT_BOUND`] in magnitude: summed in
/// 64 bits, with one Montgomery reduction.
#[target_feature(enable = "neon")]
#[inline]
fn sum_of_products(row: &[NttPoly], vector: &[NttPoly], start: usize) -> [Vector; 8] {
    let (v, mut sums) = (Quad::new(), [[vdupq_n_s64(0); 2]; 8]);
    let mut add = inlined!(|j: usize| {
        let (a, b) = (&row[j].0[start..][..32], &vector[j].0[start..][..32]);
        unrolled!(for i in 0..8 {
            let (a, b, [low, high]) = (v.load(a, 4 * i), v.load(b, 4 * i), sums[i]);
            sums[i] = [vmlal_s32(low, vget_low_s32(a), vget_low_s32(b)), vmlal_high_s32(high, a, b)];
        });
    });
    add(0);
    for j in 1..row.len() {
        add(j);
    }
    let mut reduced = [v.splat(0); 8];
    unrolled!(for i in 0..8 {
        let [low, high] = sums[i];
        let multiples = vmulq_n_s32(on!(vuzp1q_s32, low, high), Q_INVERSE);
        reduced[i] = on!(
            vuzp2q_s32,
            vmlsl_n_s32(low, vget_low_s32(multiples), Q),
            vmlsl_high_n_s32(high, multiples, Q)
        );
    });
    reduced
}

#[target_feature(enable = "neon")]
pub(super) fn inner_product<'a>(row: &[NttPoly], vector: &[NttPoly], out: Out<'a, Poly>) -> &'a mut Poly {
    debug_assert!(NttPoly::can_multiply(row, vector));
    let (v, vector) = (Quad::new(), &vector[..row.len()]);
    let inner_pass = inlined!(|start: usize| {
        let (mut w, layers) = (sum_of_products(row, vector, start), &INVERSE.inner[start >> 5]);
        shuffle_pairs!(w, vuzp1q_s32, vuzp2q_s32);
        inverse_layer::<1, _>(v, &mut w, &layers[3]);
        shuffle_pairs!(w, vtrn1q_s32, vtrn2q_s32);
        inverse_layer::<1, _>(v, &mut w, &layers[2]);
        shuffle_pairs!(w, vtrn1q_s64, vtrn2q_s64);
        inverse_layer::<1, _>(v, &mut w, &layers[1]);
        inverse_layer::<2, _>(v, &mut w, &layers[0]);
        // Only these have coefficients that no layer multiplied. q is close to 2²³.
        unrolled!(for n in 0..2 {
            w[4 * n] = vmlsq_n_s32(w[4 * n], vrshrq_n_s32::<23>(w[4 * n]), Q);
        });
        w
    });
    let out = write_poly(v, out, inner_pass);
    for column in 0..4 {
        let (w, layers) = (&mut load_vectors::<16>(v, &out.0, 4 * column, 16), black_box(&INVERSE.outer));
        inverse_layer::<1, _>(v, w, &layers[3]);
        inverse_layer::<2, _>(v, w, &layers[2]);
        inverse_layer::<4, _>(v, w, &layers[1]);
        inverse_layer::<8, _>(v, w, &layers[0]);
        unrolled!(for i in 0..16 {
            let x = if i < 8 { multiply(v, w[i], const { &Factor::new([INVERSE_SCALE; 4]) }) } else { w[i] };
            v.store(&mut out.0, 4 * column + 16 * i, v.min_unsigned(x, v.add(x, v.splat(Q))));
        });
    }
    out
}
