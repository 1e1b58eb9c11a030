//! What TLS and X.509 call each parameter set.

use mldsa_simd::AnyParameterSet;
use rustls::SignatureScheme;
use rustls::pki_types::{AlgorithmIdentifier, alg_id};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scheme {
    pub(crate) set: AnyParameterSet,
    pub(crate) in_tls: SignatureScheme,
    /// Of both the key and its signatures.
    pub(crate) in_x509: AlgorithmIdentifier,
}

pub(crate) const SCHEMES: [Scheme; 3] = [
    Scheme { set: AnyParameterSet::MlDsa44, in_tls: SignatureScheme::ML_DSA_44, in_x509: alg_id::ML_DSA_44 },
    Scheme { set: AnyParameterSet::MlDsa65, in_tls: SignatureScheme::ML_DSA_65, in_x509: alg_id::ML_DSA_65 },
    Scheme { set: AnyParameterSet::MlDsa87, in_tls: SignatureScheme::ML_DSA_87, in_x509: alg_id::ML_DSA_87 },
];
