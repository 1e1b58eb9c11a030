//! Key generation (Algorithm 6), and the import of expanded keys, which shares its steps.

use core::mem::MaybeUninit;

use super::Digest;
use super::encode::ExpandedKeyFields;
use super::expand::{expand_row, expand_s, matrix_jobs, secret_jobs};
use super::key::{NewKey, PrivateKey};
use super::workspace::{self, Ring};
use crate::backend::{Buffer, Kernels};
use crate::base::{
    Error, NttPoly, Params, T0_BYTES, T1_BYTES, declassify, declassify_in_place, wiping_stack,
};
use crate::shake::{OneHash, Scheduler, hash};

/// ML-DSA.KeyGen_internal.
#[inline(never)]
pub(crate) fn generate<B: Kernels>(b: B, p: &Params, xi: &[u8; 32], mut key: NewKey<'_, '_, '_, '_>) {
    workspace::for_key(p, |s1_hat, ring| {
        // 1: (ρ, ρ′, K) ← H(ξ ‖ k ‖ l)
        let seeds: [u8; 128] = hash(b, &[xi, &[p.k as u8, p.l as u8]]);
        let mut rho_prime = [0; 64];
        key.header.rho.copy_from_slice(&seeds[..32]);
        rho_prime.copy_from_slice(&seeds[32..96]);
        key.header.key.copy_from_slice(&seeds[96..]);
        // ρ is part of the public key.
        declassify_in_place(&mut key.header.rho);
        derive(b, p, Secrets::FromSeed(&rho_prime), &mut key, s1_hat, ring);
    });
}

/// skDecode (Algorithm 25), refusing any key that Algorithm 6 could not have made from its ρ, s1 and
/// s2. The three verdicts are public: a key that fails one is refused.
#[inline(never)]
pub(crate) fn import<B: Kernels>(
    b: B,
    p: &Params,
    sk: &[u8],
    mut key: NewKey<'_, '_, '_, '_>,
) -> Result<(), Error> {
    let given = ExpandedKeyFields::split(p, sk);
    workspace::for_key(p, |s1_hat, ring| {
        (key.header.rho, key.header.key) = (*given.rho, *given.key);
        let (len, mut margins) = (p.eta.packed_len(), 0);
        key.s.fill_with(|i, out| {
            let (s, norm) = b.unpack_secret(p.eta, &given.s[i * len..][..len], out);
            margins |= p.eta.value() - norm;
            s
        });
        if declassify(margins < 0) {
            return Err(Error::SecretOutOfRange);
        }

        derive(b, p, Secrets::InPlace, &mut key, s1_hat, ring);
        let (mut packed, mut difference) = ([0; T0_BYTES], 0);
        for (t0, given) in key.t0.iter().zip(given.t0) {
            b.pack_t0(t0, &mut packed);
            difference |= packed.iter().zip(given).fold(0, |bits, (x, y)| bits | (x ^ y));
        }
        if declassify(difference != 0) {
            return Err(Error::InconsistentT0);
        }
        if key.header.tr == *given.tr { Ok(()) } else { Err(Error::InconsistentTr) }
    })
}

/// Where s1 and s2 come from.
enum Secrets<'a> {
    /// ExpandS(ρ′).
    FromSeed(&'a Digest),
    InPlace,
}

/// Lines 3 to 9, a row at a time, so that tr is hashed beside the rest of ExpandA.
fn derive<B: Kernels>(
    b: B,
    p: &Params,
    secrets: Secrets<'_>,
    key: &mut NewKey<'_, '_, '_, '_>,
    s1_hat: &mut Buffer<'_, NttPoly>,
    ring: Ring<'_>,
) {
    let matrix = matrix_jobs(p, &key.header.rho);
    let jobs: &[_] = match secrets {
        Secrets::FromSeed(rho_prime) => &[secret_jobs(p, rho_prime), matrix],
        Secrets::InPlace => &[matrix],
    };
    let lanes = &mut Scheduler::new(b, jobs, ring);
    let (t, tr, len) = (&mut MaybeUninit::uninit(), &mut None, key.pk.len());

    // 4: (s1, s2) ← ExpandS(ρ′)
    if let Secrets::FromSeed(_) = secrets {
        expand_s(b, p, lanes, key.s);
    }
    let (s1, s2) = key.s.split_at(p.l);
    s1_hat.fill_with(|j, out| b.ntt(b.widen(&s1[j], t), out));

    key.pk[..32].copy_from_slice(&key.header.rho);
    for (i, s2) in s2.iter().enumerate() {
        let (known, rest) = key.pk.split_at_mut(32 + i * T1_BYTES);
        let t1 = rest.first_chunk_mut().expect("the public key has k rows");
        // 3: Â ← ExpandA(ρ)
        expand_row(b, p, lanes, &mut OneHash { known, len, digest: tr }, key.a_hat);
        // 5, 6, 8: t ← NTT⁻¹(Â ∘ NTT(s1)) + s2, (t1, t0) ← Power2Round(t), pk ← pkEncode(ρ, t1)
        let product = b.inner_product(&key.a_hat[i * p.l..], s1_hat, t);
        key.t0.push(|t0| b.power2round(product, s2, t1, t0));
        // t1 is part of the public key.
        declassify_in_place(t1);
    }
    // 9: tr ← H(pk)
    lanes.finish(&mut OneHash { known: key.pk, len, digest: tr });
    key.header.tr = tr.expect("the hash has all its input");
}

/// skEncode (Algorithm 24).
pub(crate) fn export<B: Kernels>(b: B, p: &Params, key: PrivateKey<'_>, sk: &mut [u8]) {
    wiping_stack(|| {
        sk[..32].copy_from_slice(&key.header.rho);
        sk[32..64].copy_from_slice(&key.header.key);
        sk[64..128].copy_from_slice(&key.header.tr);
        let len = p.eta.packed_len();
        let (s_bytes, t0_bytes) = sk[128..].split_at_mut(key.s.len() * len);
        for (i, s) in key.s.iter().enumerate() {
            b.pack_secret(p.eta, s, &mut s_bytes[i * len..][..len]);
        }
        for (t0, packed) in key.t0.iter().zip(t0_bytes.as_chunks_mut().0) {
            b.pack_t0(t0, packed);
        }
    });
}
