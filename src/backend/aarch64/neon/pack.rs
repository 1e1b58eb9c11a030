//! Little-endian bit fields by table look-ups.

use core::arch::aarch64::*;

use super::operations::{Quad, Vector, cast, on};
use crate::backend::vector::bounds::source;
use crate::backend::vector::simd::Simd;
use crate::backend::vector::{impl_bit_fields, inlined};
use crate::base::{Eta, Gamma2, N, SmallPoly};

impl_bit_fields!(Quad);

/// An index that gives a zero byte.
const NONE: u8 = 0xff;

/// Fills `bytes`, which are at most 16, from the start of `a`.
#[inline(always)]
fn store_first(bytes: &mut [u8], a: Vector) {
    let mut all = [0; 16];
    Quad::new().store(&mut all, 0, a);
    bytes.copy_from_slice(&all[..bytes.len()]);
}

/// How to pack one or two vectors of fields that are at least a byte wide.
struct Packing {
    /// Moves each field to its place within a byte.
    shifts: [i32; 8],
    /// Move the even and the odd fields to their bytes. Neighbours can share a byte, so one look-up
    /// cannot move both.
    indices: [[u8; 16]; 2],
}

impl Packing {
    /// So many fill whole bytes, and no more than a vector.
    const fn fields(bits: usize) -> usize {
        if bits.is_multiple_of(2) && bits > 16 { 4 } else { 8 }
    }

    const fn new(bits: usize) -> Self {
        assert!(8 <= bits && bits * Self::fields(bits) <= 128 && bits + 7 <= 32);
        let (mut packing, mut field) = (Self { shifts: [0; 8], indices: [[NONE; 16]; 2] }, 0);
        while field < Self::fields(bits) {
            let (start, mut byte) = (bits * field, 0);
            packing.shifts[field] = start as i32 % 8;
            while 8 * byte < start % 8 + bits {
                packing.indices[field % 2][start / 8 + byte] = (4 * field + byte) as u8;
                byte += 1;
            }
            field += 1;
        }
        packing
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn pack<const BITS: usize>(bytes: &mut [u8], fields: impl Fn(usize) -> Vector) {
    let v = Quad::new();
    let (Packing { shifts, indices }, count) = const { (&Packing::new(BITS), Packing::fields(BITS)) };
    let (bytes, len) = (&mut bytes[..N / 8 * BITS], const { BITS * Packing::fields(BITS) / 8 });
    for group in 0..const { N / Packing::fields(BITS) } {
        let placed = inlined!(|at: usize| cast(vshlq_s32(fields(count * group + at), v.load(shifts, at))));
        let moved = inlined!(|parity: usize| match count {
            4 => vqtbl1q_u8(placed(0), cast(v.load(&indices[parity], 0))),
            _ => vqtbl2q_u8(uint8x16x2_t(placed(0), placed(4)), cast(v.load(&indices[parity], 0))),
        });
        store_first(&mut bytes[len * group..][..len], on!(vorrq_u8, moved(0), moved(1)));
    }
}

/// The look-up that keeps the first `keep` bytes of every `of`.
const fn compaction(keep: usize, of: usize) -> [u8; 16] {
    let (mut indices, mut i) = ([0; 16], 0);
    while i < 16 {
        indices[i] = (i / keep * of + i % keep) as u8;
        i += 1;
    }
    indices
}

/// Packs fields that are narrower than a byte, from sixteen bytes at each `at`. It joins neighbours until
/// they fill whole bytes.
#[target_feature(enable = "neon")]
#[inline]
fn pack_bytes<const BITS: usize>(bytes: &mut [u8], fields: impl Fn(usize) -> Vector) {
    let (v, bytes) = (Quad::new(), &mut bytes[..N / 8 * BITS]);
    let indices = const {
        let joined = 8 >> BITS.trailing_zeros();
        &compaction(BITS * joined / 8, joined)
    };
    for run in 0..N / 16 {
        // Taking 2⁸ − 2^BITS times a lane's upper half from it moves that half down.
        let mut joined = fields(16 * run);
        joined =
            cast(vmlsq_n_u16(cast(joined), vshrq_n_u16::<8>(cast(joined)), (1 << 8) - (1 << (BITS % 8))));
        if !BITS.is_multiple_of(4) {
            joined = vmlsq_n_s32(joined, vshrq_n_s32::<16>(joined), (1 << 16) - (1 << (2 * BITS % 16)));
        }
        if !BITS.is_multiple_of(2) {
            let upper = vshlq_u64(vshrq_n_u64::<32>(cast(joined)), vdupq_n_s64(4 * BITS as i64));
            joined = on!(vorrq_u64, joined, upper);
        }
        store_first(&mut bytes[2 * BITS * run..][..2 * BITS], on!(vqtbl1q_u8, joined, v.load(indices, 0)));
    }
}

/// How to unpack one of the four vectors in a run of sixteen fields.
#[derive(Clone, Copy)]
struct Unpacking {
    /// Where in the run to load. No load leaves it.
    start: usize,
    /// Gathers the bytes of each field.
    indices: [u8; 16],
    shifts: [i32; 4],
}

impl Unpacking {
    const fn loaded(bits: usize) -> usize {
        if bits < 8 { 4 } else { 16 }
    }

    const fn of_run(bits: usize) -> [Self; 4] {
        assert!(bits <= 24 && (bits <= 4 || bits >= 8));
        let (mut run, mut field) = ([Self { start: 0, indices: [NONE; 16], shifts: [0; 4] }; 4], 0);
        while field < 16 {
            let (vector, start, latest) = (&mut run[field / 4], bits * field, 2 * bits - Self::loaded(bits));
            if field % 4 == 0 {
                vector.start = if start / 8 < latest { start / 8 } else { latest };
            }
            vector.shifts[field % 4] = -(start as i32 % 8);
            let mut byte = 0;
            while 8 * byte < start % 8 + bits {
                vector.indices[4 * (field % 4) + byte] = (start / 8 + byte - vector.start) as u8;
                byte += 1;
            }
            field += 1;
        }
        run
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn unpack<const BITS: usize>(bytes: &[u8], at: usize) -> Vector {
    let (v, Unpacking { start, indices, shifts }) =
        (Quad::new(), &const { &Unpacking::of_run(BITS) }[at / 4 % 4]);
    let start = at / 16 * 2 * BITS + start;
    let loaded = match const { Unpacking::loaded(BITS) } {
        // SAFETY: the four bytes are in bounds.
        4 => v.splat(unsafe { source::<_, i32>(bytes, start).read_unaligned() }),
        _ => v.load(bytes, start),
    };
    let gathered = on!(vqtbl1q_u8, loaded, v.load(indices, 0));
    if BITS.is_multiple_of(8) {
        gathered
    } else {
        v.and(vshlq_s32(gathered, v.load(shifts, 0)), v.splat((1 << BITS) - 1))
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn pack_w1(gamma2: Gamma2, bytes: &mut [u8], w1: impl Fn(usize) -> Vector) {
    match gamma2 {
        Gamma2::Over32 => pack_bytes::<4>(bytes, w1),
        Gamma2::Over88 => pack_bytes::<6>(bytes, w1),
    }
}

#[target_feature(enable = "neon")]
pub(super) fn secret(eta: Eta, s: &SmallPoly, bytes: &mut [u8]) {
    let v = Quad::new();
    let fields = inlined!(|at: usize| v.sub_8(v.splat_8(eta.value() as i8), v.load(&s.0, at)));
    match eta {
        Eta::Two => pack_bytes::<3>(bytes, fields),
        Eta::Four => pack_bytes::<4>(bytes, fields),
    }
}
