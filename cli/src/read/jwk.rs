//! JSON Web Keys and sets of them. The library chooses the key; this says why none would do.

use anyhow::{Result, anyhow, bail, ensure};
use mldsa_simd::key_set::{Jwk, JwkSet, Operation};
use mldsa_simd::{AnyParameterSet, Error};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{
    Bytes,
    detect::{Item, Kind},
    key::Hints,
    scheme,
};
use crate::printable::excerpt;

const KIDS_LISTED: usize = 5;

/// The members that a message may quote.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Members {
    keys: Option<Vec<IgnoredAny>>,
    kty: Value,
    alg: Value,
    crv: Value,
    r#use: Value,
    key_ops: Value,
}

impl Members {
    fn parse(json: &[u8]) -> Result<Self> {
        // Serde's own messages may quote a secret.
        serde_json::from_slice(json).map_err(|error| match error.is_eof() {
            true => anyhow!("is cut off: its JSON does not end"),
            false => anyhow!("is not a valid JWK (line {}, column {})", error.line(), error.column()),
        })
    }
}

fn shown(value: &Value) -> String {
    excerpt(&value.to_string()).into()
}

fn item(key: &Jwk, is_in_set: bool) -> Item {
    let kind = if key.has_seed() { Kind::PrivateJwk } else { Kind::PublicJwk };
    Item { kind, encoding: "JSON", bytes: Bytes::new(key.json().into()), is_in_set }
}

fn parse(json: &[u8]) -> Option<Jwk<'_>> {
    Jwk::parse(str::from_utf8(json).ok()?).ok()
}

/// The key, or the keys of a set.
pub fn items(json: &str) -> Result<Vec<Item>> {
    let Members { keys, kty, .. } = Members::parse(json.as_bytes())?;
    ensure!(keys.is_some() || !kty.is_null(), "is JSON, but not a JWK: it has no `kty`");
    let set = JwkSet::parse(json)?;
    ensure!(!set.keys().is_empty(), "is a JWK set without keys");
    Ok(set.keys().iter().map(|key| item(key, keys.is_some())).collect())
}

/// The ML-DSA keys that have the `kid` and allow the operation. Failing that, a key to name in the error.
/// A key in a file of its own is taken whatever it allows, since the user chose it.
pub fn choose(items: &[Item], hints: &Hints) -> Result<Vec<Item>> {
    let set: JwkSet = items.iter().filter_map(|item| parse(&item.bytes)).collect();
    let keys = set.best_matches(hints.kid, hints.operation.unwrap_or(Operation::Verify));
    let Some(first) = keys.first() else {
        bail!("has no key whose `kid` is {:?}{}", hints.kid.unwrap_or_default(), list_kids(items));
    };
    let (count, is_set) = (keys.len(), items[0].is_in_set);
    if !first.is_ml_dsa() {
        ensure!(count == 1, "is a set of {count} keys, none of them for ML-DSA");
    } else if let Some(operation) = hints.operation.filter(|_| is_set)
        && let Some(objection) = objection(first.json().as_bytes(), operation)
    {
        bail!(objection);
    }
    Ok(keys.into_iter().map(|key| item(key, is_set)).collect())
}

/// What a key says against being used for the operation.
pub fn objection(json: &[u8], operation: Operation) -> Option<String> {
    let error = parse(json)?.check_allows(operation).err()?;
    let Ok(Members { r#use, key_ops, .. }) = Members::parse(json) else { return Some(error.to_string()) };
    Some(match (error, operation) {
        (Error::ForbiddenByJwk { member: "use", .. }, _) => {
            format!("is not for signatures: its `use` is {}", shown(&r#use))
        }
        (_, Operation::Sign) => format!("may not sign: its `key_ops` is {}", shown(&key_ops)),
        (_, Operation::Verify) => format!("may not verify: its `key_ops` is {}", shown(&key_ops)),
    })
}

/// The end of a message, which lists the ML-DSA keys that `--kid` can name.
pub fn list_kids<'a>(items: impl IntoIterator<Item = &'a Item>) -> String {
    let keys = items.into_iter().filter_map(|item| parse(&item.bytes)).filter(Jwk::is_ml_dsa);
    let named = keys.filter_map(|key| Some(shown(&key.kid()?.into())));
    let mut kids: Vec<_> = named.take(KIDS_LISTED + 1).collect();
    if let Some(one_more) = kids.get_mut(KIDS_LISTED) {
        *one_more = "…".into();
    }
    if kids.is_empty() { String::new() } else { format!("; --kid can name {}", kids.join(", ")) }
}

/// Reads one key with the library's `parse`, and names the algorithm of any other.
pub fn open<K>(json: &[u8], parse: fn(&str) -> Result<K, Error>) -> Result<K> {
    let key = parse(str::from_utf8(json)?);
    let Err(Error::WrongAlgorithm) = key else { return Ok(key?) };
    let Members { kty, alg, crv, .. } = Members::parse(json)?;
    let is_composite =
        |name: &str| AnyParameterSet::ALL.iter().any(|set| name.starts_with(&format!("{set}-")));
    match crv.as_str().or(alg.as_str()) {
        Some(name) if is_composite(name) => Err(scheme::composite()),
        Some(name) if !name.starts_with("ML-DSA") => Err(scheme::not_ml_dsa(&excerpt(name))),
        _ => bail!(
            "has kty {} and alg {}, but a JWK for ML-DSA has \"AKP\" and a name like \"ML-DSA-65\"",
            shown(&kty),
            shown(&alg)
        ),
    }
}
