//! ML-DSA (FIPS 204) signatures, with hand-written AVX2 and AVX-512 chosen at run time and a
//! portable fallback.
//!
//! ```
//! use mldsa_simd::{MlDsa87, Signature, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::<MlDsa87>::generate()?;
//! let signature = key.sign(b"message", b"context")?;
//!
//! let public = VerifyingKey::<MlDsa87>::from_bytes(key.verifying_key().as_bytes())?;
//! let signature = Signature::<MlDsa87>::from_bytes(signature.as_bytes())?;
//! public.verify(b"message", b"context", &signature)?;
//! # Ok::<(), mldsa_simd::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Generate, import and sign | [`SigningKey`] |
//! | Verify once, without the heap | [`VerifyingKey`] |
//! | Verify often under one key | [`PreparedVerifyingKey`] |
//! | Stream a message, pre-hash it, or hash it elsewhere | [`Mu`], [`MuHasher`] |
//! | See or choose the kernels | [`Backend`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `MLDSA_BACKEND` and `io::Write`; implies `alloc` |
//! | `getrandom` (default) | `generate` and hedged `sign` with the system's randomness; implies `alloc` |
//! | `asm` (default) | Keccak in assembly |
//! | `alloc` | Signing keys, prepared keys and batches. Verification needs no feature |
//! | `prehash` | The twelve hash functions of HashML-DSA |
//! | `rayon` | Batches across cores |
//! | `pkcs8`, `jwk`, `serde` | Key and signature formats |
//! | `signature` | The `signature` crate's traits |
//! | `hkdf` | Keys from a master secret |
//! | `any-set` | Keys whose parameter set is known only at run time |
//!
//! The traits are those of `rand_core` 0.10 (re-exported), `pkcs8` 0.11 and `signature` 3.

#![no_std]
// Without `alloc` nothing signs, so the signing kernels have no caller.
#![cfg_attr(not(feature = "alloc"), allow(dead_code, unused_imports))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[cfg(feature = "any-set")]
mod any_set;
mod backend;
#[cfg(feature = "alloc")]
mod batch;
mod encoding;
mod error;
mod fips204;
#[cfg(feature = "hkdf")]
mod master;
mod message;
mod params;
mod prehash;
#[cfg(feature = "alloc")]
mod prepared_key;
mod secret;
#[cfg(feature = "alloc")]
mod self_test;
mod shake;
mod signature;
#[cfg(feature = "signature")]
mod signature_traits;
#[cfg(feature = "alloc")]
mod signing_key;
#[cfg(test)]
mod testing;
mod verifying_key;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub mod hazmat;
#[cfg(feature = "_internals")]
#[doc(hidden)]
pub mod internals;
pub mod precompile;

#[cfg(feature = "any-set")]
pub use any_set::*;
pub use backend::Backend;
#[cfg(feature = "pkcs8")]
pub use encoding::private_key::PrivateKeyForm;
pub use error::Error;
pub use message::{Key, Mu, MuHasher};
pub use params::{MlDsa44, MlDsa65, MlDsa87, ParameterSet};
pub use prehash::PreHash;
#[cfg(feature = "alloc")]
pub use prepared_key::PreparedVerifyingKey;
pub use rand_core;
#[cfg(feature = "alloc")]
pub use self_test::{self_test, self_test_on};
pub use signature::Signature;
#[cfg(feature = "alloc")]
pub use signing_key::SigningKey;
pub use verifying_key::VerifyingKey;
pub use zeroize::Zeroizing;
