//! Sets of JSON Web Keys (RFC 7517), which may hold keys of any kind.
//!
//! ```
//! use mldsa_simd::key_set::JwkSet;
//! use mldsa_simd::{MlDsa65, SigningKey};
//!
//! let public = SigningKey::<MlDsa65>::generate()?.verifying_key().clone();
//! let kid = public.jwk_thumbprint();
//! let json = format!(r#"{{"keys": [{{"kty": "RSA"}}, {}]}}"#, public.to_jwk_with_kid(&kid));
//!
//! assert_eq!(JwkSet::parse(&json)?.verifying_key(Some(&kid))?, public.into());
//! # Ok::<(), mldsa_simd::Error>(())
//! ```

use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, value::RawValue};

use super::SET_NAMES;
use super::jwk::{KEY_TYPE, parse_object};
use crate::Error;

/// What a key is wanted for.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Operation {
    /// Making signatures.
    Sign,
    /// Checking them.
    Verify,
}

/// The members that hold no secret. Each may have any type, so that a strange key does not spoil a set.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Description {
    kty: Value,
    alg: Value,
    kid: Value,
    r#use: Value,
    key_ops: Value,
    r#priv: Option<IgnoredAny>,
}

/// A JSON Web Key of any kind, whose key material has not been read. It borrows the text, and so
/// copies no secret.
#[derive(Clone)]
pub struct Jwk<'a> {
    json: &'a str,
    description: Description,
}

impl<'a> Jwk<'a> {
    /// Reads any JSON object that has a `kty`.
    ///
    /// # Errors
    /// [`Error::Malformed`] or [`Error::MissingJwkMember`].
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        let description: Description = parse_object("JSON Web Key", json)?;
        if description.kty.is_null() {
            return Err(Error::MissingJwkMember { name: "kty" });
        }
        Ok(Self { json, description })
    }

    /// The key's own text, for `from_jwk` or for another library.
    #[must_use]
    pub fn json(&self) -> &'a str {
        self.json
    }

    /// The key's `kid`, if that is a string.
    #[must_use]
    pub fn kid(&self) -> Option<&str> {
        self.description.kid.as_str()
    }

    /// Whether `kty` and `alg` are those of ML-DSA.
    #[must_use]
    pub fn is_ml_dsa(&self) -> bool {
        self.description.kty == KEY_TYPE && SET_NAMES.iter().any(|&name| self.description.alg == name)
    }

    /// Whether it has `priv`, where ML-DSA's keys hold their seed.
    #[must_use]
    pub fn has_seed(&self) -> bool {
        self.description.r#priv.is_some()
    }

    /// Checks that `use` is `sig` and that `key_ops` lists the operation, where the key has them.
    ///
    /// # Errors
    /// [`Error::ForbiddenByJwk`].
    pub fn check_allows(&self, operation: Operation) -> Result<(), Error> {
        let Description { r#use, key_ops, .. } = &self.description;
        if !r#use.is_null() && r#use != "sig" {
            return Err(Error::ForbiddenByJwk { member: "use" });
        }
        let lists = |name: &str| key_ops.as_array().is_some_and(|names| names.iter().any(|op| op == name));
        let is_listed = match operation {
            Operation::Sign => lists("sign"),
            // Web Crypto lists only "sign" for a private key, whose public half is for verifying.
            Operation::Verify => lists("verify") || self.has_seed() && lists("sign"),
        };
        if key_ops.is_null() || is_listed { Ok(()) } else { Err(Error::ForbiddenByJwk { member: "key_ops" }) }
    }
}

impl fmt::Debug for Jwk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Description { kty, alg, kid, .. } = &self.description;
        f.debug_struct("Jwk").field("kty", kty).field("alg", alg).field("kid", kid).finish_non_exhaustive()
    }
}

/// The keys of a JWK set. With the `any-set` feature, `verifying_key` and `signing_key` read one.
#[derive(Clone, Debug)]
pub struct JwkSet<'a>(Vec<Jwk<'a>>);

impl<'a> JwkSet<'a> {
    /// Reads a set, and leaves out any member that is not a key. A lone key is a set of one.
    ///
    /// # Errors
    /// [`Error::Malformed`], or [`Error::MissingJwkMember`] for an object with neither `keys` nor `kty`.
    pub fn parse(json: &'a str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Members<'a> {
            #[serde(borrow)]
            keys: Option<Vec<&'a RawValue>>,
        }

        match parse_object::<Members<'a>>("JWK set", json)?.keys {
            Some(keys) => Ok(keys.into_iter().filter_map(|key| Jwk::parse(key.get()).ok()).collect()),
            None => Ok(Self::from_iter([Jwk::parse(json)?])),
        }
    }

    /// Every key, of whatever kind, in the order of the text.
    #[must_use]
    pub fn keys(&self) -> &[Jwk<'a>] {
        &self.0
    }

    /// The keys with this `kid`, or with any for `None`, that are for ML-DSA and allow the operation.
    ///
    /// Either of the last two conditions is dropped if no key would be left, so that the caller can
    /// say what is wrong with those that came closest.
    #[must_use]
    pub fn best_matches(&self, kid: Option<&str>, operation: Operation) -> Vec<&Jwk<'a>> {
        let mut keys: Vec<_> = self.0.iter().filter(|key| kid.is_none() || key.kid() == kid).collect();
        if keys.iter().any(|key| key.is_ml_dsa()) {
            keys.retain(|key| key.is_ml_dsa());
            prefer(&mut keys, |key| key.check_allows(operation).is_ok());
        }
        keys
    }
}

/// Keeps the keys that are preferred, if there are any.
pub(crate) fn prefer(keys: &mut Vec<&Jwk<'_>>, is_preferred: impl Fn(&Jwk<'_>) -> bool) {
    if keys.iter().any(|key| is_preferred(key)) {
        keys.retain(|key| is_preferred(key));
    }
}

impl<'a> FromIterator<Jwk<'a>> for JwkSet<'a> {
    fn from_iter<I: IntoIterator<Item = Jwk<'a>>>(keys: I) -> Self {
        Self(keys.into_iter().collect())
    }
}
