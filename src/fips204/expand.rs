//! ExpandA, ExpandS and ExpandMask (Algorithms 32 to 34). Each polynomial is one job of a scheduler:
//! a `_jobs` function lists them, and an `expand_` function samples the next from their streams.

use super::Digest;
use crate::backend::{Buffer, Kernels};
use crate::base::{Eta, N, NttPoly, Params, Poly, SmallPoly, declassify};
use crate::shake::{Hashes, NoHash, Nonces, Run, Scheduler, Seed};

/// Â row by row, from G(ρ ‖ s ‖ r) for column s of row r.
pub(super) fn matrix_jobs<'a>(p: &Params, rho: &'a [u8; 32]) -> Run<'a> {
    let nonces = match p.l {
        4 => const { Nonces::in_rows_of(4) },
        5 => const { Nonces::in_rows_of(5) },
        _ => const { Nonces::in_rows_of(7) },
    };
    Run { seed: Seed::G(rho), nonces, count: (p.k * p.l) as u16, blocks: 5, suffices: None }
}

/// Appends the next row of Â to `a_hat`.
pub(super) fn expand_row<B: Kernels>(
    b: B,
    p: &Params,
    lanes: &mut Scheduler<'_, B>,
    hashes: &mut dyn Hashes,
    a_hat: &mut Buffer<'_, NttPoly>,
) {
    for _ in 0..p.l {
        lanes.take(hashes, |stream| a_hat.try_push(|out| b.sample_uniform(stream, out)));
    }
}

/// s1 and then s2, from H(ρ′ ‖ r).
pub(super) fn secret_jobs<'a>(p: &Params, rho_prime: &'a Digest) -> Run<'a> {
    let suffices = (p.eta == Eta::Two).then_some(suffices_for_eta_2 as fn(&[u8]) -> bool);
    Run {
        seed: Seed::H(rho_prime),
        nonces: Nonces::counting_from(0),
        count: (p.l + p.k) as u16,
        blocks: 2,
        suffices,
    }
}

/// Whether a block has 256 half-bytes other than 15, as every second one does.
fn suffices_for_eta_2(block: &[u8]) -> bool {
    let fifteens_in_each_byte = |word: &[u8; 8]| {
        let pairs = u64::from_le_bytes(*word) & u64::from_le_bytes(*word) >> 1;
        let fifteens = pairs & pairs >> 2 & 0x1111_1111_1111_1111;
        fifteens.wrapping_add(fifteens >> 4) & 0x0f0f_0f0f_0f0f_0f0f
    };
    // Which draws are discarded says nothing about the draws that are kept.
    let counts = declassify(block.as_chunks().0.iter().map(fifteens_in_each_byte).fold(0, u64::wrapping_add));
    counts.to_le_bytes().iter().map(|&count| usize::from(count)).sum::<usize>() + N <= 2 * block.len()
}

pub(super) fn expand_s<B: Kernels>(
    b: B,
    p: &Params,
    lanes: &mut Scheduler<'_, B>,
    s: &mut Buffer<'_, SmallPoly>,
) {
    for _ in 0..p.l + p.k {
        lanes.take(&mut NoHash, |stream| s.try_push(|out| b.sample_secret(p.eta, stream, out)));
    }
}

/// The polynomials of y for a range of attempts, from H(ρ″ ‖ κ + r). Their nonces simply count up.
pub(super) fn mask_jobs<'a>(p: &Params, rho_2: &'a Digest, attempts: core::ops::Range<usize>) -> Run<'a> {
    let (first_nonce, count) = ((attempts.start * p.l) as u16, (attempts.len() * p.l) as u16);
    Run { seed: Seed::H(rho_2), nonces: Nonces::counting_from(first_nonce), count, blocks: 5, suffices: None }
}

/// Replaces `y` with the next attempt's.
pub(super) fn expand_mask<B: Kernels>(
    b: B,
    p: &Params,
    lanes: &mut Scheduler<'_, B>,
    y: &mut Buffer<'_, Poly>,
) {
    y.clear();
    for _ in 0..p.l {
        lanes.take(&mut NoHash, |stream| {
            y.try_push(|out| Some(b.unpack_mask(p.gamma1, &stream[..p.gamma1.packed_len()], out)))
        });
    }
}
