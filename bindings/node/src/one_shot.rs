//! The calls that take and give keys as bytes, with signatures in hex. No key outlives its call.

use mldsa_simd::{AnyParameterSet, AnySigningKey, Zeroizing};
use napi::bindgen_prelude::BufferSlice;
use napi::{Env, JsString, Result};
use napi_derive::napi;

use crate::OrThrow;

#[napi(catch_unwind)]
pub fn derive_seed<'env>(
    env: &'env Env,
    master: &[u8],
    label: String,
    len: u16,
) -> Result<BufferSlice<'env>> {
    let mut seed = Zeroizing::new(vec![0; len.into()]);
    mldsa_simd::derive_seed(master, &label, &mut seed).or_throw(env)?;
    BufferSlice::copy_from(env, seed)
}

/// The public key, the expanded key and the seed.
#[napi(catch_unwind)]
pub fn keypair_from_master<'env>(
    env: &'env Env,
    set: String,
    master: &[u8],
    label: String,
) -> Result<Vec<BufferSlice<'env>>> {
    let key = AnySigningKey::from_master(set.parse().or_throw(env)?, master, &label).or_throw(env)?;
    let seed = key.seed().expect("a derived key has its seed");
    let (public_key, secret_key) = (key.verifying_key(), key.to_expanded_bytes());
    [public_key.as_bytes(), &secret_key, seed]
        .into_iter()
        .map(|part| BufferSlice::copy_from(env, part))
        .collect()
}

#[napi(catch_unwind)]
pub fn sign_hex<'env>(
    env: &'env Env,
    secret_key: &[u8],
    message: &[u8],
    context: &[u8],
) -> Result<JsString<'env>> {
    let key = AnySigningKey::from_expanded_bytes(secret_key).or_throw(env)?;
    let signature = key.sign(message, context).or_throw(env)?;
    env.create_string_latin1(const_hex::encode(signature.as_bytes()))
}

#[napi(catch_unwind)]
pub fn verify_hex(public_key: &[u8], message: &[u8], context: &[u8], signature: String) -> bool {
    const_hex::decode(signature).is_ok_and(|signature| verify_bytes(public_key, message, context, &signature))
}

#[napi(catch_unwind)]
pub fn verify_bytes(public_key: &[u8], message: &[u8], context: &[u8], signature: &[u8]) -> bool {
    // The other sets refuse the key by its length.
    AnyParameterSet::ALL.iter().any(|set| set.verify_bytes(public_key, message, context, signature).is_ok())
}
