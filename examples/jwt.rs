//! A JSON Web Token signed with ML-DSA (RFC 9964), on the `jwt-compact` crate.
//!
//! ```sh
//! jwt="cargo run --example jwt --features any-set,jwk --"
//! $jwt issue keys.json > token    # with a new key, whose public half goes into the set
//! $jwt verify keys.json < token
//! ```

use std::borrow::Cow;
use std::{env, fs, io};

use anyhow::{Result, bail};
use chrono::Duration;
use jwt_compact::{Algorithm, AlgorithmExt, AlgorithmSignature, Claims, Header, TimeOptions, UntrustedToken};
use mldsa_simd::key_set::JwkSet;
use mldsa_simd::{AnyParameterSet, AnySignature, AnySigningKey, AnyVerifyingKey};
use serde_json::{Value, json};

fn main() -> Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [command, path] if command == "issue" => {
            let key = AnySigningKey::generate(AnyParameterSet::MlDsa65)?;
            fs::write(path, key_set(&key.verifying_key()))?;
            println!("{}", issue(&key, json!({ "sub": "alice" }), Duration::hours(1))?);
        }
        [command, path] if command == "verify" => {
            println!("{}", verify(&fs::read_to_string(path)?, io::read_to_string(io::stdin())?.trim())?);
        }
        _ => bail!("usage: jwt issue|verify KEY_SET_FILE"),
    }
    Ok(())
}

fn key_set(key: &AnyVerifyingKey) -> String {
    format!(r#"{{"keys":[{}]}}"#, key.to_jwk_with_kid(&key.jwk_thumbprint()))
}

fn issue(key: &AnySigningKey, claims: Value, lifetime: Duration) -> Result<String> {
    let header = Header::empty().with_key_id(key.verifying_key().jwk_thumbprint());
    let claims = Claims::new(claims).set_duration_and_issuance(&TimeOptions::default(), lifetime);
    Ok(MlDsa(key.parameter_set()).token(&header, &claims, key)?)
}

fn verify(key_set: &str, token: &str) -> Result<Value> {
    let token = UntrustedToken::new(token)?;
    let key = JwkSet::parse(key_set)?.verifying_key(token.header().key_id.as_deref())?;
    // The key decides the algorithm, and the token's header must agree.
    let (_, claims) = MlDsa(key.parameter_set()).validator::<Value>(&key).validate(&token)?.into_parts();
    claims.validate_expiration(&TimeOptions::default())?;
    Ok(claims.custom)
}

/// JOSE's name for the algorithm is that of the set, and its context is empty.
struct MlDsa(AnyParameterSet);

impl Algorithm for MlDsa {
    type SigningKey = AnySigningKey;
    type VerifyingKey = AnyVerifyingKey;
    type Signature = Signature;

    fn name(&self) -> Cow<'static, str> {
        self.0.name().into()
    }

    fn sign(&self, key: &AnySigningKey, message: &[u8]) -> Signature {
        Signature(key.sign(message, b"").expect("the system has randomness"))
    }

    fn verify_signature(&self, signature: &Signature, key: &AnyVerifyingKey, message: &[u8]) -> bool {
        key.verify(message, b"", &signature.0).is_ok()
    }
}

struct Signature(AnySignature);

impl AlgorithmSignature for Signature {
    fn try_from_slice(bytes: &[u8]) -> Result<Self> {
        Ok(Self(bytes.try_into()?))
    }

    fn as_bytes(&self) -> Cow<'_, [u8]> {
        self.0.as_bytes().into()
    }
}

#[test]
fn only_a_current_token_from_a_known_key_is_accepted() {
    for set in AnyParameterSet::ALL {
        let [key, stranger] = [1, 2].map(|byte| AnySigningKey::from_seed(set, &[byte; 32]));
        let (keys, claims) = (key_set(&key.verifying_key()), json!({ "sub": "alice" }));
        let token = |key, hours| issue(key, claims.clone(), Duration::hours(hours)).unwrap();
        let refusal = |token: &str| verify(&keys, token).unwrap_err().to_string();

        let (current, expired) = (token(&key, 1), token(&key, -1));
        assert_eq!(verify(&keys, &current).unwrap(), claims);
        assert_eq!(refusal(&expired), "token has expired");
        assert_eq!(refusal(&token(&stranger, 1)), "the JWK set has no such key");
        let spliced = [current.rsplit_once('.').unwrap().0, expired.rsplit_once('.').unwrap().1].join(".");
        assert_eq!(refusal(&spliced), "signature has failed verification");
    }
}
