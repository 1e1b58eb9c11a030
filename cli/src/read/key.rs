//! From a key file to a checked key.

use anyhow::{Context, Result, anyhow, bail, ensure};
use mldsa_simd::{AnyParameterSet, AnySigningKey, AnyVerifyingKey, Error};
use pkcs8::{
    ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef,
    der::{Decode, Encode},
};
use serde::Deserialize;
use x509_cert::Certificate;

use super::{
    Bytes,
    detect::{Item, Kind, detect},
};
use crate::encryption;

/// What a file may not say about itself.
pub struct Hints<'a> {
    /// The set that the key must have. A bare seed needs one.
    pub set: Option<AnyParameterSet>,
    /// Called only if the key has a password.
    pub password: &'a dyn Fn() -> Result<Bytes>,
}

/// The key that a file holds.
pub struct KeyFile {
    pub kind: Kind,
    pub encoding: &'static str,
    pub public: AnyVerifyingKey,
    pub private: Option<AnySigningKey>,
}

impl KeyFile {
    /// Reads a key in any format.
    pub fn parse(file: &[u8], hints: &Hints) -> Result<Self> {
        Self::from_items(&detect(file)?, hints)
    }

    /// A file may hold one key several times, such as a private key and its certificate. Of a chain
    /// of certificates, the first is the subject's.
    pub fn from_items(items: &[Item], hints: &Hints) -> Result<Self> {
        let count = |kind| items.iter().filter(|item| item.kind == kind).count();
        ensure!(count(Kind::EncryptedPkcs8) <= 1, "holds more than one password-protected key");
        let is_certificate = |item: &&Item| item.kind == Kind::Certificate;
        let keys = items.iter().filter(|item| !is_certificate(item));
        let mut chosen: Option<Self> = None;
        for item in keys.chain(items.iter().find(is_certificate)) {
            let key = Self::open(item, hints)?;
            let other = chosen.as_ref().is_some_and(|chosen| chosen.public != key.public);
            ensure!(!other, "holds more than one key; put the right one in a file of its own");
            if chosen.is_none() || key.private.is_some() {
                chosen = Some(key);
            }
        }
        let key = chosen.context("holds no key")?;
        let actual = key.public.parameter_set();
        if let Some(set) = hints.set {
            ensure!(actual == set, "is an {actual} key, but --set asks for {set}");
        }
        Ok(key)
    }

    /// The private key, or an error that says what the file is instead.
    pub fn into_private(self) -> Result<AnySigningKey> {
        self.private.with_context(|| format!("is a {}, but a private key is needed", self.kind.name()))
    }

    fn open(&Item { kind, encoding, ref bytes }: &Item, hints: &Hints) -> Result<Self> {
        let public = |public| Self { kind, encoding, public, private: None };
        let private =
            |key: AnySigningKey| Self { kind, encoding, public: key.verifying_key(), private: Some(key) };
        Ok(match kind {
            Kind::Pkcs8 => private(from_pkcs8(bytes)?),
            Kind::EncryptedPkcs8 => private(from_pkcs8(&encryption::decrypt(bytes, hints.password)?)?),
            Kind::Spki => public(from_spki(bytes)?),
            Kind::Certificate => {
                let certificate = Certificate::from_der(bytes)?;
                public(from_spki(&certificate.tbs_certificate().subject_public_key_info().to_der()?)?)
            }
            Kind::PrivateJwk => private(from_jwk(bytes, AnySigningKey::from_jwk)?),
            Kind::PublicJwk => public(from_jwk(bytes, AnyVerifyingKey::from_jwk)?),
            Kind::Seed => {
                let set = hints.set.context(
                    "is a bare 32-byte seed, which fits every parameter set: pass --set 44, 65 or 87",
                )?;
                private(AnySigningKey::from_seed(set, bytes[..].try_into()?))
            }
            Kind::ExpandedKey => private(AnySigningKey::from_expanded_bytes(bytes)?),
            Kind::PublicKey => public(AnyVerifyingKey::from_bytes(bytes)?),
            Kind::Signature => bail!("is a signature, not a key"),
        })
    }
}

fn from_pkcs8(der: &[u8]) -> Result<AnySigningKey> {
    match AnySigningKey::from_der(der) {
        Err(Error::WrongAlgorithm) => {
            Err(not_ml_dsa(&algorithm_name(PrivateKeyInfoRef::from_der(der)?.algorithm.oid)))
        }
        key => Ok(key?),
    }
}

fn from_spki(der: &[u8]) -> Result<AnyVerifyingKey> {
    match AnyVerifyingKey::from_der(der) {
        Err(Error::WrongAlgorithm) => {
            Err(not_ml_dsa(&algorithm_name(SubjectPublicKeyInfoRef::from_der(der)?.algorithm.oid)))
        }
        key => Ok(key?),
    }
}

fn from_jwk<K>(json: &[u8], parse: fn(&str) -> Result<K, Error>) -> Result<K> {
    #[derive(Deserialize)]
    struct Algorithm {
        kty: String,
        crv: Option<String>,
        alg: Option<String>,
    }
    match (parse(str::from_utf8(json)?), serde_json::from_slice(json)) {
        (Err(Error::WrongAlgorithm), Ok(Algorithm { kty, crv, alg })) => match crv.or(alg) {
            Some(name) if !name.starts_with("ML-DSA") => Err(not_ml_dsa(&name)),
            name => bail!(
                "has kty {kty:?} and alg {:?}, but a JWK for ML-DSA has \"AKP\" and a name like \"ML-DSA-65\"",
                name.unwrap_or_default()
            ),
        },
        (key, _) => Ok(key?),
    }
}

fn not_ml_dsa(algorithm: &str) -> anyhow::Error {
    anyhow!("holds a key for {algorithm}, not for ML-DSA")
}

/// Names the algorithms whose keys are most likely to be mistaken for ours.
fn algorithm_name(oid: ObjectIdentifier) -> String {
    let name = match oid.arcs().collect::<Vec<_>>()[..] {
        [1, 2, 840, 113549, 1, 1, _] => "RSA",
        [1, 2, 840, 10045, 2, 1] => "an elliptic curve (EC)",
        [1, 3, 101, 110] => "X25519",
        [1, 3, 101, 111] => "X448",
        [1, 3, 101, 112] => "Ed25519",
        [1, 3, 101, 113] => "Ed448",
        [1, 3, 6, 1, 4, 1, 2, 267, ..] => "Dilithium as it was before FIPS 204",
        [2, 16, 840, 1, 101, 3, 4, 3, 20..=31] => "SLH-DSA",
        [2, 16, 840, 1, 101, 3, 4, 3, 32..=34] => "HashML-DSA only",
        [2, 16, 840, 1, 101, 3, 4, 4, 1..=3] => "ML-KEM",
        _ => return format!("algorithm {oid}"),
    };
    name.into()
}
