//! The native half of the Node package. It is private to `lib/`, which checks types and options.
//!
//! A `&[u8]` argument points into JavaScript's memory. It is read only during the call, on the
//! calling thread, while no JavaScript runs; `lib/arguments.cjs` copies shared memory first.

#![allow(missing_docs, reason = "napi exports must be `pub`, and index.d.ts documents the package")]

pub mod batch;
pub mod handles;
pub mod key_files;
pub mod keys;
pub mod one_shot;

use mldsa_simd::{AnyParameterSet, Backend};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;

#[napi(object)]
pub struct ParameterSet {
    pub name: String,
    pub public_key_length: u32,
    pub secret_key_length: u32,
    pub signature_length: u32,
}

#[napi(catch_unwind)]
pub fn parameter_sets() -> Vec<ParameterSet> {
    let describe = |set: AnyParameterSet| ParameterSet {
        name: set.name().into(),
        public_key_length: set.public_key_len() as u32,
        secret_key_length: set.expanded_key_len() as u32,
        signature_length: set.signature_len() as u32,
    };
    AnyParameterSet::ALL.map(describe).into()
}

#[napi(catch_unwind)]
pub fn backend_name() -> &'static str {
    Backend::active().name()
}

fn range_error(env: &Env, message: &str) -> Error {
    env.throw_range_error(message, None).err().unwrap_or_else(|| Error::from_status(Status::PendingException))
}

trait OrThrow<T> {
    /// Turns a bad value into a `RangeError`, and a failure of the machine into a plain `Error`.
    fn or_throw(self, env: &Env) -> Result<T>;
}

impl<T> OrThrow<T> for std::result::Result<T, mldsa_simd::Error> {
    fn or_throw(self, env: &Env) -> Result<T> {
        use mldsa_simd::Error::{AttemptsExhausted, Randomness};
        self.map_err(|error| match error {
            Randomness | AttemptsExhausted => Error::from_reason(error.to_string()),
            _ => range_error(env, &error.to_string()),
        })
    }
}
