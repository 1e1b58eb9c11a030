//! Signing (Algorithm 7).
//!
//! An attempt may reveal its c̃ and c, and which check on which polynomial rejected it, as section
//! 5.5 of the Dilithium specification argues. It never reveals a coefficient or its sign.

use super::Digest;
use super::challenge::sample_in_ball;
use super::encode::encode_signature;
use super::expand::{ExpandMask, MASK_RING, MaskBytes};
use super::keygen::PrivateKey;
use crate::Error;
use crate::backend::{Challenge, D, Hint, Kernels, NttPoly, Poly};
use crate::params::{MAX_K, MAX_L, MAX_W1_LEN, Params};
use crate::secret::{Room, Zero, declassify, declassify_in_place, wipe, wiping_stack};
use crate::shake::{Load, Scheduler, Serial, hash};

/// Above the 821 that make running out less likely than 2⁻²⁵⁶.
pub(super) const MAX_ATTEMPTS: usize = 1000;
const _: () = assert!(MAX_ATTEMPTS * MAX_L + MASK_RING <= 1 << 16, "the mask counter must not wrap");

/// ML-DSA.Sign_internal from line 7 on. Lines 1 to 5 are cached in the key.
#[inline(never)]
pub(crate) fn sign<B: Kernels>(
    b: B,
    p: &Params,
    sk: &PrivateKey,
    mu: &Digest,
    rnd: &[u8; 32],
    signature: &mut [u8],
) -> Result<(), Error> {
    let mut polys = Room::<Poly, { MAX_L + MAX_K }>::EMPTY;
    let mut transformed = Room::<NttPoly, MAX_L>::EMPTY;
    let mut ring = Room::<MaskBytes, MASK_RING>::EMPTY;
    let (polys, y_hat, masks) = (polys.scratch(p.l + p.k), transformed.scratch(p.l), ring.scratch(MASK_RING));

    let result = wiping_stack(|| {
        let mut attempt = Attempt::new(p, polys);
        let rho_2 = hash(&mut Serial(b), &[&sk.key, rnd, mu]); // 7
        // The hashes below run in one lane while the others expand the next attempt's mask.
        let mut lanes = Scheduler::new(b, Load::QueueAndHash, ExpandMask::new(&rho_2, masks));
        for _ in 0..MAX_ATTEMPTS {
            ExpandMask::next(b, p, &mut lanes, attempt.y); // 11
            attempt.commit(b, p, sk, y_hat); // 12, 13
            let mut digest: Digest = hash(&mut lanes, &[mu, attempt.w1(p)]);
            let c_tilde = &mut digest[..p.c_tilde_len]; // 15
            // c̃ is a hash of w1, and public: see above.
            declassify_in_place(c_tilde);
            let c = sample_in_ball(&mut lanes, p, c_tilde); // 16
            if let Ok(h) = attempt.respond(b, p, sk, &c) {
                encode_signature(b, p, c_tilde, attempt.y, &h[..p.k], signature); // 33
                return Ok(());
            }
        }
        Err(Error::AttemptsExhausted)
    });

    wipe(polys);
    wipe(y_hat);
    wipe(masks);
    result
}

/// The check that an attempt failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rejection {
    R0,
    Z,
    Ct0,
    HintWeight,
}

/// The secrets of one pass through the loop.
pub(super) struct Attempt<'a> {
    /// y, which becomes z.
    pub(super) y: &'a mut [Poly],
    /// w, which becomes w − c·s2.
    w: &'a mut [Poly],
    /// Packed.
    pub(super) w1: [u8; MAX_W1_LEN],
}

impl<'a> Attempt<'a> {
    /// `polys` is room for y and w.
    #[inline(always)]
    pub(super) fn new(p: &Params, polys: &'a mut [Poly]) -> Self {
        let (y, w) = polys.split_at_mut(p.l);
        Self { y, w, w1: Zero::ZERO }
    }

    /// Lines 12 and 13: w = NTT⁻¹(Â ∘ NTT(y)) and w1 = HighBits(w).
    pub(super) fn commit<B: Kernels>(&mut self, b: B, p: &Params, sk: &PrivateKey, y_hat: &mut [NttPoly]) {
        for (y, y_hat) in self.y.iter().zip(&mut *y_hat) {
            b.ntt(y, y_hat);
        }
        let len = p.gamma2.packed_len();
        for (i, w) in self.w.iter_mut().enumerate() {
            b.inner_product(&sk.a_hat[i * p.l..][..p.l], y_hat, w);
            b.high_bits(p.gamma2, w, &mut self.w1[i * len..][..len]);
        }
    }

    /// w1Encode(w1).
    pub(super) fn w1(&self, p: &Params) -> &[u8] {
        &self.w1[..p.w1_len()]
    }

    /// Lines 17 to 28. Any failed check rejects, so they run in the order that fails soonest.
    /// On success `self.y` is z, and the result is the hint.
    pub(super) fn respond<B: Kernels>(
        &mut self,
        b: B,
        p: &Params,
        sk: &PrivateKey,
        c: &Challenge,
    ) -> Result<[Hint; MAX_K], Rejection> {
        // Which check fails on which polynomial is public: see above.
        let require = |passed: bool, check: Rejection| if declassify(passed) { Ok(()) } else { Err(check) };
        let (gamma1, gamma2) = (p.gamma1.value(), p.gamma2.value());
        let (s1, s2) = sk.s.split_at(p.l);

        for (w, s2) in self.w.iter_mut().zip(s2) {
            let r0_norm = b.sub_challenge_product(p.eta, p.gamma2, w, c, s2); // 19, 21
            require(r0_norm < gamma2 - p.beta, Rejection::R0)?; // 23
        }
        for (y, s1) in self.y.iter_mut().zip(s1) {
            let z_norm = b.add_challenge_product(p.eta, y, c, s1); // 18, 20
            require(z_norm < gamma1 - p.beta, Rejection::Z)?; // 23
        }

        let mut ct0 = Poly::ZERO;
        let ct0_can_fail = (p.tau as i32) << (D - 1) >= gamma2; // In ML-DSA-44 only.
        let (mut h, mut weight) = ([Hint::ZERO; MAX_K], 0);
        for (i, t0) in sk.t0.iter().enumerate() {
            b.t0_product(c, t0, &mut ct0); // 25
            require(!ct0_can_fail || b.norm(&ct0) < gamma2, Rejection::Ct0)?; // 28
            h[i] = b.make_hint(p.gamma2, &self.w[i], &ct0); // 26
            weight += h[i].weight();
        }
        require(weight <= p.omega as u32, Rejection::HintWeight)?; // 28

        // The attempt is accepted, so z and h are the signature.
        declassify_in_place(self.y);
        Ok(declassify(h))
    }
}
