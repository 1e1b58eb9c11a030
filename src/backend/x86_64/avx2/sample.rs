//! RejBoundedPoly, sixteen draws at a time.

use core::arch::x86_64::*;

use super::loads::{load_half, load_word, store_word};
use crate::backend::Out;
use crate::backend::vector::inlined;
use crate::backend::vector::sample::KEPT;
use crate::backend::vector::simd::Simd;
use crate::backend::vector::sparse::write_secret;
use crate::backend::x86_64::instructions::Ymm;
use crate::base::{Eta, N, SmallPoly, declassify};

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn secret<'a>(eta: Eta, stream: &[u8], out: Out<'a, SmallPoly>) -> Option<&'a mut SmallPoly> {
    let (v, (limit, coefficients)) = (Ymm::new(), eta.half_byte_table());
    let (mut kept, mut filled) = ([0i8; N + 16], 0);
    for word in stream.as_chunks::<8>().0 {
        let bytes = load_word(word, 0);
        let draws = _mm_and_si128(_mm_unpacklo_epi8(bytes, _mm_srli_epi64::<4>(bytes)), _mm_set1_epi8(15));
        // A discarded draw says nothing about the draws that are kept.
        let mask = declassify(_mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(limit), draws)));
        let values = _mm_shuffle_epi8(load_half(coefficients, 0), draws);
        let mut keep = |mask: u8, values: __m128i| {
            store_word(&mut kept, filled, _mm_shuffle_epi8(values, load_word(&KEPT[usize::from(mask)], 0)));
            filled += mask.count_ones() as usize;
        };
        keep(mask as u8, values);
        keep((mask >> 8) as u8, _mm_srli_si128::<8>(values));
        if filled >= N {
            return Some(write_secret(v, eta, out, inlined!(|at: usize| v.load(&kept, at))));
        }
    }
    None
}
