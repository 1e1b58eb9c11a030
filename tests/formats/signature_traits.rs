use mldsa_simd::{
    AnyParameterSet, AnySignature, AnySigningKey, AnyVerifyingKey, Backend, ParameterSet, Signature,
    VerifyingKey,
};
use signature::{Keypair, RandomizedSigner, SignatureEncoding, Signer, Verifier};
use x509_cert::Certificate;
use x509_cert::der::referenced::OwnedToRef;
use x509_cert::der::{DecodePem, Encode};
use x509_cert::spki::{DynSignatureAlgorithmIdentifier, SignatureBitStringEncoding};

use crate::common::{Stream, fixed_key, with_bit_flipped};
use crate::vector;

crate::test_everywhere!(signing_is_hedged_with_the_empty_context, the_rfcs_certificate_verifies);

/// Uses a key through the traits alone, and gives one of its signatures of "m".
fn exercise<K, S>(key: &K, prepared: &impl Verifier<S>) -> S
where
    K: Signer<S> + RandomizedSigner<S> + Keypair<VerifyingKey: Verifier<S>>,
    S: SignatureEncoding,
{
    let signature = key.sign(b"m");
    assert_ne!(signature.to_vec(), key.sign(b"m").to_vec());
    let seeded = |label| key.sign_with_rng(&mut Stream::new(label), b"m").to_vec();
    assert!(seeded("a") == seeded("a") && seeded("a") != seeded("b"));
    for signature in [&signature, &S::try_from(&seeded("a")).ok().unwrap()] {
        for (message, valid) in [(b"m", true), (b"n", false)] {
            assert_eq!(key.verifying_key().verify(message, signature).is_ok(), valid);
            assert_eq!(prepared.verify(message, signature).is_ok(), valid);
        }
    }
    signature
}

fn signing_is_hedged_with_the_empty_context<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let signature = exercise(&key, &key.verifying_key().prepare());
    key.verifying_key().verify(b"m", b"", &signature).unwrap();

    let key = AnySigningKey::from_seed_on(backend, P::NAME.parse().unwrap(), &[7; 32]);
    let signature: AnySignature = exercise(&key, &key.verifying_key().prepare());
    key.verifying_key().verify(b"m", b"", &signature).unwrap();
}

fn the_rfcs_certificate_verifies<P: ParameterSet>(backend: Backend) {
    let Some(pem) = vector(&format!("rfc9881/{}.crt", P::NAME)) else { return };
    let certificate = Certificate::from_pem(pem.trim_end()).unwrap();
    let info = certificate.tbs_certificate().subject_public_key_info().owned_to_ref();
    let public = VerifyingKey::<P>::try_from(info.clone()).unwrap().with_backend(backend);
    assert_eq!(public.signature_algorithm_identifier().unwrap(), *certificate.signature_algorithm());

    let signed = certificate.tbs_certificate().to_der().unwrap();
    let signature = Signature::<P>::from_bytes(certificate.signature().as_bytes().unwrap()).unwrap();
    assert_eq!(signature.to_bitstring().unwrap(), *certificate.signature());
    Verifier::verify(&public, &signed, &signature).unwrap();
    assert!(Verifier::verify(&public, &with_bit_flipped(&signed, 200), &signature).is_err());

    let any = AnyVerifyingKey::try_from(info).unwrap();
    assert_eq!(any.signature_algorithm_identifier().unwrap(), *certificate.signature_algorithm());
}

#[test]
fn each_set_has_its_identifier() {
    for (set, last_arc) in AnyParameterSet::ALL.into_iter().zip(17..) {
        let identifier = AnySigningKey::generate(set).unwrap().signature_algorithm_identifier().unwrap();
        assert_eq!(identifier.oid.to_string(), format!("2.16.840.1.101.3.4.3.{last_arc}"));
        assert_eq!(identifier.parameters, None);
    }
}
