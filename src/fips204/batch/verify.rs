//! Verifying many signatures. Each gets the verdict that a single call gives: only Keccak
//! permutations are shared, and nothing is combined.

use alloc::boxed::Box;

use super::{BLANK_DIGESTS, GROUP, WINDOW, sample_in_balls};
use crate::backend::{Challenge, Kernels, boxed_scratch};
use crate::fips204::Digest;
use crate::fips204::encode::SignatureFields;
use crate::fips204::message::Formatted;
use crate::fips204::prepared::PreparedKey;
use crate::fips204::verify::{Matrix, Streamed, recover_w1, ring_len};
use crate::params::{MAX_W1_LEN, Params};
use crate::shake::{Load, hash_each};

/// A message and its supposed signature.
pub(crate) type Claim<'a> = (Formatted<'a>, &'a [u8]);

/// Up to [`WINDOW`] claims under one key.
pub(crate) fn under_one_key<B: Kernels>(
    b: B,
    p: &Params,
    key: &PreparedKey,
    claims: &[Claim<'_>],
) -> [bool; WINDOW] {
    verify_each(
        b,
        p,
        claims,
        |_| &key.tr,
        |_, signature, c, w1| store_w1(b, p, &mut key.matrix(b), signature, c, w1),
    )
}

/// Up to [`WINDOW`] claims, each under the public key at its index.
pub(crate) fn under_many_keys<B: Kernels>(
    b: B,
    p: &Params,
    keys: &[&[u8]],
    claims: &[Claim<'_>],
) -> [bool; WINDOW] {
    let tr = &mut { BLANK_DIGESTS }[..keys.len()];
    hash_each(b, tr, |i| [keys[i], &[], &[], &[]]); // 6
    let mut ring = boxed_scratch(ring_len(p));
    verify_each(
        b,
        p,
        claims,
        |i| &tr[i],
        |i, signature, c, w1| {
            let mut matrix = Streamed::new(b, p, Load::QueueAlone, keys[i], &mut ring);
            store_w1(b, p, &mut matrix, signature, c, w1)
        },
    )
}

/// Algorithm 8, where `recover` does lines 9 and 10 for the claim at an index.
fn verify_each<'a, B: Kernels>(
    b: B,
    p: &Params,
    claims: &[Claim<'_>],
    tr: impl Fn(usize) -> &'a Digest,
    mut recover: impl FnMut(usize, SignatureFields<'_>, &Challenge, &mut [u8]) -> bool,
) -> [bool; WINDOW] {
    let mu = &mut { BLANK_DIGESTS }[..claims.len()];
    hash_each(b, mu, |i| claims[i].0.after(tr(i))); // 7

    let mut verdicts = [false; WINDOW];
    let mut w1: Box<[[u8; MAX_W1_LEN]]> = boxed_scratch(GROUP.min(claims.len()));
    for (group, claims) in claims.chunks(GROUP).enumerate() {
        let first = group * GROUP;
        let signature = |i: usize| SignatureFields::split(p, claims[i].1); // 2
        let c = sample_in_balls(b, p, claims.len(), |i| signature(i).c_tilde); // 8
        for i in 0..claims.len() {
            b.prefetch(claims.get(i + 1).map_or(&[][..], |next| next.1));
            verdicts[first + i] = recover(first + i, signature(i), &c(i), &mut w1[i]); // 9, 10
        }
        // Nothing was written for a signature that is already refused.
        let w1 = |i: usize| if verdicts[first + i] { &w1[i][..p.w1_len()] } else { &[] };
        let c_tilde = &mut [[0; 64]; GROUP][..claims.len()];
        hash_each(b, c_tilde, |i| [&mu[first + i], w1(i), &[], &[]]); // 12
        for (i, c_tilde) in c_tilde.iter().enumerate() {
            verdicts[first + i] &= c_tilde.starts_with(signature(i).c_tilde); // 13
        }
    }
    verdicts
}

fn store_w1<B: Kernels>(
    b: B,
    p: &Params,
    matrix: &mut impl Matrix,
    signature: SignatureFields<'_>,
    c: &Challenge,
    w1: &mut [u8],
) -> bool {
    recover_w1(b, p, matrix, signature, c, |_, i, row| w1[i * row.len()..][..row.len()].copy_from_slice(row))
}
