//! Opaque keys that stay prepared.

use mldsa_simd::{
    AnyParameterSet, AnyPreparedVerifyingKey, AnySignature, AnySigningKey, AnyVerifyingKey, Mu,
};

use crate::pointers::{Output, create, destroy, handle, input};
use crate::sets::{MLDSA_SEED_LEN, is_deterministic, mldsa_mode, mldsa_set, number_of, parameter_set};
use crate::status::{Failure, MLDSA_ERR_LENGTH, MLDSA_ERR_NO_SEED, Outcome, boundary, mldsa_status};

/// A private key with its matrix and tables ready.
pub struct mldsa_signing_key(pub(crate) AnySigningKey);

/// A public key with its matrix ready, which verifies several times as fast as `mldsa_verify`.
pub struct mldsa_verifying_key(pub(crate) AnyPreparedVerifyingKey);

/// The library tells a key's set from its length, and C's callers name the set: they must agree.
pub(crate) fn exactly(bytes: &[u8], len: usize) -> Outcome<&[u8]> {
    if bytes.len() == len { Ok(bytes) } else { Err(Failure(MLDSA_ERR_LENGTH)) }
}

pub(crate) fn expand_seed(set: AnyParameterSet, seed: &[u8]) -> Outcome<AnySigningKey> {
    Ok(AnySigningKey::from_seed(set, seed.try_into().map_err(|_| Failure(MLDSA_ERR_LENGTH))?))
}

pub(crate) fn import_secret(set: AnyParameterSet, bytes: &[u8]) -> Outcome<AnySigningKey> {
    Ok(AnySigningKey::from_expanded_bytes(exactly(bytes, set.expanded_key_len())?)?)
}

pub(crate) fn import_public(set: AnyParameterSet, bytes: &[u8]) -> Outcome<AnyVerifyingKey> {
    Ok(AnyVerifyingKey::from_bytes(exactly(bytes, set.public_key_len())?)?)
}

pub(crate) fn sign(
    key: &AnySigningKey,
    message: &[u8],
    context: &[u8],
    mode: mldsa_mode,
    out: &Output,
) -> Outcome {
    let sign = if is_deterministic(mode)? { AnySigningKey::sign_deterministic } else { AnySigningKey::sign };
    out.write(sign(key, message, context)?.as_bytes());
    Ok(())
}

pub(crate) fn sign_mu(key: &AnySigningKey, mu: &Mu, mode: mldsa_mode, out: &Output) -> Outcome {
    let sign =
        if is_deterministic(mode)? { AnySigningKey::sign_mu_deterministic } else { AnySigningKey::sign_mu };
    out.write(sign(key, mu)?.as_bytes());
    Ok(())
}

/// Makes a key from the operating system's randomness.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_generate(
    set: mldsa_set,
    key: *mut *mut mldsa_signing_key,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(key, || Ok(mldsa_signing_key(AnySigningKey::generate(parameter_set(set)?)?)))
    })
}

/// Makes the key that a secret, uniformly random seed of `MLDSA_SEED_LEN` bytes stands for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_from_seed(
    set: mldsa_set,
    seed: *const u8,
    seed_len: usize,
    key: *mut *mut mldsa_signing_key,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(key, || expand_seed(parameter_set(set)?, input(seed, seed_len)?).map(mldsa_signing_key))
    })
}

/// Imports and checks a secret key in FIPS 204's expanded encoding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_from_secret_key(
    set: mldsa_set,
    secret_key: *const u8,
    secret_key_len: usize,
    key: *mut *mut mldsa_signing_key,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(key, || {
            import_secret(parameter_set(set)?, input(secret_key, secret_key_len)?).map(mldsa_signing_key)
        })
    })
}

/// The key's parameter set, or 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_parameter_set(key: *const mldsa_signing_key) -> mldsa_set {
    // SAFETY: the header's rules for pointers.
    unsafe { handle(key) }.map_or(0, |key| number_of(key.0.parameter_set()))
}

/// Writes the key's seed, which is the form to store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_seed(
    key: *const mldsa_signing_key,
    seed: *mut u8,
    seed_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = &handle(key)?.0;
        Output::new(seed, seed_len, MLDSA_SEED_LEN)?.write(key.seed().ok_or(Failure(MLDSA_ERR_NO_SEED))?);
        Ok(())
    })
}

/// Writes the secret key in FIPS 204's expanded encoding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_secret_key(
    key: *const mldsa_signing_key,
    secret_key: *mut u8,
    secret_key_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let bytes = handle(key)?.0.to_expanded_bytes();
        Output::new(secret_key, secret_key_len, bytes.len()).map(|out| out.write(&bytes))
    })
}

/// Writes the public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_public_key(
    key: *const mldsa_signing_key,
    public_key: *mut u8,
    public_key_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let public = handle(key)?.0.verifying_key();
        Output::new(public_key, public_key_len, public.as_bytes().len())
            .map(|out| out.write(public.as_bytes()))
    })
}

/// Signs a message under a context of up to 255 bytes, which may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_sign(
    key: *const mldsa_signing_key,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    mode: mldsa_mode,
    signature: *mut u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = &handle(key)?.0;
        let out = Output::new(signature, signature_len, key.parameter_set().signature_len())?;
        sign(key, input(message, message_len)?, input(context, context_len)?, mode, &out)
    })
}

/// Wipes and frees a key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_free(key: *mut mldsa_signing_key) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(key) }
}

/// Prepares a public key, at the cost of about one `mldsa_verify`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_from_public_key(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    key: *mut *mut mldsa_verifying_key,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        create(key, || {
            let public = import_public(parameter_set(set)?, input(public_key, public_key_len)?)?;
            Ok(mldsa_verifying_key(public.prepare()))
        })
    })
}

/// The key's parameter set, or 0 for null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_parameter_set(key: *const mldsa_verifying_key) -> mldsa_set {
    // SAFETY: the header's rules for pointers.
    unsafe { handle(key) }.map_or(0, |key| number_of(key.0.parameter_set()))
}

/// Writes the public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_public_key(
    key: *const mldsa_verifying_key,
    public_key: *mut u8,
    public_key_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let public = handle(key)?.0.verifying_key();
        Output::new(public_key, public_key_len, public.as_bytes().len())
            .map(|out| out.write(public.as_bytes()))
    })
}

/// Returns `MLDSA_OK` if the signature is valid, and only then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_verify(
    key: *const mldsa_verifying_key,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = &handle(key)?.0;
        let signature = AnySignature::from_bytes(input(signature, signature_len)?)?;
        Ok(key.verify(input(message, message_len)?, input(context, context_len)?, &signature)?)
    })
}

/// Frees a key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_free(key: *mut mldsa_verifying_key) {
    // SAFETY: the header's rules for pointers.
    unsafe { destroy(key) }
}
