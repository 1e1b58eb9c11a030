//! Telling an earlier result, which can be made again, from a file that would be lost.

use std::path::Path;

use anyhow::{Result, bail};
use mldsa_simd::{AnyParameterSet, AnySignature};

use crate::{
    acvp::{Sets, Summary},
    format::KeyFormat,
    read::{
        detect::{self, Item, Kind, detect},
        key::{Hints, KeyFile},
        source, text,
    },
    vectors::{self, Document},
};

/// What an output is.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    PrivateKey,
    /// The public half of a new key. The one that it would replace belongs to another key.
    NewPublicKey,
    PublicKey,
    Signature,
    AcvpResponse,
    /// The progress of a long run.
    SavedState,
}

impl Content {
    /// Fails unless this may replace the file without `--force`.
    pub(super) fn check_replaces(self, path: &Path) -> Result<()> {
        let (name, limit, is_result): (_, _, fn(&[u8]) -> bool) = match self {
            Self::PrivateKey | Self::NewPublicKey | Self::SavedState => {
                bail!("already exists; pass --force to replace it")
            }
            Self::PublicKey => ("just an ML-DSA public key", detect::MAX_LEN, is_public_key),
            Self::Signature => ("an ML-DSA signature", detect::MAX_LEN, is_signature),
            Self::AcvpResponse => ("an ACVP response", vectors::MAX_LEN, is_response),
        };
        if source::load(path, limit, |file| Ok(file.is_empty() || is_result(file))).unwrap_or(false) {
            return Ok(());
        }
        let items = source::load(path, detect::MAX_LEN, detect).unwrap_or_default();
        if items.iter().any(|item| item.kind.is_private()) {
            bail!("holds a private key, which would be lost; pass --force to replace it");
        }
        bail!("already exists and is not {name}; pass --force to replace it")
    }
}

fn is_signature(file: &[u8]) -> bool {
    match detect(file).as_deref() {
        Ok([Item { kind: Kind::Signature, bytes, .. }]) => {
            AnySignature::from_bytes(bytes).is_ok_and(|signature| ends_in_hints(&signature))
        }
        _ => false,
    }
}

/// Any file may be as long as a signature, but few end as FIPS 204's Algorithm 20 does: in ω
/// positions, padded with zeros, and k running counts.
fn ends_in_hints(signature: &AnySignature) -> bool {
    let (omega, k) = match signature.parameter_set() {
        AnyParameterSet::MlDsa44 => (80, 4),
        AnyParameterSet::MlDsa65 => (55, 6),
        AnyParameterSet::MlDsa87 => (75, 8),
    };
    let bytes = signature.as_bytes();
    let (positions, counts) = bytes[bytes.len() - omega - k..].split_at(omega);
    let total = usize::from(counts[k - 1]);
    counts.is_sorted() && (1..=omega).contains(&total) && positions[total..].iter().all(|&byte| byte == 0)
}

fn is_public_key(file: &[u8]) -> bool {
    let Ok(key) = KeyFile::parse(file, &Hints::default()) else { return false };
    // These two can hold more than the key, such as another program's private key.
    let format = match key.encoding {
        "PEM" => KeyFormat::Pem,
        "JSON" => KeyFormat::Jwk,
        _ => return matches!(key.kind, Kind::Spki | Kind::PublicKey),
    };
    let visible = |byte: &&u8| !byte.is_ascii_whitespace();
    format
        .encode_public(&key.public, key.scheme)
        .is_ok_and(|ours| ours.iter().filter(visible).eq(text::to_utf8(file).iter().filter(visible)))
}

/// Not a prompt, nor a file that has questions or another algorithm's sets among its answers.
fn is_response(file: &[u8]) -> bool {
    let Ok(document) = Document::new(file) else { return false };
    let Ok(sets) = Sets::new(&document) else { return false };
    let has_only_answers = |set: &Summary| set.has_answers && !set.has_questions;
    sets.other_algorithms.is_empty() && sets.summaries().is_ok_and(|sets| sets.iter().all(has_only_answers))
}
