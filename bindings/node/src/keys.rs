//! Keys that stay prepared. JavaScript holds them as opaque handles, and a running batch shares them.

use std::cell::RefCell;
use std::sync::Arc;

use mldsa_simd::{AnyParameterSet, AnyPreparedVerifyingKey, AnySignature, AnySigningKey, AnyVerifyingKey};
use napi::bindgen_prelude::{BufferSlice, External};
use napi::{Env, Error, Result};
use napi_derive::napi;

use crate::OrThrow;

pub type Signer = External<Slot<AnySigningKey>>;
pub type Verifier = External<Slot<AnyPreparedVerifyingKey>>;

/// A key, until it is destroyed.
pub struct Slot<T>(RefCell<Option<Arc<T>>>);

impl<T> Slot<T> {
    pub(crate) fn get(&self) -> Result<Arc<T>> {
        self.0.borrow().clone().ok_or_else(|| Error::from_reason("the key has been destroyed"))
    }
}

/// About what a key holds on the heap, so that the garbage collector feels its weight.
const KEY_WEIGHT: usize = 64 << 10;

fn handle<T>(key: T) -> External<Slot<T>> {
    External::new_with_size_hint(Slot(RefCell::new(Some(Arc::new(key)))), KEY_WEIGHT)
}

fn parse(env: &Env, set: &str) -> Result<AnyParameterSet> {
    set.parse().or_throw(env)
}

#[napi(catch_unwind)]
pub fn generate(env: &Env, set: String) -> Result<Signer> {
    AnySigningKey::generate(parse(env, &set)?).map(handle).or_throw(env)
}

#[napi(catch_unwind)]
pub fn from_seed(env: &Env, set: String, seed: &[u8]) -> Result<Signer> {
    let seed = seed.try_into().map_err(|_| Error::from_reason("the seed must be 32 bytes"))?;
    Ok(handle(AnySigningKey::from_seed(parse(env, &set)?, seed)))
}

#[napi(catch_unwind)]
pub fn from_master(env: &Env, set: String, master: &[u8], label: String) -> Result<Signer> {
    AnySigningKey::from_master(parse(env, &set)?, master, &label).map(handle).or_throw(env)
}

#[napi(catch_unwind)]
pub fn from_secret_key(env: &Env, secret_key: &[u8]) -> Result<Signer> {
    AnySigningKey::from_expanded_bytes(secret_key).map(handle).or_throw(env)
}

#[napi(catch_unwind)]
pub fn public_key<'env>(env: &'env Env, key: &Signer) -> Result<BufferSlice<'env>> {
    BufferSlice::copy_from(env, key.get()?.verifying_key().as_bytes())
}

#[napi(catch_unwind)]
pub fn secret_key<'env>(env: &'env Env, key: &Signer) -> Result<BufferSlice<'env>> {
    BufferSlice::copy_from(env, key.get()?.to_expanded_bytes())
}

#[napi(catch_unwind)]
pub fn seed<'env>(env: &'env Env, key: &Signer) -> Result<Option<BufferSlice<'env>>> {
    key.get()?.seed().map(|seed| BufferSlice::copy_from(env, seed)).transpose()
}

#[napi(catch_unwind)]
pub fn sign<'env>(
    env: &'env Env,
    key: &Signer,
    message: &[u8],
    context: &[u8],
    deterministic: bool,
) -> Result<BufferSlice<'env>> {
    let sign = if deterministic { AnySigningKey::sign_deterministic } else { AnySigningKey::sign };
    BufferSlice::copy_from(env, sign(&*key.get()?, message, context).or_throw(env)?.as_bytes())
}

#[napi(catch_unwind)]
pub fn prepare(env: &Env, public_key: &[u8]) -> Result<Verifier> {
    Ok(handle(AnyVerifyingKey::from_bytes(public_key).or_throw(env)?.prepare()))
}

#[napi(catch_unwind)]
pub fn verify(key: &Verifier, message: &[u8], context: &[u8], signature: &[u8]) -> Result<bool> {
    let key = key.get()?;
    Ok(AnySignature::from_bytes(signature)
        .is_ok_and(|signature| key.verify(message, context, &signature).is_ok()))
}

#[napi(catch_unwind)]
pub fn destroy_signer(key: &Signer) {
    key.0.take();
}

#[napi(catch_unwind)]
pub fn destroy_verifier(key: &Verifier) {
    key.0.take();
}
