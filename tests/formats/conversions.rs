//! Equality, order, text, arrays, and the way between the typed forms and those of any set.

use mldsa_simd::{
    AnyParameterSet, AnyPreparedVerifyingKey, AnySignature, AnySigningKey, AnyVerifyingKey, Backend, Error,
    MlDsa44, MlDsa65, Mu, ParameterSet, PreHash, PreparedVerifyingKey, Signature, SigningKey, VerifyingKey,
};
use sha2::{Digest, Sha512};

use crate::common::{fixed_key, with_bit_flipped};

crate::test_everywhere!(signing_keys_are_equal_if_they_sign_alike, typed_forms_become_any_and_back);

fn signing_keys_are_equal_if_they_sign_alike<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let expanded = key.to_expanded_bytes();
    let import = |bytes: &[u8]| SigningKey::<P>::from_expanded_bytes(bytes).unwrap();
    assert_eq!(key, import(&expanded));
    assert_ne!(key, SigningKey::from_seed(&[8; 32]));
    // K, in bytes 32 to 63, does not enter the public key.
    for bit in [32 * 8, 64 * 8 - 1] {
        let other = import(&with_bit_flipped(&expanded, bit));
        assert_eq!(other.verifying_key(), key.verifying_key());
        assert_ne!(AnySigningKey::from(other), key.clone().into());
    }
}

#[test]
fn keys_that_differ_only_in_s2_are_unequal() {
    let key = fixed_key::<MlDsa65>(Backend::active());
    let expanded = key.to_expanded_bytes();
    // The lowest bit of a coefficient in the last polynomial of s2, and the same in t0, which follows.
    let (s2, t0) = (128 + 10 * 128, 128 + 11 * 128 + 5 * 416);
    let mut neighbours = (0..256).filter_map(|i| {
        let bytes = with_bit_flipped(&with_bit_flipped(&expanded, 8 * s2 + 4 * i), 8 * t0 + 13 * i);
        SigningKey::<MlDsa65>::from_expanded_bytes(&bytes).ok()
    });
    let other = neighbours.next_back().unwrap();
    assert_eq!(other.verifying_key(), key.verifying_key());
    assert_ne!(other, key);
}

fn typed_forms_become_any_and_back<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let (public, signature) = (key.verifying_key().clone(), key.sign(b"m", b"").unwrap());
    let set = AnyParameterSet::from(P::default());
    assert_eq!(set.name(), P::NAME);
    assert_eq!(set.signing_key_storage_len(), SigningKey::<P>::STORAGE_LEN);
    assert_eq!(set.prepared_key_storage_len(), PreparedVerifyingKey::<P>::STORAGE_LEN);

    let any_key = AnySigningKey::from(key.clone());
    assert_eq!((any_key.parameter_set(), any_key.backend()), (set, backend));
    assert_eq!(<&SigningKey<P>>::try_from(&any_key), Ok(&key));
    assert_eq!(any_key.try_into(), Ok(key));

    let (any_public, any_signature) =
        (AnyVerifyingKey::from(public.clone()), AnySignature::from(signature.clone()));
    assert_eq!((any_public.as_ref(), any_signature.as_ref()), (public.as_ref(), signature.as_ref()));
    let prepared = AnyPreparedVerifyingKey::from(public.prepare());
    prepared.verify(b"m", b"", &any_signature).unwrap();
    assert_eq!(prepared.verifying_key(), any_public);
    PreparedVerifyingKey::<P>::try_from(prepared).unwrap().verify(b"m", b"", &signature).unwrap();
    assert_eq!((any_public.try_into(), any_signature.try_into()), (Ok(public), Ok(signature)));
}

#[test]
fn another_set_is_named_in_the_error() {
    let key = AnySigningKey::from_seed(AnyParameterSet::MlDsa44, &[7; 32]);
    let signature = Signature::<MlDsa65>::try_from(key.sign(b"", b"").unwrap());
    assert_eq!(signature.unwrap_err().to_string(), "the signature must be 3309 bytes, not 2420");
    for error in [
        VerifyingKey::<MlDsa65>::try_from(key.verifying_key()).unwrap_err(),
        <&SigningKey<MlDsa65>>::try_from(&key).unwrap_err(),
        SigningKey::<MlDsa65>::try_from(key).unwrap_err(),
    ] {
        assert_eq!(error.to_string(), "the key is for ML-DSA-44, not ML-DSA-65");
    }
}

#[test]
fn arrays_and_vectors_hold_the_same_bytes() {
    let key = fixed_key::<MlDsa44>(Backend::active());
    let (public, signature) = (key.verifying_key(), key.sign(b"m", b"").unwrap());
    let arrays: ([u8; 1312], [u8; 2420]) = (public.clone().into(), signature.clone().into());
    assert_eq!((&arrays.0[..], &arrays.1[..]), (public.as_bytes(), signature.as_bytes()));
    VerifyingKey::from(arrays.0).verify(b"m", b"", &arrays.1.into()).unwrap();
    assert_eq!(Vec::from(signature), arrays.1);

    let mu = Mu::new(public, b"m", b"").unwrap();
    assert_eq!(&<[u8; 64]>::from(mu), mu.as_bytes());
    assert_eq!(Mu::from(*mu.as_bytes()), mu);
}

#[test]
fn order_is_that_of_the_bytes_within_a_set() {
    let ending_in = |last| {
        let mut bytes = [1; 1312];
        bytes[1311] = last;
        VerifyingKey::from(bytes)
    };
    assert!(ending_in(1) < ending_in(2) && ending_in(2) < VerifyingKey::from([2; 1312]));
    assert!(Signature::from([1; 2420]) < Signature::from([2; 2420]));
    assert!(AnyVerifyingKey::from(ending_in(2)) < VerifyingKey::from([0; 1952]).into());
    assert!(AnySignature::from(Signature::from([2; 3309])) > Signature::from([1; 3309]).into());
}

#[test]
fn text_is_hex() {
    let (public, signature) = (VerifyingKey::from([0x0a; 1312]), Signature::from([0xf0; 4627]));
    let (public_hex, signature_hex) = ("0a".repeat(1312), "f0".repeat(4627));
    assert_eq!((&public.to_string(), &signature.to_string()), (&public_hex, &signature_hex));
    assert_eq!(public_hex.to_uppercase().parse(), Ok(public.clone()));
    assert_eq!(public_hex.parse(), Ok(AnyVerifyingKey::from(public)));
    assert_eq!(signature_hex.parse(), Ok(signature));
    assert_eq!(signature_hex.parse::<AnySignature>().unwrap().to_string(), signature_hex);

    for (text, reason) in [
        ("", "the public key must be 1312 bytes, not 0"),
        (&public_hex[1..], "the public key has an odd number of hex digits"),
        (&format!("0x{public_hex}"), "the public key has more than hex digits"),
        (&format!("{public_hex}\n"), "the public key has more than hex digits"),
        ("é", "the public key has more than hex digits"),
    ] {
        assert_eq!(text.parse::<VerifyingKey<MlDsa44>>().unwrap_err().to_string(), reason);
    }
    assert!(matches!(public_hex.parse::<AnySignature>(), Err(Error::UnknownLength { actual: 1312, .. })));
}

#[test]
fn a_whole_message_is_prehashed_in_one_call() {
    let key = fixed_key::<MlDsa65>(Backend::active());
    let by_digest = Mu::from_digest(&key, PreHash::Sha512, &Sha512::digest(b"message"), b"context");
    assert_eq!(Mu::prehashed(&key, PreHash::Sha512, b"message", b"context").unwrap(), by_digest.unwrap());
    assert!(matches!(
        Mu::prehashed(&key, PreHash::Sha256, b"", &[0; 256]),
        Err(Error::ContextTooLong { .. })
    ));
}
