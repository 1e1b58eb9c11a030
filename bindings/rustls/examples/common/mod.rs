//! The provider and the PEM files of the server and the client.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustls::RootCertStore;
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// How long a silent peer is waited for.
pub const TIMEOUT: Duration = Duration::from_secs(10);

/// Any provider will do. ring's builds in seconds, but for a post-quantum key exchange take aws-lc-rs's.
#[allow(deprecated, reason = "rustls deprecates it for that lack")]
pub fn provider() -> CryptoProvider {
    ring::default_provider()
}

pub fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot read certificates from {}", path.display()))?;
    ensure!(!chain.is_empty(), "{} has no certificate in PEM", path.display());
    Ok(chain)
}

pub fn roots(path: &Path) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    for certificate in certificates(path)? {
        roots.add(certificate).with_context(|| format!("cannot trust {}", path.display()))?;
    }
    Ok(roots)
}

pub fn private_key(path: &Path) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_file(path)
        .with_context(|| format!("cannot read an unencrypted private key in PEM from {}", path.display()))
}
