//! Telling what a key or signature file holds, by the rules in `docs/formats.md`.

use anyhow::{Result, anyhow, bail, ensure};
use mldsa_simd::AnyParameterSet;
use pkcs8::{SubjectPublicKeyInfoRef, der::Decode};

use super::{Bytes, der, foreign, jwk, pem, scheme::Scheme, source::MIB, text};

/// The most that a key, seed, password or signature file may hold.
pub const MAX_LEN: usize = MIB;

pub(super) const SEED_LEN: usize = 32;

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    Pkcs8,
    EncryptedPkcs8,
    Spki,
    Certificate,
    CertificateRequest,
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

    /// Whether a signature stands around the key, which the command does not check.
    pub fn is_certificate(self) -> bool {
        matches!(self, Self::Certificate | Self::CertificateRequest)
    }

    pub fn is_jwk(self) -> bool {
        matches!(self, Self::PrivateJwk | Self::PublicJwk)
    }

    /// A name to follow "is a".
    pub fn name(self) -> &'static str {
        match self {
            Self::Pkcs8 => "private key (PKCS#8)",
            Self::EncryptedPkcs8 => "password-protected private key (PKCS#8)",
            Self::Spki => "public key (SPKI)",
            Self::Certificate => "certificate",
            Self::CertificateRequest => "certificate request",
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
#[derive(Clone)]
pub struct Item {
    pub kind: Kind,
    /// How the file spells it: PEM, DER, JSON, raw, hex or base64.
    pub encoding: &'static str,
    /// DER, JSON or bare bytes, as the kind says.
    pub bytes: Bytes,
    /// It is one of a JWK set's keys.
    pub is_in_set: bool,
}

/// What a file holds: at least one item, and more only for PEM or a JWK set.
pub fn detect(file: &[u8]) -> Result<Vec<Item>> {
    // No text is as short as a seed, and DER goes first because a certificate may quote PEM.
    if file.len() == SEED_LEN || der::split(file).is_some() {
        return Ok(vec![binary(file, None)?]);
    }
    let utf8 = text::to_utf8(file);
    let text = text::as_text(&utf8);
    if let Some(json) = text.filter(|text| text.starts_with('{')) {
        return jwk::items(json);
    }
    // PEM need not be text: a comment around it may be in a legacy code page.
    if let Some(items) = from_pem(&utf8)? {
        return Ok(items);
    }
    let Some(text) = text else { return Ok(vec![binary(file, None)?]) };
    ensure!(!text.is_empty(), "is empty");
    let item = text::from_hex_or_base64(text).and_then(|(encoding, bytes)| binary(&bytes, Some(encoding)));
    Ok(vec![item.map_err(|error| foreign::by_text(text).map_or(error, |what| anyhow!(what)))?])
}

fn from_pem(utf8: &[u8]) -> Result<Option<Vec<Item>>> {
    let blocks = pem::blocks(utf8)?;
    let Some(pem::Block { label: first, .. }) = blocks.first() else { return Ok(None) };
    let is_usual = |label: &str| {
        matches!(label, "PRIVATE KEY" | "ENCRYPTED PRIVATE KEY" | "PUBLIC KEY" | "CERTIFICATE")
            || set_in_label(label).is_some()
    };
    // Beside a key or a certificate, these tend to be someone else's.
    let is_last_resort = |label: &str| {
        matches!(label, "TRUSTED CERTIFICATE" | "CERTIFICATE REQUEST" | "NEW CERTIFICATE REQUEST")
    };
    let is_read = if blocks.iter().any(|block| is_usual(&block.label)) { is_usual } else { is_last_resort };
    let read = blocks.iter().filter(|block| is_read(&block.label));
    let items = read.map(from_pem_block).collect::<Result<Vec<_>>>()?;
    if !items.is_empty() {
        return Ok(Some(items));
    }
    match foreign::by_pem_label(first) {
        Some(what) => bail!("holds a PEM block of type {first}: it {what}"),
        None => bail!("holds a PEM block of type {first}, not an ML-DSA key"),
    }
}

fn from_pem_block(block: &pem::Block) -> Result<Item> {
    let (label, bytes) = (&block.label, block.decode()?);
    let Some((kind, der, [])) = der::split(&bytes) else {
        let damaged = format!("has a damaged PEM block: its {label} is cut off or malformed");
        bail!(foreign::by_content_type(&bytes).map_or(damaged, String::from));
    };
    if let Some((set, named_kind)) = set_in_label(label) {
        ensure!(kind == named_kind, "has the PEM label {label}, but holds a {}", kind.name());
        let oid = der::private_key_algorithm(der)
            .or_else(|_| SubjectPublicKeyInfoRef::from_der(der).map(|info| info.algorithm.oid))?;
        let (_, actual) = Scheme::identify(oid)?;
        ensure!(actual == set, "has the PEM label {label}, but holds an {actual} key");
    }
    Ok(Item { kind, encoding: "PEM", bytes: Bytes::new(der.into()), is_in_set: false })
}

/// What a label such as `ML-DSA-87 PRIVATE KEY` promises.
fn set_in_label(label: &str) -> Option<(AnyParameterSet, Kind)> {
    AnyParameterSet::ALL.into_iter().find_map(|set| match label.strip_prefix(set.name())? {
        " PRIVATE KEY" => Some((set, Kind::Pkcs8)),
        " PUBLIC KEY" => Some((set, Kind::Spki)),
        _ => None,
    })
}

/// DER or bare bytes, straight from the file or decoded from text in `encoding`.
fn binary(bytes: &[u8], encoding: Option<&'static str>) -> Result<Item> {
    let item = |kind, bytes: &[u8], unwrapped| Item {
        kind,
        encoding: encoding.unwrap_or(unwrapped),
        bytes: Bytes::new(bytes.into()),
        is_in_set: false,
    };
    let len = bytes.len();
    if len == SEED_LEN {
        return Ok(item(Kind::Seed, bytes, "raw"));
    }
    if let Some((kind, der, rest)) = der::split(bytes) {
        ensure!(rest.trim_ascii().is_empty(), "has other data after its DER");
        return Ok(item(kind, der, "DER"));
    }
    if let Some(what) = foreign::by_content_type(bytes) {
        bail!(what);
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
