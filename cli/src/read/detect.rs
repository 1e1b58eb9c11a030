//! Telling what a key or signature file holds, by the rules in `docs/formats.md`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use mldsa_simd::AnyParameterSet;
use pkcs8::{
    AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef,
    der::{AnyRef, Decode, Reader, asn1::OctetStringRef},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;
use x509_cert::Certificate;

use super::{Bytes, pem, source::MIB, text};

/// The most that a key, seed, password or signature file may hold.
pub const MAX_LEN: usize = MIB;

const SEED_LEN: usize = 32;

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    Pkcs8,
    EncryptedPkcs8,
    Spki,
    Certificate,
    PrivateJwk,
    PublicJwk,
    Seed,
    ExpandedKey,
    PublicKey,
    Signature,
}

impl Kind {
    pub fn is_private(self) -> bool {
        matches!(self, Self::Pkcs8 | Self::EncryptedPkcs8 | Self::PrivateJwk | Self::Seed | Self::ExpandedKey)
    }

    /// A name to follow "is a".
    pub fn name(self) -> &'static str {
        match self {
            Self::Pkcs8 => "private key (PKCS#8)",
            Self::EncryptedPkcs8 => "password-protected private key (PKCS#8)",
            Self::Spki => "public key (SPKI)",
            Self::Certificate => "certificate",
            Self::PrivateJwk => "private key (JWK)",
            Self::PublicJwk => "public key (JWK)",
            Self::Seed => "private key (bare seed)",
            Self::ExpandedKey => "private key (bare expanded key)",
            Self::PublicKey => "public key (bare)",
            Self::Signature => "signature",
        }
    }
}

/// One key, certificate or signature, unwrapped but not yet checked.
pub struct Item {
    pub kind: Kind,
    /// How the file spells it: PEM, DER, JSON, raw, hex or base64.
    pub encoding: &'static str,
    /// DER, JSON or bare bytes, as the kind says.
    pub bytes: Bytes,
}

/// What a file holds: at least one item, and more only for PEM or a JWK set.
pub fn detect(file: &[u8]) -> Result<Vec<Item>> {
    // No text is as short as a seed, and DER goes first because a certificate may quote PEM.
    if file.len() == SEED_LEN || der_kind(file).is_some() {
        return Ok(vec![binary(file, None)?]);
    }
    let utf8 = text::to_utf8(file);
    let text = text::as_text(&utf8);
    if let Some(json) = text.filter(|text| text.starts_with('{')) {
        return from_json(json);
    }
    // PEM need not be text: a comment around it may be in a legacy code page.
    if let Some(items) = from_pem(&utf8)? {
        return Ok(items);
    }
    let Some(text) = text else { return Ok(vec![binary(file, None)?]) };
    ensure!(!text.is_empty(), "is empty");
    let (encoding, bytes) = text::from_hex_or_base64(text)?;
    Ok(vec![binary(&bytes, Some(encoding))?])
}

fn from_pem(utf8: &[u8]) -> Result<Option<Vec<Item>>> {
    let blocks = pem::blocks(utf8)?;
    let Some(first) = blocks.first() else { return Ok(None) };
    let mut items = Vec::new();
    for block in &blocks {
        let label = &block.label;
        if !matches!(&label[..], "PRIVATE KEY" | "ENCRYPTED PRIVATE KEY" | "PUBLIC KEY" | "CERTIFICATE") {
            continue;
        }
        let bytes = block.decode()?;
        let (kind, _) = der_kind(&bytes)
            .filter(|&(_, len)| len == bytes.len())
            .with_context(|| format!("has a damaged PEM block: its {label} is cut off or malformed"))?;
        items.push(Item { kind, encoding: "PEM", bytes });
    }
    ensure!(!items.is_empty(), "holds a PEM block of type {}, not an ML-DSA key", first.label);
    Ok(Some(items))
}

fn from_json(json: &str) -> Result<Vec<Item>> {
    #[derive(Deserialize)]
    struct Members<'a> {
        #[serde(borrow)]
        keys: Option<Vec<&'a RawValue>>,
        kty: Option<IgnoredAny>,
        r#priv: Option<IgnoredAny>,
    }
    // Serde's own messages may quote a secret.
    let members = |json| {
        serde_json::from_str::<Members>(json).map_err(|error| match error.is_eof() {
            true => anyhow!("is cut off: its JSON does not end"),
            false => anyhow!("is not a valid JWK (line {}, column {})", error.line(), error.column()),
        })
    };
    let keys = members(json)?.keys.map_or(vec![json], |keys| keys.into_iter().map(RawValue::get).collect());
    ensure!(!keys.is_empty(), "is a JWK set without keys");
    let item = |json| {
        let Members { kty, r#priv, .. } = members(json)?;
        ensure!(kty.is_some(), "is JSON, but not a JWK: it has no `kty`");
        let kind = if r#priv.is_some() { Kind::PrivateJwk } else { Kind::PublicJwk };
        Ok(Item { kind, encoding: "JSON", bytes: Bytes::new(json.into()) })
    };
    keys.into_iter().map(item).collect()
}

/// DER or bare bytes, straight from the file or decoded from text in `encoding`.
fn binary(bytes: &[u8], encoding: Option<&'static str>) -> Result<Item> {
    let item = |kind, bytes: &[u8], unwrapped| Item {
        kind,
        encoding: encoding.unwrap_or(unwrapped),
        bytes: Bytes::new(bytes.into()),
    };
    let len = bytes.len();
    if len == SEED_LEN {
        return Ok(item(Kind::Seed, bytes, "raw"));
    }
    if let Some((kind, der_len)) = der_kind(bytes) {
        ensure!(bytes[der_len..].trim_ascii().is_empty(), "has other data after its DER");
        return Ok(item(kind, &bytes[..der_len], "DER"));
    }
    // What is left of a key in DER may happen to be as long as a bare key.
    const NIST_SIGNATURE_ARC: &[u8] = b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03";
    let mut start = bytes[..len.min(SEED_LEN)].windows(NIST_SIGNATURE_ARC.len());
    ensure!(!start.any(|window| window == NIST_SIGNATURE_ARC), "is DER, but cut off or malformed");
    for set in AnyParameterSet::ALL {
        let kinds = [
            (set.public_key_len(), Kind::PublicKey),
            (set.expanded_key_len(), Kind::ExpandedKey),
            (set.signature_len(), Kind::Signature),
        ];
        if let Some((_, kind)) = kinds.into_iter().find(|&(kind_len, _)| kind_len == len) {
            return Ok(item(kind, bytes, "raw"));
        }
    }
    let read_as = encoding.map(|encoding| format!(" (read as {encoding})")).unwrap_or_default();
    bail!(
        "holds {len} bytes{read_as}, which is neither whole DER nor the length of an ML-DSA seed, key or signature"
    )
}

/// The kind and length of the DER structure that `bytes` starts with, whatever its algorithm.
fn der_kind(bytes: &[u8]) -> Option<(Kind, usize)> {
    // Each kind has an INTEGER or OID tag near its start and text has none, which keeps the digits of
    // a secret away from the DER parser's branches.
    bytes.iter().take(16).find(|&&byte| matches!(byte, 0x02 | 0x06))?;
    let (outer, rest) = AnyRef::from_der_partial(bytes).ok()?;
    let der = &bytes[..bytes.len() - rest.len()];
    let is_encrypted = || {
        outer.sequence(|fields| {
            fields.decode::<AlgorithmIdentifierRef>()?;
            fields.decode::<&OctetStringRef>()
        })
    };
    let kind = if PrivateKeyInfoRef::from_der(der).is_ok() {
        Kind::Pkcs8
    } else if SubjectPublicKeyInfoRef::from_der(der).is_ok() {
        Kind::Spki
    } else if is_encrypted().is_ok() {
        Kind::EncryptedPkcs8
    } else {
        Certificate::from_der(der).ok().map(|_| Kind::Certificate)?
    };
    Some((kind, der.len()))
}
