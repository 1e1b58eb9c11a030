//! One generic program, run over this crate and over `ml-dsa`.

use std::fmt::Debug;

use ctutils::CtEq;
use mldsa_simd::rustcrypto::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use mldsa_simd::rustcrypto::signature::{
    DigestSigner, DigestVerifier, Error, KeypairRef, MultipartSigner, MultipartVerifier,
    RandomizedDigestSigner, RandomizedMultipartSigner, RandomizedSigner,
};
use mldsa_simd::rustcrypto::{Generate, KeyExport, KeyInit, SignatureEncoding, Signer, Verifier};
use mldsa_simd::{AnySigningKey, MlDsa44, MlDsa65, MlDsa87, Signature, SigningKey};
use shake::Shake256;
use shake::digest::Update;

use crate::common::Stream;

const PARTS: [&[u8]; 3] = [b"mes", b"", b"sage"];

fn feed(hasher: &mut Shake256) -> Result<(), Error> {
    PARTS.iter().for_each(|part| hasher.update(part));
    Ok(())
}

/// What a run of the program leaves for another.
#[derive(Default)]
struct Output {
    /// The encodings of the key, which both crates must agree on.
    keys: Vec<Vec<u8>>,
    signatures: Vec<Vec<u8>>,
}

/// Makes a key and signs in each way, then verifies in each way its own signatures and `theirs`.
fn program<Private, Public, S>(theirs: &Output) -> Output
where
    Private: KeyInit + Generate + KeypairRef<VerifyingKey = Public> + CtEq + PartialEq + Clone + Debug,
    Private: Signer<S> + MultipartSigner<S> + DigestSigner<Shake256, S> + EncodePrivateKey + DecodePrivateKey,
    Public: KeyInit + KeyExport + EncodePublicKey + DecodePublicKey + PartialEq + Clone + Debug,
    Public: Verifier<S> + MultipartVerifier<S> + DigestVerifier<Shake256, S>,
    S: SignatureEncoding,
{
    let key = Private::generate_from_rng(&mut Stream::new("key"));
    let same = Private::new_from_slice(&Stream::new("key").bytes(32)).unwrap();
    let other = Private::generate();
    assert!(key == same && key.ct_eq(&same).to_bool());
    assert!(key != other && !key.ct_eq(&other).to_bool());
    assert!(Private::new_from_slice(&[0; 31]).is_err());

    let public = Public::new(&key.as_ref().to_bytes());
    let (pkcs8, spki) = (key.to_pkcs8_der().unwrap(), public.to_public_key_der().unwrap());
    assert_eq!(Private::from_pkcs8_der(pkcs8.as_bytes()).unwrap(), key);
    assert_eq!(&Public::from_public_key_der(spki.as_bytes()).unwrap(), key.as_ref());

    assert!(key.try_sign_digest(|_| Err(Error::new())).is_err());
    let signatures = [key.sign(b"message"), key.multipart_sign(&PARTS), key.try_sign_digest(feed).unwrap()];
    let signatures = signatures.map(|signature| signature.to_vec());
    for bytes in signatures.iter().chain(&theirs.signatures) {
        let signature = S::try_from(bytes).ok().unwrap();
        for (public, valid) in [(&public, true), (other.as_ref(), false)] {
            assert_eq!(public.verify(b"message", &signature).is_ok(), valid);
            assert_eq!(public.multipart_verify(&PARTS, &signature).is_ok(), valid);
            assert_eq!(public.verify_digest(feed, &signature).is_ok(), valid);
        }
        assert!(public.multipart_verify(&PARTS[..1], &signature).is_err());
        assert!(public.verify_digest(|_| Ok(()), &signature).is_err());
    }
    let keys = vec![public.to_bytes().to_vec(), pkcs8.as_bytes().into(), spki.into_vec()];
    Output { keys, signatures: signatures.into() }
}

#[test]
fn one_program_gives_the_same_over_both_crates() {
    macro_rules! compare {
        ($($set:ident),*) => {$(
            let ours = program::<SigningKey<$set>, _, _>(&Output::default());
            let theirs = program::<ml_dsa::SigningKey<ml_dsa::$set>, _, _>(&ours);
            assert!(program::<SigningKey<$set>, _, _>(&theirs).keys == theirs.keys);
        )*};
    }
    compare!(MlDsa44, MlDsa65, MlDsa87);
}

fn hedged<K, S: SignatureEncoding>(key: &K) -> [Vec<u8>; 3]
where
    K: RandomizedSigner<S> + RandomizedMultipartSigner<S> + RandomizedDigestSigner<Shake256, S>,
{
    [
        key.sign_with_rng(&mut Stream::new("rnd"), b"message"),
        key.multipart_sign_with_rng(&mut Stream::new("rnd"), &PARTS),
        key.try_sign_digest_with_rng(&mut Stream::new("rnd"), feed).unwrap(),
    ]
    .map(|signature| signature.to_vec())
}

#[test]
fn the_same_randomness_gives_the_same_signatures() {
    let theirs = hedged(&ml_dsa::ExpandedSigningKey::<ml_dsa::MlDsa44>::from_seed(&[7; 32].into()));
    let key = SigningKey::<MlDsa44>::from_seed(&[7; 32]);
    assert!(hedged(&key) == theirs);

    let signature = Signature::from_bytes(&theirs[0]).unwrap();
    key.verifying_key().prepare().verify_digest(feed, &signature).unwrap();
    let any = AnySigningKey::from(key);
    assert!(hedged(&any) == theirs);
    any.verifying_key().prepare().multipart_verify(&PARTS, &signature.into()).unwrap();
}
