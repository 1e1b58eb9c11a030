//! Signature files.

use anyhow::{Result, bail, ensure};
use mldsa_simd::{AnyParameterSet, AnySignature};

use super::detect::{Kind, detect};

/// Reads a signature, raw or as text, that is meant for a key of `set`.
pub fn parse(file: &[u8], set: AnyParameterSet) -> Result<AnySignature> {
    let len = set.signature_len();
    let expected = format!("an {set} signature has {len} bytes");
    let item = match detect(file) {
        Ok(mut items) => items.swap_remove(0),
        Err(error) => bail!("{error:#}; {expected}"),
    };
    ensure!(item.kind == Kind::Signature, "looks like a {}, not a signature; {expected}", item.kind.name());
    let signature = AnySignature::from_bytes(&item.bytes)?;
    let actual = signature.parameter_set();
    ensure!(actual == set, "is an {actual} signature, but the key is {set}");
    Ok(signature)
}
