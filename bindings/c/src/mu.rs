//! The message representative, where streamed, pre-hashed and external messages meet.

use mldsa_simd::{AnySignature, Key, Mu, MuHasher, PreHash};

use crate::keys::{import_public, mldsa_signing_key, mldsa_verifying_key, sign_mu};
use crate::pointers::{Output, create, destroy, handle, handle_mut, input};
use crate::sets::{mldsa_mode, mldsa_set, parameter_set};
use crate::status::{Failure, MLDSA_ERR_PREHASH, Outcome, boundary, mldsa_status};

/// The length of mu, the hash of a public key, a context and a message that a signature is made from.
pub const MLDSA_MU_LEN: usize = 64;

/// `MLDSA_PURE` for ML-DSA itself, or the hash function of HashML-DSA.
pub type mldsa_prehash = u32;
pub const MLDSA_PURE: mldsa_prehash = 0;
pub const MLDSA_SHA256: mldsa_prehash = 1;
pub const MLDSA_SHA384: mldsa_prehash = 2;
pub const MLDSA_SHA512: mldsa_prehash = 3;
pub const MLDSA_SHA224: mldsa_prehash = 4;
pub const MLDSA_SHA512_224: mldsa_prehash = 5;
pub const MLDSA_SHA512_256: mldsa_prehash = 6;
pub const MLDSA_SHA3_224: mldsa_prehash = 7;
pub const MLDSA_SHA3_256: mldsa_prehash = 8;
pub const MLDSA_SHA3_384: mldsa_prehash = 9;
pub const MLDSA_SHA3_512: mldsa_prehash = 10;
/// With a digest of 32 bytes.
pub const MLDSA_SHAKE128: mldsa_prehash = 11;
/// With a digest of 64 bytes.
pub const MLDSA_SHAKE256: mldsa_prehash = 12;

/// Computes mu from a message in pieces. It keeps no pointer to its key, and is for one thread at a time.
pub struct mldsa_mu_hasher(MuHasher);

fn hash_function(prehash: mldsa_prehash) -> Outcome<PreHash> {
    Ok(match prehash {
        MLDSA_SHA256 => PreHash::Sha256,
        MLDSA_SHA384 => PreHash::Sha384,
        MLDSA_SHA512 => PreHash::Sha512,
        MLDSA_SHA224 => PreHash::Sha224,
        MLDSA_SHA512_224 => PreHash::Sha512_224,
        MLDSA_SHA512_256 => PreHash::Sha512_256,
        MLDSA_SHA3_224 => PreHash::Sha3_224,
        MLDSA_SHA3_256 => PreHash::Sha3_256,
        MLDSA_SHA3_384 => PreHash::Sha3_384,
        MLDSA_SHA3_512 => PreHash::Sha3_512,
        MLDSA_SHAKE128 => PreHash::Shake128,
        MLDSA_SHAKE256 => PreHash::Shake256,
        _ => return Err(Failure(MLDSA_ERR_PREHASH)),
    })
}

fn start(key: &impl Key, prehash: mldsa_prehash, context: &[u8]) -> Outcome<MuHasher> {
    Ok(match prehash {
        MLDSA_PURE => MuHasher::new(key, context)?,
        _ => MuHasher::prehashed(key, hash_function(prehash)?, context)?,
    })
}

/// Writes the `MLDSA_MU_LEN` bytes of mu for a whole message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_from_message(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    prehash: mldsa_prehash,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    mu: *mut u8,
    mu_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let out = Output::new(mu, mu_len, MLDSA_MU_LEN)?;
        let key = import_public(parameter_set(set)?, input(public_key, public_key_len)?)?;
        let mut hasher = start(&key, prehash, input(context, context_len)?)?;
        hasher.update(input(message, message_len)?);
        out.write(hasher.finalize().as_bytes());
        Ok(())
    })
}

/// Writes mu for HashML-DSA, from a digest that was made with `prehash`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_from_digest(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    prehash: mldsa_prehash,
    digest: *const u8,
    digest_len: usize,
    context: *const u8,
    context_len: usize,
    mu: *mut u8,
    mu_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let out = Output::new(mu, mu_len, MLDSA_MU_LEN)?;
        let key = import_public(parameter_set(set)?, input(public_key, public_key_len)?)?;
        let (digest, context) = (input(digest, digest_len)?, input(context, context_len)?);
        out.write(Mu::from_digest(&key, hash_function(prehash)?, digest, context)?.as_bytes());
        Ok(())
    })
}

/// Starts a message under a public key's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_from_public_key(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    prehash: mldsa_prehash,
    context: *const u8,
    context_len: usize,
    hasher: *mut *mut mldsa_mu_hasher,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(hasher, || {
            let key = import_public(parameter_set(set)?, input(public_key, public_key_len)?)?;
            start(&key, prehash, input(context, context_len)?).map(mldsa_mu_hasher)
        })
    })
}

/// Starts a message under a signing key's public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_from_signing_key(
    key: *const mldsa_signing_key,
    prehash: mldsa_prehash,
    context: *const u8,
    context_len: usize,
    hasher: *mut *mut mldsa_mu_hasher,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(hasher, || start(&handle(key)?.0, prehash, input(context, context_len)?).map(mldsa_mu_hasher))
    })
}

/// Starts a message under a prepared public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_from_verifying_key(
    key: *const mldsa_verifying_key,
    prehash: mldsa_prehash,
    context: *const u8,
    context_len: usize,
    hasher: *mut *mut mldsa_mu_hasher,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(hasher, || start(&handle(key)?.0, prehash, input(context, context_len)?).map(mldsa_mu_hasher))
    })
}

/// Appends to the message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_update(
    hasher: *mut mldsa_mu_hasher,
    piece: *const u8,
    piece_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers, and no other thread is using the hasher.
    boundary(|| unsafe {
        handle_mut(hasher)?.0.update(input(piece, piece_len)?);
        Ok(())
    })
}

/// Writes mu for the message so far. The hasher is unchanged, and must still be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_finish(
    hasher: *const mldsa_mu_hasher,
    mu: *mut u8,
    mu_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        Output::new(mu, mu_len, MLDSA_MU_LEN)?.write(handle(hasher)?.0.clone().finalize().as_bytes());
        Ok(())
    })
}

/// Frees a hasher. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_mu_hasher_free(hasher: *mut mldsa_mu_hasher) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(hasher) }
}

/// Signs the message that mu stands for. Whoever computed mu chose the message and the context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_sign_mu(
    key: *const mldsa_signing_key,
    mu: *const u8,
    mu_len: usize,
    mode: mldsa_mode,
    signature: *mut u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = &handle(key)?.0;
        let out = Output::new(signature, signature_len, key.parameter_set().signature_len())?;
        sign_mu(key, &Mu::from_bytes(input(mu, mu_len)?)?, mode, &out)
    })
}

/// Returns `MLDSA_OK` if the signature is valid for the message that mu stands for, and only then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_verify_mu(
    key: *const mldsa_verifying_key,
    mu: *const u8,
    mu_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = &handle(key)?.0;
        let signature = AnySignature::from_bytes(input(signature, signature_len)?)?;
        Ok(key.verify_mu(&Mu::from_bytes(input(mu, mu_len)?)?, &signature)?)
    })
}

/// The same under a public key's bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verify_mu(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    mu: *const u8,
    mu_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = import_public(parameter_set(set)?, input(public_key, public_key_len)?)?;
        let signature = AnySignature::from_bytes(input(signature, signature_len)?)?;
        Ok(key.verify_mu(&Mu::from_bytes(input(mu, mu_len)?)?, &signature)?)
    })
}
