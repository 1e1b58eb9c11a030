//! What JavaScript holds of a key. A running batch shares the key, and V8 is told of its memory for as
//! long as the handle has it, so that the garbage collector feels its weight.

use std::cell::RefCell;
use std::sync::Arc;

use mldsa_simd::{AnyPreparedVerifyingKey, AnySigningKey};
use napi::bindgen_prelude::ObjectFinalize;
use napi::{Env, Error, Result};
use napi_derive::napi;

/// A key, until it is destroyed.
pub(crate) struct Slot<T> {
    key: RefCell<Option<Arc<T>>>,
    weight: i64,
}

impl<T> Slot<T> {
    fn new(env: &Env, storage_len: usize, key: T) -> Result<Self> {
        let weight = (size_of::<T>() + storage_len) as i64;
        env.adjust_external_memory(weight)?;
        Ok(Self { key: RefCell::new(Some(Arc::new(key))), weight })
    }

    pub(crate) fn get(&self) -> Result<Arc<T>> {
        self.key.borrow().clone().ok_or_else(|| Error::from_reason("the key has been destroyed"))
    }

    pub(crate) fn destroy(&self, env: &Env) -> Result<()> {
        if self.key.take().is_some() {
            env.adjust_external_memory(-self.weight)?;
        }
        Ok(())
    }
}

#[napi(custom_finalize)]
pub struct Signer {
    pub(crate) slot: Slot<AnySigningKey>,
}

impl Signer {
    pub(crate) fn new(env: &Env, key: AnySigningKey) -> Result<Self> {
        Ok(Self { slot: Slot::new(env, key.parameter_set().signing_key_storage_len(), key)? })
    }
}

impl ObjectFinalize for Signer {
    fn finalize(self, env: Env) -> Result<()> {
        self.slot.destroy(&env)
    }
}

#[napi(custom_finalize)]
pub struct Verifier {
    pub(crate) slot: Slot<AnyPreparedVerifyingKey>,
}

impl Verifier {
    pub(crate) fn new(env: &Env, key: AnyPreparedVerifyingKey) -> Result<Self> {
        Ok(Self { slot: Slot::new(env, key.parameter_set().prepared_key_storage_len(), key)? })
    }
}

impl ObjectFinalize for Verifier {
    fn finalize(self, env: Env) -> Result<()> {
        self.slot.destroy(&env)
    }
}
