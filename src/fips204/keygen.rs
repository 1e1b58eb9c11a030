//! Key generation (Algorithm 6), and the import and export of expanded keys, which share its steps.

use alloc::boxed::Box;
use core::slice;

use super::Digest;
use super::encode::ExpandedKeyFields;
use super::expand::{ExpandA, ExpandS};
use crate::Error;
use crate::backend::{Kernels, NttPoly, Poly, SmallPoly, T0_BYTES, T0Poly, boxed_scratch};
use crate::params::{MAX_L, Params};
use crate::secret::{Room, Zero, declassify, declassify_in_place, wipe, wiping_stack};
use crate::shake::{Job, Lane, Load, Queue, Scheduler, Serial, Shake256, hash};

/// Everything that signing needs and that depends on the key alone. It is built in place, on the
/// heap, so that moving a key leaves no copy of a secret.
pub(crate) struct PrivateKey {
    /// ξ, unless the key was imported without it.
    pub(crate) seed: Option<[u8; 32]>,
    pub(crate) rho: [u8; 32],
    /// K.
    pub(crate) key: [u8; 32],
    pub(crate) tr: Digest,
    /// Â, row by row.
    pub(crate) a_hat: Box<[NttPoly]>,
    /// s1, then s2.
    pub(crate) s: Box<[SmallPoly]>,
    pub(crate) t0: Box<[T0Poly]>,
}

impl PrivateKey {
    fn empty(p: &Params) -> Box<Self> {
        Box::new(Self {
            seed: None,
            rho: [0; 32],
            key: [0; 32],
            tr: [0; 64],
            a_hat: boxed_scratch(p.k * p.l),
            s: boxed_scratch(p.l + p.k),
            t0: boxed_scratch(p.k),
        })
    }

    /// ML-DSA.KeyGen_internal (Algorithm 6). Writes the public key to `pk`.
    #[inline(never)]
    pub(crate) fn generate<B: Kernels>(b: B, p: &Params, seed: &[u8; 32], pk: &mut [u8]) -> Box<Self> {
        let mut sk = Self::empty(p);
        with_s1_hat(p, |s1_hat| {
            sk.seed = Some(*seed);
            let seeds: [u8; 128] = hash(&mut Serial(b), &[seed, &[p.k as u8, p.l as u8]]); // 1
            let mut rho_prime = [0; 64];
            sk.rho.copy_from_slice(&seeds[..32]);
            rho_prime.copy_from_slice(&seeds[32..96]);
            sk.key.copy_from_slice(&seeds[96..]);
            // ρ is part of the public key.
            declassify_in_place(&mut sk.rho);
            sk.derive(b, p, Some(&rho_prime), s1_hat, pk);
        });
        sk
    }

    /// skDecode (Algorithm 25), refusing any key that Algorithm 6 could not have made from its ρ,
    /// s1 and s2. Writes the public key to `pk`.
    #[inline(never)]
    pub(crate) fn import<B: Kernels>(
        b: B,
        p: &Params,
        bytes: &[u8],
        pk: &mut [u8],
    ) -> Result<Box<Self>, Error> {
        let fields = ExpandedKeyFields::split(p, bytes);
        b.prefetch(bytes);
        let mut sk = Self::empty(p);
        // The three verdicts below are public: a key that fails one is refused.
        with_s1_hat(p, |s1_hat| {
            (sk.rho, sk.key) = (*fields.rho, *fields.key);
            let len = p.eta.packed_len();
            let mut margins = 0;
            for (i, s) in sk.s.iter_mut().enumerate() {
                margins |= p.eta.value() - b.unpack_secret(p.eta, &fields.s[i * len..][..len], s);
                s.mirror();
            }
            if declassify(margins < 0) {
                return Err(Error::SecretOutOfRange);
            }

            sk.derive(b, p, None, s1_hat, pk);
            let (mut packed, mut difference) = ([0; T0_BYTES], 0);
            for (t0, given) in sk.t0.iter().zip(fields.t0) {
                b.pack_t0(t0, &mut packed);
                difference |= packed.iter().zip(given).fold(0, |bits, (x, y)| bits | (x ^ y));
            }
            if declassify(difference != 0) {
                return Err(Error::InconsistentT0);
            }
            if sk.tr != *fields.tr {
                return Err(Error::InconsistentTr);
            }
            Ok(())
        })?;
        Ok(sk)
    }

    /// Lines 3 to 9 of Algorithm 6, a row at a time, so that tr is hashed beside ExpandA. Without
    /// ρ′, s1 and s2 are already in place.
    fn derive<B: Kernels>(
        &mut self,
        b: B,
        p: &Params,
        rho_prime: Option<&Digest>,
        s1_hat: &mut [NttPoly],
        pk: &mut [u8],
    ) {
        let secrets = ExpandS { eta: p.eta, rho_prime: rho_prime.unwrap_or(&[0; 64]), s: &mut self.s }; // 4
        let matrix = ExpandA::new(p, &self.rho, &mut self.a_hat, p.l); // 3
        let secret_jobs = if rho_prime.is_some() { p.l + p.k } else { 0 };
        let mut lanes = Scheduler::new(b, Load::QueueAndHash, KeyJobs { secret_jobs, secrets, matrix });
        let mut t = Poly::ZERO;

        lanes.complete(secret_jobs);
        for (s1, s1_hat) in lanes.queue.secrets.s.iter().zip(&mut *s1_hat) {
            s1.widen(&mut t);
            b.ntt(&t, s1_hat);
        }

        let (pk_rho, pk_t1) = pk.split_at_mut(32);
        pk_rho.copy_from_slice(&self.rho);
        let mut tr = Shake256::new();
        tr.absorb(&mut lanes, pk_rho);
        for (i, t1) in pk_t1.as_chunks_mut().0.iter_mut().enumerate() {
            lanes.complete(secret_jobs + (i + 1) * p.l);
            b.inner_product(lanes.queue.matrix.row(i), s1_hat, &mut t); // 5
            b.power2round(&mut t, &lanes.queue.secrets.s[p.l + i], t1, &mut self.t0[i]); // 5, 6, 8
            // t1 is part of the public key.
            declassify_in_place(t1);
            tr.absorb(&mut lanes, t1); // 9
        }
        self.tr = tr.digest(&mut lanes);
    }

    /// skEncode (Algorithm 24).
    pub(crate) fn export<B: Kernels>(&self, b: B, p: &Params, bytes: &mut [u8]) {
        wiping_stack(|| {
            bytes[..32].copy_from_slice(&self.rho);
            bytes[32..64].copy_from_slice(&self.key);
            bytes[64..128].copy_from_slice(&self.tr);
            let len = p.eta.packed_len();
            let (s_bytes, t0_bytes) = bytes[128..].split_at_mut(self.s.len() * len);
            for (i, s) in self.s.iter().enumerate() {
                b.pack_secret(p.eta, s, &mut s_bytes[i * len..][..len]);
            }
            for (t0, packed) in self.t0.iter().zip(t0_bytes.as_chunks_mut().0) {
                b.pack_t0(t0, packed);
            }
        });
    }

    pub(crate) fn duplicate(&self) -> Box<Self> {
        wiping_stack(|| {
            let Self { a_hat, s, t0, .. } = self;
            Box::new(Self { a_hat: a_hat.clone(), s: s.clone(), t0: t0.clone(), ..*self })
        })
    }
}

impl Drop for PrivateKey {
    fn drop(&mut self) {
        wipe(self.seed.as_mut_slice());
        wipe(slice::from_mut(&mut self.key));
        wipe(&mut self.s);
        wipe(&mut self.t0);
    }
}

/// Lends `operation` room for NTT(s1), and wipes that and the stack afterwards.
fn with_s1_hat<T>(p: &Params, operation: impl FnOnce(&mut [NttPoly]) -> T) -> T {
    let mut room = Room::<NttPoly, MAX_L>::EMPTY;
    let s1_hat = room.scratch(p.l);
    let result = wiping_stack(|| operation(s1_hat));
    wipe(s1_hat);
    result
}

/// ExpandS and then ExpandA as one queue, so that no lane idles between them.
struct KeyJobs<'a> {
    secret_jobs: usize,
    secrets: ExpandS<'a>,
    matrix: ExpandA<'a>,
}

impl<B: Kernels> Queue<B> for KeyJobs<'_> {
    fn limit(&self) -> usize {
        self.secret_jobs + Queue::<B>::limit(&self.matrix)
    }

    fn ends_evenly(&self) -> bool {
        Queue::<B>::ends_evenly(&self.matrix)
    }

    fn keeps_lanes_in_step(&self) -> bool {
        Queue::<B>::keeps_lanes_in_step(&self.matrix)
    }

    fn start(&mut self, job: &mut Job, lane: Lane<'_, B::States>) {
        match job.index.checked_sub(self.secret_jobs) {
            None => Queue::<B>::start(&mut self.secrets, job, lane),
            Some(index) => Queue::<B>::start(&mut self.matrix, &mut Job { index, ..*job }, lane),
        }
    }

    #[inline]
    fn resume(&mut self, b: B, job: &mut Job, lane: Lane<'_, B::States>) -> bool {
        let Some(index) = job.index.checked_sub(self.secret_jobs) else {
            return self.secrets.resume(b, job, lane);
        };
        let mut inner = Job { index, ..*job };
        let ended = self.matrix.resume(b, &mut inner, lane);
        job.progress = inner.progress;
        ended
    }
}
