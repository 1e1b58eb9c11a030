//! The accumulated test of C2SP's CCTV: one digest over many keys and signatures.

use anyhow::Result;
use mldsa_simd::{AnyParameterSet, Backend, ParameterSet, SigningKey};
use serde::Deserialize;
use shake::{ExtendableOutput, Shake128, Update, XofReader};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Published {
    parameter_set: String,
    keys: u64,
    digest: String,
}

/// The published digest of this many keys, if there is one.
pub fn published(set: AnyParameterSet, keys: u64) -> Result<Option<String>> {
    let rows: Vec<Published> = serde_json::from_str(include_str!("../../kat/accumulated.json"))?;
    let row = rows.into_iter().find(|row| row.parameter_set == set.name() && row.keys == keys);
    Ok(row.map(|row| row.digest))
}

/// Our digest of this many keys, or `None` if one of the signatures does not verify.
pub fn compute(set: AnyParameterSet, keys: u64, backend: Backend) -> Option<String> {
    with_set!(set, accumulate(keys, backend))
}

fn accumulate<P: ParameterSet>(keys: u64, backend: Backend) -> Option<String> {
    let mut seeds = Shake128::default().finalize_xof();
    let mut outputs = Shake128::default();
    let mut block = [0; 32];
    for _ in 0..keys {
        seeds.read(&mut block);
        let key = SigningKey::<P>::from_seed_on(backend, &block);
        let signature = key.sign_deterministic(b"", b"").ok()?;
        key.verifying_key().verify(b"", b"", &signature).ok()?;
        outputs.update(key.verifying_key().as_bytes());
        outputs.update(signature.as_bytes());
    }
    outputs.finalize_xof().read(&mut block);
    Some(base16ct::lower::encode_string(&block))
}
