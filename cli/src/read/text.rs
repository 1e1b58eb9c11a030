//! Text in the encodings that editors and shells write, and the bytes that text can spell.
//!
//! Digits are converted in constant time. The code around that branches only on what kind of
//! character it sees (a blank, a control character, padding), which is layout and not content.

use anyhow::{Result, anyhow, ensure};
use base64ct::{Base64Unpadded, Encoding};

use super::Bytes;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A file's content as UTF-8, without a byte-order mark. UTF-16 is converted; anything else is
/// passed through, valid or not.
pub fn to_utf8(file: &[u8]) -> Bytes {
    let utf16 = match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => from_utf16(file, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => from_utf16(file, u16::from_be_bytes),
        _ => None,
    };
    let mut text = utf16.unwrap_or_else(|| Bytes::new(file.into()));
    let marks = text.chunks(3).take_while(|&chunk| chunk == BYTE_ORDER_MARK).count();
    text.drain(..3 * marks);
    text
}

/// A raw signature may start like UTF-16 by chance, but then it has unpaired surrogates.
fn from_utf16(file: &[u8], unit: fn([u8; 2]) -> u16) -> Option<Bytes> {
    let mut text = Bytes::new(Vec::with_capacity(file.len() / 2 * 3));
    for c in char::decode_utf16(file.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]))) {
        text.extend(c.ok()?.encode_utf8(&mut [0; 4]).bytes());
    }
    Some(text)
}

/// The output of [`to_utf8`] without the blanks around it, or `None` if it is binary data.
pub fn as_text(utf8: &[u8]) -> Option<&str> {
    let text = str::from_utf8(utf8).ok()?.trim_matches(is_blank);
    text.chars().all(|c| !c.is_control() || c.is_whitespace()).then_some(text)
}

/// White space, and the invisible characters that copying from a web page brings along.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

fn without(text: &str, unwanted: impl Fn(char) -> bool) -> Bytes {
    let mut kept = String::with_capacity(text.len());
    kept.extend(text.split(unwanted));
    Bytes::new(kept.into_bytes())
}

fn hex_digits(text: &str) -> Bytes {
    let mut digits = without(text, |c| is_blank(c) || c == ':');
    // Looking at the second character first keeps a secret's first digit out of the branch.
    if digits.get(1).is_some_and(|x| x | 0x20 == b'x') && digits[0] == b'0' {
        digits.drain(..2);
    }
    digits
}

/// Decodes hex in either case, with or without `0x`, blanks and colons.
pub fn from_hex(text: &str) -> Result<Bytes> {
    let digits = hex_digits(text);
    ensure!(digits.len().is_multiple_of(2), "is not hex: it has an odd number of digits ({})", digits.len());
    let mut bytes = Bytes::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(&*digits, &mut bytes)
        .map_err(|_| anyhow!("is not hex: it has other characters than 0-9 and a-f"))?;
    Ok(bytes)
}

/// Decodes base64 or base64url, padded or not, ignoring blanks.
pub fn from_base64(text: &str) -> Result<Bytes> {
    let mut digits = without(text, is_blank);
    while digits.pop_if(|last| *last == b'=').is_some() {}
    for digit in digits.iter_mut() {
        *digit ^= u8::from(*digit == b'-') * (b'-' ^ b'+');
        *digit ^= u8::from(*digit == b'_') * (b'_' ^ b'/');
    }
    let mut bytes = Bytes::new(vec![0; digits.len() * 3 / 4]);
    Base64Unpadded::decode(&*digits, &mut bytes).map_err(|_| anyhow!("is not valid base64"))?;
    Ok(bytes)
}

/// Decodes text as hex if it has only hex digits, and otherwise as base64. Also says which.
pub fn from_hex_or_base64(text: &str) -> Result<(&'static str, Bytes)> {
    let is_hex = hex_digits(text)
        .iter()
        .fold(true, |all, &digit| all & base16ct::mixed::decode([digit, digit], &mut [0]).is_ok());
    if is_hex {
        return Ok(("hex", from_hex(text)?));
    }
    let bytes = from_base64(text).map_err(|_| anyhow!("is text, but not PEM, JWK, hex or base64"))?;
    Ok(("base64", bytes))
}
