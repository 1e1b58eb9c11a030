//! PEM, through the constant-time codec of the `pem-rfc7468` crate.

use alloc::{format, string::String, vec::Vec};

use pkcs8::der::pem::{self, Decoder, LineEnding};
use zeroize::Zeroizing;

use crate::Error;

pub(crate) const PRIVATE_KEY: &str = "PRIVATE KEY";
pub(crate) const PUBLIC_KEY: &str = "PUBLIC KEY";

/// Decodes the first block with this label, whatever stands around it.
pub(crate) fn decode(text: &str, label: &'static str) -> Result<Zeroizing<Vec<u8>>, Error> {
    const MALFORMED: Error = Error::Malformed { what: "PEM block" };
    let start = text.find(&format!("-----BEGIN {label}-----")).ok_or(Error::MissingPemBlock { label })?;
    let footer = format!("-----END {label}-----");
    let len = text[start..].find(&footer).ok_or(MALFORMED)? + footer.len();
    let block = &text.as_bytes()[start..start + len];
    let mut decoder = Decoder::new_detect_wrap(block).map_err(|_| MALFORMED)?;
    let mut der = Zeroizing::new(alloc::vec![0; decoder.remaining_len()]);
    decoder.decode(&mut der).map_err(|_| MALFORMED)?;
    Ok(der)
}

pub(super) fn encode(label: &'static str, der: &[u8]) -> String {
    pem::encode_string(label, LineEnding::LF, der).expect("a valid label and a short key")
}
