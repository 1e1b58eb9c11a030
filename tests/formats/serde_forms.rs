use std::fmt::Debug;

use mldsa_simd::{AnyParameterSet, AnySigningKey, AnyVerifyingKey, MlDsa44, MlDsa65, Signature, SigningKey};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn is_hex_or_bytes<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T, bytes: &[u8]) {
    let json = format!("\"{}\"", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    assert_eq!(serde_json::to_string(value).unwrap(), json);
    assert_eq!(serde_json::from_str::<T>(&json).unwrap(), *value);
    assert_eq!(serde_json::from_reader::<_, T>(json.to_uppercase().as_bytes()).unwrap(), *value);

    let binary = postcard::to_allocvec(value).unwrap();
    assert_eq!(binary[2..], *bytes, "after two bytes of length");
    assert_eq!(postcard::from_bytes::<T>(&binary).unwrap(), *value);
}

#[test]
fn public_keys_and_signatures_are_hex_or_bytes() {
    let key = SigningKey::<MlDsa65>::generate().unwrap();
    let signature = key.sign(b"", b"").unwrap();
    is_hex_or_bytes(key.verifying_key(), key.verifying_key().as_bytes());
    is_hex_or_bytes(&signature, signature.as_bytes());
    for set in AnyParameterSet::ALL {
        let key = AnySigningKey::generate(set).unwrap();
        let signature = key.sign(b"", b"").unwrap();
        is_hex_or_bytes(&key.verifying_key(), key.verifying_key().as_bytes());
        is_hex_or_bytes(&signature, signature.as_bytes());
    }
}

#[test]
fn wrong_lengths_and_bad_hex_are_refused() {
    let error = serde_json::from_str::<Signature<MlDsa44>>("\"00\"").unwrap_err();
    assert!(error.to_string().contains("must be 2420 bytes, not 1"), "{error}");
    assert!(serde_json::from_str::<AnyVerifyingKey>(&format!("\"{}\"", "0g".repeat(1312))).is_err());
}
