//! Verification (Algorithm 8). Everything here is public.
//!
//! Line 9 is computed as one product, (Â | NTT(t1·2ᵈ)) ∘ (NTT(z), NTT(−c)), a row at a time. The rows
//! are sampled as they are needed, or kept in a prepared key.

use core::mem::MaybeUninit;

use super::Digest;
use super::challenge::sample_in_ball;
use super::encode::{PublicKeyFields, SignatureFields};
use super::expand::{expand_row, matrix_jobs};
use super::key::PreparedKey;
use super::message::Message;
use super::transcript::{Tr, Transcript};
use super::workspace::RING_LEN;
use crate::backend::{Buffer, Kernels, unwritten};
use crate::base::wipe::in_own_frame;
use crate::base::{Hint, MAX_K, MAX_L, NttPoly, Params, T1_BYTES};
use crate::shake::{Block, Hashes, OneHash, Scheduler, with_short_ring};

/// ML-DSA.Verify_internal.
fn verify<B: Kernels>(
    b: B,
    p: &Params,
    lanes: &mut Scheduler<'_, B>,
    (tr, rows): (Tr<'_>, Rows<'_>),
    message: Message<'_>,
    signature: &[u8],
) -> bool {
    // 2: (c̃, z, h) ← sigDecode(σ)
    let signature = SignatureFields::split(p, signature);
    // 6, 7, 12: tr, μ and c̃′ are hashed from here on, as far as their input is known.
    let transcript = &mut Transcript::new(p, tr, message, signature.c_tilde, lanes.has_second_track());
    while transcript.draws.is_none() && lanes.advance(transcript) {}

    let vector = &mut unwritten();
    let draws = transcript.draws.as_ref().expect("the hash has all its input");
    let Some(response) = Response::decode(b, p, signature, draws, vector) else { return false };
    for i in 0..p.k {
        if let Rows::Sampled { .. } = rows {
            // A sliced wave takes as much stack as a row, so the two must not be there at once.
            lanes.run_ahead(p.l, transcript);
        }
        // 5: Â ← ExpandA(ρ)
        rows.with_row(b, p, i, lanes, transcript, |row, transcript| {
            response.recover_w1(b, p, i, row, transcript.more_w1(p.gamma2.packed_len()));
        });
    }
    // 13: c̃ = c̃′
    lanes.finish(transcript);
    transcript.matches()
}

/// What a signature says besides c̃.
pub(super) struct Response<'a> {
    /// NTT(z), then NTT(−c).
    vector: Buffer<'a, NttPoly>,
    h: [Hint; MAX_K],
}

impl<'a> Response<'a> {
    /// `draws` is the first block of H(c̃).
    #[inline(never)]
    pub(super) fn decode<B: Kernels>(
        b: B,
        p: &Params,
        signature: SignatureFields<'_>,
        draws: &Block,
        vector: &'a mut [MaybeUninit<NttPoly>; MAX_L + 1],
    ) -> Option<Self> {
        // 3: h is well formed
        let h = signature.hint(p)?.unpack();
        let (mut vector, f) = (Buffer::new(vector), &mut MaybeUninit::uninit());
        for j in 0..p.l {
            // 13: ‖z‖∞ < γ1 − β
            let (z, norm) = signature.z(b, p, j, f);
            if norm >= p.gamma1.value() - p.beta {
                return None;
            }
            vector.push(|out| b.ntt(z, out));
        }
        // 8: c ← SampleInBall(c̃)
        let c = sample_in_ball(b, p, signature.c_tilde, draws);
        vector.push(|out| b.ntt(c.negated(f), out));
        Some(Self { vector, h })
    }

    /// Encodes polynomial `i` of w1′.
    #[inline(never)]
    pub(super) fn recover_w1<B: Kernels>(&self, b: B, p: &Params, i: usize, row: &[NttPoly], w1: &mut [u8]) {
        // 9: w′ ← NTT⁻¹(Â ∘ NTT(z) − NTT(c) ∘ NTT(t1·2ᵈ))
        let w = &mut MaybeUninit::uninit();
        let w = b.inner_product(row, &self.vector, w);
        // 10: w1′ ← UseHint(h, w′)
        b.use_hint(p.gamma2, &self.h[i], w, w1);
    }
}

/// The rows of (Â | NTT(t1·2ᵈ)). They are asked for once each, in order.
#[derive(Clone, Copy)]
pub(super) enum Rows<'a> {
    Prepared(PreparedKey<'a>),
    Sampled { t1: &'a [[u8; T1_BYTES]] },
}

impl Rows<'_> {
    #[inline(always)]
    pub(super) fn with_row<B: Kernels, H: Hashes>(
        self,
        b: B,
        p: &Params,
        i: usize,
        lanes: &mut Scheduler<'_, B>,
        hashes: &mut H,
        take: impl FnOnce(&[NttPoly], &mut H),
    ) {
        let t1 = match self {
            Self::Prepared(key) => return take(key.row(p.l, i), hashes),
            Self::Sampled { t1 } => &t1[i],
        };
        in_own_frame(|| {
            let row = &mut unwritten::<_, { MAX_L + 1 }>();
            let row = &mut Buffer::new(row);
            expand_row(b, p, lanes, hashes, row);
            append_t1(b, t1, row);
            take(row, hashes);
        });
    }
}

#[inline(never)]
pub(super) fn append_t1<B: Kernels>(b: B, t1: &[u8; T1_BYTES], row: &mut Buffer<'_, NttPoly>) {
    row.push(|out| b.ntt(b.unpack_t1(t1, &mut MaybeUninit::uninit()), out));
}

/// Verifies from the public key's bytes, without the heap.
#[inline(never)]
pub(crate) fn verify_once<B: Kernels>(
    b: B,
    p: &Params,
    pk: &[u8],
    message: Message<'_>,
    signature: &[u8],
) -> bool {
    // 1: (ρ, t1) ← pkDecode(pk)
    let PublicKeyFields { rho, t1 } = PublicKeyFields::split(pk);
    let (jobs, key) = ([matrix_jobs(p, rho)], (Tr::HashOf(pk), Rows::Sampled { t1 }));
    with_short_ring(b, |ring| verify(b, p, &mut Scheduler::new(b, &jobs, ring), key, message, signature))
}

#[inline(never)]
pub(crate) fn verify_prepared<B: Kernels>(
    b: B,
    p: &Params,
    key: PreparedKey<'_>,
    message: Message<'_>,
    signature: &[u8],
) -> bool {
    let key = (Tr::Known(key.tr), Rows::Prepared(key));
    verify(b, p, &mut Scheduler::new(b, &[], &mut []), key, message, signature)
}

/// Writes every row of a [`PreparedKey`], and returns its tr.
#[inline(never)]
pub(crate) fn prepare<B: Kernels>(b: B, p: &Params, pk: &[u8], rows: &mut Buffer<'_, NttPoly>) -> Digest {
    let PublicKeyFields { rho, t1 } = PublicKeyFields::split(pk);
    let (jobs, ring) = ([matrix_jobs(p, rho)], &mut unwritten::<_, RING_LEN>());
    let lanes = &mut Scheduler::new(b, &jobs, ring);
    let tr = &mut OneHash { known: pk, len: pk.len(), digest: &mut None };
    for t1 in t1 {
        expand_row(b, p, lanes, tr, rows);
        append_t1(b, t1, rows);
    }
    lanes.finish(tr);
    tr.digest.expect("the hash has all its input")
}
