//! Keys and signatures pass in both directions between us and `aws-lc-rs` and `ml-dsa`, in every set
//! and on every backend.

use mldsa_simd::{Backend, Mu, ParameterSet, PrivateKeyForm, Signature, SigningKey, VerifyingKey};

/// Declares the tests of one peer in one of our sets.
macro_rules! interop_tests {
    ($peer:ty, $set:ty) => {
        #[test]
        fn keys() {
            crate::keys::<$peer, $set>();
        }

        #[test]
        fn signatures_and_contexts() {
            mldsa_simd::Backend::available().for_each(crate::signatures_and_contexts::<$peer, $set>);
        }

        #[test]
        fn external_mu() {
            mldsa_simd::Backend::available().for_each(crate::external_mu::<$peer, $set>);
        }
    };
}

mod aws_lc;
mod rustcrypto;

/// Another library's private key.
trait Peer: Sized {
    /// The forms of PKCS#8 that it reads. It must refuse the others, and not misread them.
    const FORMS: &[PrivateKeyForm];

    fn generate() -> Self;
    fn from_pkcs8(der: &[u8]) -> Option<Self>;
    fn from_expanded(bytes: &[u8]) -> Self;
    fn to_pkcs8(&self) -> Vec<u8>;
    fn to_expanded(&self) -> Vec<u8>;
    fn to_spki(&self) -> Vec<u8>;
    fn sign(&self, message: &[u8], context: &[u8], hedged: bool) -> Vec<u8>;
    fn sign_mu(&self, mu: &[u8; 64], hedged: bool) -> Vec<u8>;
    fn verify(spki: &[u8], message: &[u8], context: &[u8], signature: &[u8]) -> bool;
    fn verify_mu(spki: &[u8], mu: &[u8; 64], signature: &[u8]) -> bool;
}

fn keys<Theirs: Peer, P: ParameterSet>() {
    let theirs = Theirs::generate();
    let from_pkcs8 = SigningKey::<P>::from_der(&theirs.to_pkcs8()).unwrap();
    assert!(*from_pkcs8.to_der(PrivateKeyForm::Seed).unwrap() == theirs.to_pkcs8());
    assert!(*from_pkcs8.to_expanded_bytes() == theirs.to_expanded());
    let public = VerifyingKey::<P>::from_der(&theirs.to_spki()).unwrap();
    assert_eq!(*from_pkcs8.verifying_key(), public);
    assert_eq!(*SigningKey::<P>::from_expanded_bytes(&theirs.to_expanded()).unwrap().verifying_key(), public);

    let ours = SigningKey::<P>::generate().unwrap();
    let spki = ours.verifying_key().to_der();
    assert!(Theirs::from_expanded(&ours.to_expanded_bytes()).to_spki() == spki);
    for form in [PrivateKeyForm::Seed, PrivateKeyForm::Expanded, PrivateKeyForm::Both] {
        let read = Theirs::from_pkcs8(&ours.to_der(form).unwrap());
        assert_eq!(read.is_some(), Theirs::FORMS.contains(&form), "{form:?}");
        if let Some(read) = read {
            assert!(read.to_spki() == spki && read.to_expanded() == *ours.to_expanded_bytes(), "{form:?}");
        }
    }
}

fn same_key<Theirs: Peer, P: ParameterSet>(backend: Backend) -> (SigningKey<P>, Theirs, Vec<u8>) {
    let ours = SigningKey::<P>::from_seed_on(backend, &[7; 32]);
    let theirs = Theirs::from_pkcs8(&ours.to_der(PrivateKeyForm::Seed).unwrap()).unwrap();
    let spki = ours.verifying_key().to_der();
    (ours, theirs, spki)
}

fn signatures_and_contexts<Theirs: Peer, P: ParameterSet>(backend: Backend) {
    let (ours, theirs, spki) = same_key::<Theirs, P>(backend);
    for message in [&b""[..], b"message", &[0xa5; 1000]] {
        for context in [&b""[..], b"registry", &[0xff; 255]] {
            let deterministic = theirs.sign(message, context, false);
            assert!(ours.sign_deterministic(message, context).unwrap().as_bytes() == deterministic);

            let by_us = ours.sign(message, context).unwrap();
            let by_them = Signature::from_bytes(&theirs.sign(message, context, true)).unwrap();
            assert!(by_us.as_bytes() != deterministic && by_them.as_bytes() != deterministic);
            for (context, valid) in [(context, true), (b"other", false)] {
                assert_eq!(Theirs::verify(&spki, message, context, by_us.as_bytes()), valid);
                assert_eq!(ours.verifying_key().verify(message, context, &by_them).is_ok(), valid);
            }
        }
    }
}

fn external_mu<Theirs: Peer, P: ParameterSet>(backend: Backend) {
    let (ours, theirs, spki) = same_key::<Theirs, P>(backend);
    let [mu, other] = [b"m", b"n"].map(|message| Mu::new(&ours, message, b"c").unwrap());
    assert!(ours.sign_mu_deterministic(&mu).unwrap().as_bytes() == theirs.sign_mu(mu.as_bytes(), false));

    let by_us = ours.sign_mu(&mu).unwrap();
    let by_them = Signature::from_bytes(&theirs.sign_mu(mu.as_bytes(), true)).unwrap();
    assert!(Theirs::verify(&spki, b"m", b"c", by_us.as_bytes()));
    ours.verifying_key().verify(b"m", b"c", &by_them).unwrap();
    for (mu, valid) in [(mu, true), (other, false)] {
        assert_eq!(Theirs::verify_mu(&spki, mu.as_bytes(), by_us.as_bytes()), valid);
        assert_eq!(ours.verifying_key().verify_mu(&mu, &by_them).is_ok(), valid);
    }
}
