//! Calls that take keys as bytes and keep nothing.

use mldsa_simd::{AnyParameterSet, AnySigningKey};

use crate::keys::{exactly, expand_seed, import_secret, sign};
use crate::pointers::{Output, input};
use crate::sets::{MLDSA_VERDICT_LEN, mldsa_mode, mldsa_set, parameter_set};
use crate::status::{Failure, MLDSA_ERR_LENGTH, Outcome, boundary, mldsa_status};

/// Writes both halves of a key pair, or neither.
///
/// # Safety
/// As [`Output::new`], for each buffer.
unsafe fn export(key: &AnySigningKey, public: (*mut u8, usize), secret: (*mut u8, usize)) -> Outcome {
    let set = key.parameter_set();
    // SAFETY: the caller's promise.
    let (public, secret) = unsafe {
        (
            Output::new(public.0, public.1, set.public_key_len())?,
            Output::new(secret.0, secret.1, set.expanded_key_len())?,
        )
    };
    public.write(key.verifying_key().as_bytes());
    secret.write(&key.to_expanded_bytes());
    Ok(())
}

/// Makes a key pair from the operating system's randomness.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_keygen(
    set: mldsa_set,
    public_key: *mut u8,
    public_key_len: usize,
    secret_key: *mut u8,
    secret_key_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = AnySigningKey::generate(parameter_set(set)?)?;
        export(&key, (public_key, public_key_len), (secret_key, secret_key_len))
    })
}

/// Makes the key pair that a secret, uniformly random seed of `MLDSA_SEED_LEN` bytes stands for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_keygen_from_seed(
    set: mldsa_set,
    seed: *const u8,
    seed_len: usize,
    public_key: *mut u8,
    public_key_len: usize,
    secret_key: *mut u8,
    secret_key_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let key = expand_seed(parameter_set(set)?, input(seed, seed_len)?)?;
        export(&key, (public_key, public_key_len), (secret_key, secret_key_len))
    })
}

/// Checks a secret key and signs a message under a context of up to 255 bytes, which may be empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_sign(
    set: mldsa_set,
    secret_key: *const u8,
    secret_key_len: usize,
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
        let set = parameter_set(set)?;
        let out = Output::new(signature, signature_len, set.signature_len())?;
        let key = import_secret(set, input(secret_key, secret_key_len)?)?;
        sign(&key, input(message, message_len)?, input(context, context_len)?, mode, &out)
    })
}

/// Returns `MLDSA_OK` if the signature is valid, and only then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verify(
    set: mldsa_set,
    public_key: *const u8,
    public_key_len: usize,
    message: *const u8,
    message_len: usize,
    context: *const u8,
    context_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let set = parameter_set(set)?;
        let key = exactly(input(public_key, public_key_len)?, set.public_key_len())?;
        let signature = input(signature, signature_len)?;
        // As in the other verifications, a length of no set is reported before a null message.
        if AnyParameterSet::ALL.iter().all(|set| set.signature_len() != signature_len) {
            return Err(Failure(MLDSA_ERR_LENGTH));
        }
        Ok(set.verify_bytes(key, input(message, message_len)?, input(context, context_len)?, signature)?)
    })
}

/// The EVM precompile. `call_data` is a public key, a signature and a message, end to end, and the
/// context is empty. Writes `MLDSA_VERDICT_LEN` bytes, a big-endian 1 if the signature is valid and
/// 0 for anything else, short input included. The status says only that a verdict was written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_precompile(
    set: mldsa_set,
    call_data: *const u8,
    call_data_len: usize,
    verdict: *mut u8,
    verdict_len: usize,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    boundary(|| unsafe {
        let set = parameter_set(set)?;
        Output::new(verdict, verdict_len, MLDSA_VERDICT_LEN)?
            .write(&set.precompile(input(call_data, call_data_len)?));
        Ok(())
    })
}
