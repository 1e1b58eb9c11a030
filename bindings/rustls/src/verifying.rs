//! Verification algorithms, and their place among a provider's own.

use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};

use crate::scheme::{SCHEMES, Scheme};

#[derive(Debug)]
pub(crate) struct Algorithm {
    scheme: Scheme,
    #[cfg(feature = "cache")]
    cache: Option<&'static mldsa_simd::KeyCache>,
}

impl Algorithm {
    pub(crate) fn all() -> [Self; 3] {
        SCHEMES.map(|scheme| Self {
            scheme,
            #[cfg(feature = "cache")]
            cache: None,
        })
    }

    #[cfg(feature = "cache")]
    pub(crate) fn through(self, cache: &'static mldsa_simd::KeyCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    fn leak(self) -> &'static dyn SignatureVerificationAlgorithm {
        Box::leak(Box::new(self))
    }
}

impl SignatureVerificationAlgorithm for Algorithm {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        #[cfg(feature = "cache")]
        if let Some(cache) = self.cache {
            let claim = mldsa_simd::batch::Claim::new((self.scheme.set, key), message, b"", signature);
            return cache.verify(&claim).map_err(|_| InvalidSignature);
        }
        self.scheme.set.verify_bytes(key, message, b"", signature).map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.scheme.in_x509
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.scheme.in_x509
    }
}

/// rustls takes `all` for certificates and `mapping` for the handshake's own signature.
pub(crate) fn put_before(
    others: WebPkiSupportedAlgorithms,
    for_certificates: [Algorithm; 3],
) -> WebPkiSupportedAlgorithms {
    let mut all = Vec::from(for_certificates.map(Algorithm::leak));
    all.extend(
        others.all.iter().filter(|other| SCHEMES.iter().all(|ours| ours.in_x509 != other.signature_alg_id())),
    );

    let mut mapping =
        Vec::from(Algorithm::all().map(|ours| (ours.scheme.in_tls, &*vec![ours.leak()].leak())));
    mapping
        .extend(others.mapping.iter().filter(|(other, _)| SCHEMES.iter().all(|ours| ours.in_tls != *other)));

    WebPkiSupportedAlgorithms { all: all.leak(), mapping: mapping.leak() }
}
