//! ML-DSA keys and certificates for [`rustls`], in TLS 1.3 and on any [`CryptoProvider`].
//!
//! ```
//! # #[allow(deprecated)]
//! # let provider = rustls::crypto::ring::default_provider();
//! mldsa_rustls::with_ml_dsa(provider).install_default().expect("no provider yet");
//! ```
//!
//! From then on, rustls's own builders take ML-DSA keys in PKCS#8, and its verifiers accept ML-DSA in
//! certificates and handshakes.

#![forbid(unsafe_code)]

mod scheme;
mod signing;
mod verifying;

pub use mldsa_simd::AnySigningKey;
#[cfg(feature = "cache")]
pub use mldsa_simd::KeyCache;
use rustls::crypto::CryptoProvider;
pub use signing::SigningKey;

use crate::signing::KeyLoader;
use crate::verifying::Algorithm;

/// Adds the three parameter sets to a provider, in place of any ML-DSA that it has. They come first
/// in its order of preference, and all else stays as it is.
///
/// rustls wants a provider's parts to be `'static`, so each call leaks about 1 KiB. Call it once.
#[must_use]
pub fn with_ml_dsa(provider: CryptoProvider) -> CryptoProvider {
    extend(provider, Algorithm::all())
}

/// [`with_ml_dsa`], which checks the signatures on certificates and revocation lists through `cache`.
///
/// The keys of authorities come back in every handshake, and stay prepared there. A peer's own key
/// never enters the cache.
///
/// ```
/// use std::sync::LazyLock;
///
/// use mldsa_rustls::{KeyCache, with_ml_dsa_cached};
///
/// static AUTHORITIES: LazyLock<KeyCache> = LazyLock::new(|| KeyCache::new(4 << 20));
/// # #[allow(deprecated)]
/// # let provider = rustls::crypto::ring::default_provider();
/// let provider = with_ml_dsa_cached(provider, &AUTHORITIES);
/// ```
#[cfg(feature = "cache")]
#[must_use]
pub fn with_ml_dsa_cached(provider: CryptoProvider, cache: &'static KeyCache) -> CryptoProvider {
    extend(provider, Algorithm::all().map(|algorithm| algorithm.through(cache)))
}

fn extend(provider: CryptoProvider, for_certificates: [Algorithm; 3]) -> CryptoProvider {
    let others = provider.signature_verification_algorithms;
    CryptoProvider {
        signature_verification_algorithms: verifying::put_before(others, for_certificates),
        key_provider: Box::leak(Box::new(KeyLoader { others: provider.key_provider })),
        ..provider
    }
}
