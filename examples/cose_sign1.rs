//! A COSE_Sign1 message signed with ML-DSA (RFC 9964), on the `coset` crate.
//!
//! ```sh
//! cargo run --example cose_sign1 --features any-set,cose
//! ```

use anyhow::{Context, Result, ensure};
use coset::{
    CborSerializable, CoseKey, CoseSign1, CoseSign1Builder, HeaderBuilder, TaggedCborSerializable, iana,
};
use mldsa_simd::{AnyVerifyingKey, MlDsa65, SigningKey};

fn main() -> Result<()> {
    let key = SigningKey::<MlDsa65>::generate()?;
    let message = sign(&key, iana::Algorithm::ML_DSA_65, b"firmware 1.2")?;
    let payload = verify(&key.verifying_key().to_cose_key(), &message)?;
    println!("{} bytes of COSE_Sign1 vouch for {:?}", message.len(), String::from_utf8(payload)?);
    Ok(())
}

fn sign(key: &SigningKey<MlDsa65>, algorithm: iana::Algorithm, payload: &[u8]) -> Result<Vec<u8>> {
    let message = CoseSign1Builder::new()
        .protected(HeaderBuilder::new().algorithm(algorithm).build())
        .payload(payload.into())
        // COSE signs with the empty context.
        .try_create_signature(b"", |signed| key.sign(signed, b"").map(Vec::from))?;
    Ok(message.build().to_tagged_vec()?)
}

fn verify(cose_key: &[u8], message: &[u8]) -> Result<Vec<u8>> {
    let (key, message) = (AnyVerifyingKey::from_cose_key(cose_key)?, CoseSign1::from_tagged_slice(message)?);
    let algorithm = CoseKey::from_slice(cose_key)?.alg;
    ensure!(message.protected.header.alg == algorithm, "the message names another algorithm than the key");
    message.verify_signature(b"", |signature, signed| key.verify(signed, b"", &signature.try_into()?))?;
    message.payload.context("the payload is detached")
}

#[test]
fn only_the_signed_payload_under_the_keys_algorithm_is_accepted() {
    let key = SigningKey::from_seed(&[7; 32]);
    let cose_key = key.verifying_key().to_cose_key();
    let refusal = |message: &[u8]| verify(&cose_key, message).unwrap_err().to_string();

    let mut message = sign(&key, iana::Algorithm::ML_DSA_65, b"payload").unwrap();
    assert_eq!(verify(&cose_key, &message).unwrap(), b"payload");
    let at = message.windows(7).position(|window| window == b"payload").unwrap();
    message[at] ^= 1;
    assert_eq!(refusal(&message), "the signature does not verify");
    let mislabelled = sign(&key, iana::Algorithm::ML_DSA_44, b"payload").unwrap();
    assert_eq!(refusal(&mislabelled), "the message names another algorithm than the key");
}
