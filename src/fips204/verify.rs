//! Verification (Algorithm 8). Everything here is public.
//!
//! Line 9 is computed as one product, (Â | NTT(t1·2ᵈ)) ∘ (NTT(z), NTT(−c)), a row at a time. The
//! rows come from a [`Matrix`]: sampled as they are needed, or kept in a prepared key.

use super::Digest;
use super::challenge::{sample_from_block, sample_in_ball};
use super::encode::{PublicKeyFields, SignatureFields};
use super::expand::ExpandA;
use super::message::Message;
use crate::backend::{Challenge, HintBytes, Kernels, NttPoly, Poly, T1_BYTES};
use crate::params::{MAX_K, MAX_L, Params};
use crate::secret::{Room, Zero};
use crate::shake::{Engine, Load, Paired, Scheduler, Shake256, hash};

/// ML-DSA.Verify_internal.
pub(super) fn verify<B: Kernels>(
    b: B,
    p: &Params,
    matrix: &mut impl Matrix,
    message: Message<'_>,
    signature: &[u8],
) -> bool {
    let signature = SignatureFields::split(p, signature); // 2
    let (mu, c) = mu_and_challenge(b, p, matrix, message, signature.c_tilde); // 6, 7, 8

    let mut c_tilde = Shake256::new();
    c_tilde.absorb(matrix.engine(), &mu);
    let well_formed =
        recover_w1(b, p, matrix, signature, &c, |matrix, _, w1| c_tilde.absorb(matrix.engine(), w1));
    well_formed && c_tilde.finish(matrix.engine()).starts_with(signature.c_tilde) // 12, 13
}

/// Lines 6 to 8. Neither hash needs the other, so unless they can run beside the matrix, they share
/// a permutation.
fn mu_and_challenge<B: Kernels>(
    b: B,
    p: &Params,
    matrix: &mut impl Matrix,
    message: Message<'_>,
    c_tilde: &[u8],
) -> (Digest, Challenge) {
    let mu = match message {
        Message::Mu(mu) => *mu,
        Message::Formatted(message) => {
            let tr = matrix.tr();
            if !matrix.is_busy() {
                let mut engine = Paired::new(b, c_tilde);
                let mu = message.mu(&mut engine, &tr);
                return (mu, sample_from_block(matrix.engine(), p, c_tilde, &engine.output()));
            }
            message.mu(matrix.engine(), &tr)
        }
    };
    (mu, sample_in_ball(matrix.engine(), p, c_tilde))
}

/// Lines 9 and 10: passes each polynomial of w1′ to `emit`, encoded, with its index. Returns false
/// if the hint is malformed (line 3) or z is too large (line 13).
pub(super) fn recover_w1<B: Kernels, M: Matrix>(
    b: B,
    p: &Params,
    matrix: &mut M,
    signature: SignatureFields<'_>,
    c: &Challenge,
    mut emit: impl FnMut(&mut M, usize, &[u8]),
) -> bool {
    let mut hint_room = Room::<HintBytes, MAX_K>::EMPTY;
    let hints = hint_room.zeroed(p.k);
    if !signature.hints(p, hints) {
        return false;
    }
    let mut f = Poly::ZERO;
    let mut room = Room::<NttPoly, { MAX_L + 1 }>::EMPTY;
    let vector = room.scratch(p.l + 1);
    for (j, z_hat) in vector[..p.l].iter_mut().enumerate() {
        if signature.z(b, p, j, &mut f) >= p.gamma1.value() - p.beta {
            return false;
        }
        b.ntt(&f, z_hat);
    }
    c.expand_negated(&mut f);
    b.ntt(&f, &mut vector[p.l]);

    let w1 = &mut [0; 192][..p.gamma2.packed_len()];
    for (i, h) in hints.iter().enumerate() {
        matrix.multiply_row(i, vector, &mut f); // 9
        b.use_hint(p.gamma2, h, &f, w1); // 10
        emit(matrix, i, w1);
    }
    true
}

/// A public key as the rows of (Â | NTT(t1·2ᵈ)), and the engine to hash on meanwhile.
pub(super) trait Matrix {
    fn engine(&mut self) -> &mut impl Engine;

    /// Whether the engine has rows to sample while it hashes.
    fn is_busy(&self) -> bool;

    /// H(pk, 64).
    fn tr(&mut self) -> Digest;

    /// NTT⁻¹(row i ∘ vector). Rows are asked for once each, in order.
    fn multiply_row(&mut self, i: usize, vector: &[NttPoly], out: &mut Poly);
}

/// Polynomials of the matrix in memory at once: about what the spare lanes sample while tr and μ
/// are hashed. More would not leave room for a key and a signature on a stack of 48 KiB.
const MAX_RING_LEN: usize = 18;

/// As many whole rows as fit.
pub(super) fn ring_len(p: &Params) -> usize {
    let row = p.l + 1;
    if 3 * row <= MAX_RING_LEN { 3 * row } else { 2 * row }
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
    b.prefetch(signature);
    let mut room = Room::<NttPoly, MAX_RING_LEN>::EMPTY;
    let ring = room.scratch(ring_len(p));
    verify(b, p, &mut Streamed::new(b, p, Load::QueueAndHash, pk, ring), message, signature)
}

/// Rows sampled on demand, with the hashes running in a lane beside them.
pub(super) struct Streamed<'a, B: Kernels> {
    b: B,
    l: usize,
    pk: &'a [u8],
    t1: &'a [[u8; T1_BYTES]],
    lanes: Scheduler<B, ExpandA<'a>>,
}

impl<'a, B: Kernels> Streamed<'a, B> {
    #[inline(always)]
    pub(super) fn new(b: B, p: &Params, load: Load, pk: &'a [u8], rows: &'a mut [NttPoly]) -> Self {
        let PublicKeyFields { rho, t1 } = PublicKeyFields::split(pk); // 1
        Self { b, l: p.l, pk, t1, lanes: Scheduler::new(b, load, ExpandA::new(p, rho, rows, p.l + 1)) } // 5
    }

    pub(super) fn row(&mut self, i: usize, scratch: &mut Poly) -> &[NttPoly] {
        self.lanes.complete((i + 1) * self.l);
        let row = self.lanes.queue.row(i);
        self.b.unpack_t1(&self.t1[i], scratch);
        self.b.ntt(scratch, &mut row[self.l]);
        row
    }
}

impl<B: Kernels> Matrix for Streamed<'_, B> {
    fn engine(&mut self) -> &mut impl Engine {
        &mut self.lanes
    }

    fn is_busy(&self) -> bool {
        !self.lanes.is_idle()
    }

    fn tr(&mut self) -> Digest {
        hash(&mut self.lanes, &[self.pk])
    }

    fn multiply_row(&mut self, i: usize, vector: &[NttPoly], out: &mut Poly) {
        self.b.inner_product(self.row(i, out), vector, out);
        self.lanes.queue.release_row();
    }
}
