//! RejBoundedPoly, sixteen draws at a time.

use core::arch::aarch64::*;

use super::operations::{Quad, cast, on};
use crate::backend::Out;
use crate::backend::vector::bounds::target;
use crate::backend::vector::inlined;
use crate::backend::vector::sample::KEPT;
use crate::backend::vector::simd::Simd;
use crate::backend::vector::sparse::write_secret;
use crate::base::{Eta, N, SmallPoly, declassify};

#[target_feature(enable = "neon")]
pub(super) fn secret<'a>(eta: Eta, stream: &[u8], out: Out<'a, SmallPoly>) -> Option<&'a mut SmallPoly> {
    let (v, (limit, coefficients)) = (Quad::new(), eta.half_byte_table());
    let (mut kept, mut filled) = ([0i8; N + 16], 0);
    for &word in stream.as_chunks().0 {
        let bytes = v.splat_64(u64::from_le_bytes(word));
        let draws = v.and(on!(vzip1q_u8, bytes, vshrq_n_u8::<4>(cast(bytes))), v.splat_8(15));
        // A discarded draw says nothing about the draws that are kept.
        let mask = declassify(v.nonzero_8(on!(vcltq_s8, draws, v.splat_8(limit))));
        let values = cast(v.look_up_8(v.load(coefficients, 0), draws));
        let mut keep = inlined!(|mask: u8, values: int8x8_t| {
            let moved = vtbl1_s8(values, vcreate_s8(u64::from_le_bytes(KEPT[usize::from(mask)])));
            // SAFETY: the eight bytes are in bounds, and take any bits.
            unsafe { target::<_, int8x8_t>(&mut kept, filled).write_unaligned(moved) };
            filled += mask.count_ones() as usize;
        });
        keep(mask as u8, vget_low_s8(values));
        keep((mask >> 8) as u8, vget_high_s8(values));
        if filled >= N {
            return Some(write_secret(v, eta, out, inlined!(|at: usize| v.load(&kept, at))));
        }
    }
    None
}
