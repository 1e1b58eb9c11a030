//! The standard's packings, over each backend's own way of moving bit fields.

use crate::backend::x86_64::simd::Simd;
use crate::backend::{D, Eta, Gamma1, Gamma2, N, Poly, SmallPoly, T0_BYTES, T0Poly, T1_BYTES};

/// Little-endian fields of `BITS` bits. `bytes` holds one polynomial, and `at` counts coefficients.
pub(crate) trait BitFields: Simd {
    /// Packs `fields(at)` for each vector of a polynomial. Every lane is in [0, 2^BITS).
    fn pack<const BITS: usize>(self, bytes: &mut [u8], fields: impl Fn(usize) -> Self::V);

    /// The vector of fields from `at` on.
    fn unpack<const BITS: usize>(self, bytes: &[u8], at: usize) -> Self::V;

    /// w1Encode of `w1(at)`, which gives one coefficient in each byte.
    fn pack_w1(self, gamma2: Gamma2, bytes: &mut [u8], w1: impl Fn(usize) -> Self::V);
}

/// Implements [`BitFields`] by the functions of the same names in the calling module.
macro_rules! impl_bit_fields {
    ($simd:ty) => {
        impl $crate::backend::x86_64::shared::pack::BitFields for $simd {
            #[inline(always)]
            fn pack<const BITS: usize>(self, bytes: &mut [u8], fields: impl Fn(usize) -> Self::V) {
                // SAFETY: the function is safe apart from its target features, which `self` proves.
                unsafe { pack::<BITS>(bytes, fields) }
            }

            #[inline(always)]
            fn unpack<const BITS: usize>(self, bytes: &[u8], at: usize) -> Self::V {
                // SAFETY: as above.
                unsafe { unpack::<BITS>(bytes, at) }
            }

            #[inline(always)]
            fn pack_w1(self, gamma2: Gamma2, bytes: &mut [u8], w1: impl Fn(usize) -> Self::V) {
                // SAFETY: as above.
                unsafe { pack_w1(gamma2, bytes, w1) }
            }
        }
    };
}
pub(crate) use impl_bit_fields;

/// The first coefficient of each run of `len` in a polynomial.
#[inline(always)]
pub(crate) fn steps(len: usize) -> impl Iterator<Item = usize> {
    (0..N >> len.ilog2()).map(move |i| len * i)
}

/// BitPack: the fields are `top − f`.
#[inline(always)]
fn pack_below<const BITS: usize, S: BitFields>(v: S, top: i32, bytes: &mut [u8], f: impl Fn(usize) -> S::V) {
    v.pack::<BITS>(
        bytes,
        #[inline(always)]
        |at| v.sub(v.splat(top), f(at)),
    );
}

#[inline(always)]
pub(crate) fn pack_mask<S: BitFields>(v: S, gamma1: Gamma1, z: &Poly, bytes: &mut [u8]) {
    debug_assert!(z.lies_in(1 - gamma1.value()..gamma1.value() + 1));
    match gamma1 {
        Gamma1::Pow17 => pack_below::<18, S>(
            v,
            1 << 17,
            bytes,
            #[inline(always)]
            |at| v.load(&z.0, at),
        ),
        Gamma1::Pow19 => pack_below::<20, S>(
            v,
            1 << 19,
            bytes,
            #[inline(always)]
            |at| v.load(&z.0, at),
        ),
    }
}

#[inline(always)]
pub(crate) fn pack_secret<S: BitFields>(v: S, eta: Eta, s: &SmallPoly, bytes: &mut [u8]) {
    match eta {
        Eta::Two => pack_below::<3, S>(
            v,
            2,
            bytes,
            #[inline(always)]
            |at| v.load_8(&s.0, at),
        ),
        Eta::Four => pack_below::<4, S>(
            v,
            4,
            bytes,
            #[inline(always)]
            |at| v.load_8(&s.0, at),
        ),
    }
}

#[inline(always)]
pub(crate) fn pack_t0<S: BitFields>(v: S, t0: &T0Poly, bytes: &mut [u8; T0_BYTES]) {
    pack_below::<13, S>(
        v,
        1 << (D - 1),
        bytes,
        #[inline(always)]
        |at| v.load_16(&t0.0, at),
    );
}

#[inline(always)]
pub(crate) fn unpack_mask<S: BitFields>(v: S, gamma1: Gamma1, bytes: &[u8], y: &mut Poly) {
    // The compiler drops the unused norm.
    unpack_response(v, gamma1, bytes, y);
}

#[inline(always)]
pub(crate) fn unpack_response<S: BitFields>(v: S, gamma1: Gamma1, bytes: &[u8], z: &mut Poly) -> i32 {
    match gamma1 {
        Gamma1::Pow17 => unpack_centered::<18, S>(v, bytes, z),
        Gamma1::Pow19 => unpack_centered::<20, S>(v, bytes, z),
    }
}

#[inline(always)]
fn unpack_centered<const BITS: usize, S: BitFields>(v: S, bytes: &[u8], z: &mut Poly) -> i32 {
    let bytes = &bytes[..N / 8 * BITS];
    let mut norms = v.splat(0);
    for at in steps(S::LANES) {
        let coefficients = v.sub(v.splat(1 << (BITS - 1)), v.unpack::<BITS>(bytes, at));
        v.store(&mut z.0, at, coefficients);
        norms = v.max(norms, v.abs(coefficients));
    }
    v.largest(norms)
}

#[inline(always)]
pub(crate) fn unpack_t1<S: BitFields>(v: S, bytes: &[u8; T1_BYTES], t1: &mut Poly) {
    for at in steps(S::LANES) {
        v.store(&mut t1.0, at, v.shift_left(v.unpack::<10>(bytes, at), D as i32));
    }
}

#[inline(always)]
pub(crate) fn unpack_secret<S: BitFields>(v: S, eta: Eta, bytes: &[u8], s: &mut SmallPoly) -> i32 {
    match eta {
        Eta::Two => unpack_small::<3, S>(v, 2, bytes, s),
        Eta::Four => unpack_small::<4, S>(v, 4, bytes, s),
    }
}

#[inline(always)]
fn unpack_small<const BITS: usize, S: BitFields>(v: S, eta: i8, bytes: &[u8], s: &mut SmallPoly) -> i32 {
    let bytes = &bytes[..N / 8 * BITS];
    let mut norms = v.splat(0);
    for at in steps(4 * S::LANES) {
        let [a, b, c, d] = [at, at + S::LANES, at + 2 * S::LANES, at + 3 * S::LANES];
        let first = v.narrow_unsigned(v.unpack::<BITS>(bytes, a), v.unpack::<BITS>(bytes, b));
        let second = v.narrow_unsigned(v.unpack::<BITS>(bytes, c), v.unpack::<BITS>(bytes, d));
        let coefficients =
            v.sub_8(v.splat_8(eta), v.order_narrowed_twice(v.narrow_unsigned_16(first, second)));
        v.store(&mut s.0, at, coefficients);
        norms = v.max_unsigned_8(norms, v.min_unsigned_8(coefficients, v.sub_8(v.splat(0), coefficients)));
    }
    // Bring each lane's largest byte to its top.
    let norms = v.max_unsigned_8(norms, v.shift_left(norms, 8));
    v.largest(v.shift_right_unsigned(v.max_unsigned_8(norms, v.shift_left(norms, 16)), 24))
}
