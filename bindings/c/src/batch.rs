//! Batches. Every item gets the status that a single call would give it.

use mldsa_simd::{
    AnyParameterSet, AnyPreparedVerifyingKey, AnySigningKey, MlDsa44, MlDsa65, MlDsa87, ParameterSet,
    PreparedVerifyingKey, Signature, SigningKey, VerifyingKey,
};

use crate::keys::{mldsa_signing_key, mldsa_verifying_key};
use crate::pointers::{Output, check_array, handle, input};
use crate::sets::{is_deterministic, mldsa_mode, mldsa_set, parameter_set};
use crate::status::{Failure, MLDSA_OK, Outcome, boundary, mldsa_status, status_of};

/// Items given to the library at a time, so that working memory does not grow with the batch.
const CHUNK: usize = 128;

/// A message to sign, and where its signature goes.
#[repr(C)]
pub struct mldsa_sign_item {
    pub message: *const u8,
    pub message_len: usize,
    pub context: *const u8,
    pub context_len: usize,
    pub signature: *mut u8,
    pub signature_len: usize,
}

/// A signature to verify.
#[repr(C)]
pub struct mldsa_verify_item {
    /// Read by `mldsa_verify_batch` alone.
    pub public_key: *const u8,
    pub public_key_len: usize,
    pub message: *const u8,
    pub message_len: usize,
    pub context: *const u8,
    pub context_len: usize,
    pub signature: *const u8,
    pub signature_len: usize,
}

/// Signs `count` items, and writes `count` statuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_signing_key_sign_batch(
    key: *const mldsa_signing_key,
    items: *const mldsa_sign_item,
    count: usize,
    mode: mldsa_mode,
    statuses: *mut mldsa_status,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    unsafe {
        run(items, count, statuses, |items| {
            let (key, deterministic) = (handle(key)?, is_deterministic(mode)?);
            Ok(match &key.0 {
                AnySigningKey::MlDsa44(key) => sign(key, items, deterministic),
                AnySigningKey::MlDsa65(key) => sign(key, items, deterministic),
                AnySigningKey::MlDsa87(key) => sign(key, items, deterministic),
            })
        })
    }
}

/// Verifies `count` items under one key, and writes `count` statuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verifying_key_verify_batch(
    key: *const mldsa_verifying_key,
    items: *const mldsa_verify_item,
    count: usize,
    statuses: *mut mldsa_status,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    unsafe {
        run(items, count, statuses, |items| {
            Ok(match &handle(key)?.0 {
                AnyPreparedVerifyingKey::MlDsa44(key) => verify_under(key, items),
                AnyPreparedVerifyingKey::MlDsa65(key) => verify_under(key, items),
                AnyPreparedVerifyingKey::MlDsa87(key) => verify_under(key, items),
            })
        })
    }
}

/// Verifies `count` items, each under its own public key, and writes `count` statuses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mldsa_verify_batch(
    set: mldsa_set,
    items: *const mldsa_verify_item,
    count: usize,
    statuses: *mut mldsa_status,
) -> mldsa_status {
    // SAFETY: the header's rules for pointers.
    unsafe {
        run(items, count, statuses, |items| {
            Ok(match parameter_set(set)? {
                AnyParameterSet::MlDsa44 => verify_each::<MlDsa44>(items),
                AnyParameterSet::MlDsa65 => verify_each::<MlDsa65>(items),
                AnyParameterSet::MlDsa87 => verify_each::<MlDsa87>(items),
            })
        })
    }
}

/// Gives `work` the items a chunk at a time, records their statuses, and returns the first failure.
/// If the call itself fails, every item that is left gets that status, so none is stale.
///
/// # Safety
/// Unless null, `items` holds `count` items and `statuses` has room for as many.
unsafe fn run<I>(
    items: *const I,
    count: usize,
    statuses: *mut mldsa_status,
    work: impl Fn(&[I]) -> Outcome<Vec<Outcome>>,
) -> mldsa_status {
    if let Err(Failure(status)) = check_array(statuses, count) {
        return status;
    }
    let mut unwritten = 0..count;
    let mut first_failure = MLDSA_OK;
    let mut record = |place: usize, status: mldsa_status| {
        // SAFETY: every place comes from `unwritten`, so it is below `count`.
        unsafe { statuses.add(place).write(status) };
        if first_failure == MLDSA_OK {
            first_failure = status;
        }
    };
    let status = boundary(|| {
        // A bad key, set or mode is an error in an empty batch too.
        work(&[])?;
        // SAFETY: the caller's promise.
        for chunk in unsafe { input(items, count) }?.chunks(CHUNK) {
            for (outcome, place) in work(chunk)?.into_iter().zip(&mut unwritten) {
                record(place, status_of(outcome));
            }
        }
        Ok(())
    });
    unwritten.for_each(|place| record(place, status));
    if status == MLDSA_OK { first_failure } else { status }
}

/// Hands `batch` the items that could be read, and puts its outcomes among the failures of the rest.
fn on_readable<A>(items: &[Outcome<A>], batch: impl FnOnce(&[&A]) -> Vec<Outcome>) -> Vec<Outcome> {
    let readable: Vec<&A> = items.iter().flatten().collect();
    let mut outcomes = batch(&readable).into_iter();
    let outcome_of = |item: &Outcome<A>| match item {
        Ok(_) => outcomes.next().expect("a batch gives one result for each item"),
        Err(failure) => Err(*failure),
    };
    items.iter().map(outcome_of).collect()
}

/// # Safety
/// The items' pointers follow the header's rules.
unsafe fn sign<P: ParameterSet>(
    key: &SigningKey<P>,
    items: &[mldsa_sign_item],
    deterministic: bool,
) -> Vec<Outcome> {
    // SAFETY: the caller's promise.
    let read = |item: &mldsa_sign_item| unsafe {
        let out = Output::new(item.signature, item.signature_len, P::SIGNATURE_LEN)?;
        Ok((input(item.message, item.message_len)?, input(item.context, item.context_len)?, out))
    };
    let sign = if deterministic { SigningKey::sign_batch_deterministic } else { SigningKey::sign_batch };
    on_readable(&items.iter().map(read).collect::<Vec<_>>(), |items| {
        let messages: Vec<_> = items.iter().map(|&&(message, context, _)| (message, context)).collect();
        let signed = sign(key, &messages).into_iter().zip(items);
        signed
            .map(|(signature, (.., out))| Ok(signature.map(|signature| out.write(signature.as_bytes()))?))
            .collect()
    })
}

/// # Safety
/// The item's pointers follow the header's rules.
unsafe fn claim<P: ParameterSet>(item: &mldsa_verify_item) -> Outcome<(&[u8], &[u8], Signature<P>)> {
    // SAFETY: the caller's promise.
    unsafe {
        let signature = Signature::from_bytes(input(item.signature, item.signature_len)?)?;
        Ok((input(item.message, item.message_len)?, input(item.context, item.context_len)?, signature))
    }
}

fn outcomes(verdicts: Vec<Result<(), mldsa_simd::Error>>) -> Vec<Outcome> {
    verdicts.into_iter().map(|verdict| Ok(verdict?)).collect()
}

/// # Safety
/// The items' pointers follow the header's rules.
unsafe fn verify_under<P: ParameterSet>(
    key: &PreparedVerifyingKey<P>,
    items: &[mldsa_verify_item],
) -> Vec<Outcome> {
    // SAFETY: the caller's promise.
    let claims: Vec<_> = items.iter().map(|item| unsafe { claim(item) }).collect();
    on_readable(&claims, |claims| {
        let claims: Vec<_> =
            claims.iter().map(|(message, context, signature)| (*message, *context, signature)).collect();
        outcomes(key.verify_batch(&claims))
    })
}

/// # Safety
/// The items' pointers follow the header's rules.
unsafe fn verify_each<P: ParameterSet>(items: &[mldsa_verify_item]) -> Vec<Outcome> {
    let mut claims = Vec::with_capacity(items.len());
    for item in items {
        // SAFETY: the caller's promise.
        let (key, claim) = unsafe { (input(item.public_key, item.public_key_len), claim(item)) };
        claims.push(key.and_then(|key| Ok((VerifyingKey::<P>::from_bytes(key)?, claim?))));
    }
    on_readable(&claims, |claims| {
        let claims: Vec<_> = claims
            .iter()
            .map(|(key, (message, context, signature))| (key, *message, *context, signature))
            .collect();
        outcomes(VerifyingKey::verify_batch(&claims))
    })
}
