//! Private keys, and their loading from PKCS#8.

use std::sync::Arc;

use mldsa_simd::{AnySigningKey, Zeroizing};
use rustls::crypto::KeyProvider;
use rustls::pki_types::{PrivateKeyDer, SubjectPublicKeyInfoDer};
use rustls::sign::{self, Signer};
use rustls::{Error, SignatureAlgorithm, SignatureScheme};

use crate::scheme::SCHEMES;

/// An [`AnySigningKey`] as rustls's [`sign::SigningKey`], for a key that does not come as PKCS#8.
///
/// It stays ready to sign, and its clones share it. Signatures are hedged.
#[derive(Clone, Debug)]
pub struct SigningKey {
    key: Arc<AnySigningKey>,
    scheme: SignatureScheme,
}

impl From<AnySigningKey> for SigningKey {
    fn from(key: AnySigningKey) -> Self {
        let scheme = SCHEMES.iter().find(|scheme| scheme.set == key.parameter_set());
        Self { scheme: scheme.expect("every set has a scheme").in_tls, key: Arc::new(key) }
    }
}

impl sign::SigningKey for SigningKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme).then(|| Box::new(self.clone()) as _)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(self.key.verifying_key().to_der().into())
    }

    /// These numbers are TLS 1.2's, which has none for ML-DSA. No cipher suite of it fits this one.
    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Unknown(0)
    }
}

impl Signer for SigningKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.key.sign(message, b"").map(Vec::from).map_err(|error| match error {
            mldsa_simd::Error::Randomness => Error::FailedToGetRandomBytes,
            error => Error::General(error.to_string()),
        })
    }

    fn scheme(&self) -> SignatureScheme {
        self.scheme
    }
}

/// Loads ML-DSA keys, and passes the rest on.
#[derive(Debug)]
pub(crate) struct KeyLoader {
    pub(crate) others: &'static dyn KeyProvider,
}

impl KeyProvider for KeyLoader {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn sign::SigningKey>, Error> {
        use mldsa_simd::Error::{Malformed, WrongAlgorithm};

        let der = Zeroizing::new(der);
        let pass_on = || self.others.load_private_key(der.clone_key());
        let PrivateKeyDer::Pkcs8(pkcs8) = &*der else { return pass_on() };
        let refusal = |error| Error::General(format!("failed to load the private key: {error}"));
        match AnySigningKey::from_der(pkcs8.secret_pkcs8_der()) {
            Ok(key) => Ok(Arc::new(SigningKey::from(key))),
            Err(WrongAlgorithm) => pass_on(),
            // Providers read some PKCS#8 that breaks the rules, such as ring's early Ed25519 keys.
            Err(error @ Malformed { .. }) => pass_on().map_err(|_| refusal(error)),
            Err(error) => Err(refusal(error)),
        }
    }
}
