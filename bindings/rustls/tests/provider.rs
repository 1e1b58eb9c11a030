//! rustls against itself, with ML-DSA added to ring's provider.

mod common;

use std::sync::{Arc, LazyLock};

use common::Refusal::{ByClient, ByServer};
use common::{Identity, client, handshake, server};
use mldsa_rustls::{KeyCache, SigningKey, with_ml_dsa, with_ml_dsa_cached};
use mldsa_simd::AnyParameterSet::{self, MlDsa44, MlDsa65, MlDsa87};
use mldsa_simd::PrivateKeyForm;
use rustls::CertificateError::{BadSignature, UnsupportedSignatureAlgorithmForPublicKeyContext};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::CertifiedKey;
use rustls::{Error, InconsistentKeys, PeerIncompatible, SignatureScheme};

static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| with_ml_dsa(without_ml_dsa()).into());

#[expect(deprecated, reason = "for having nothing post-quantum, which is what these tests need")]
fn without_ml_dsa() -> CryptoProvider {
    ring::default_provider()
}

fn cached() -> (Arc<CryptoProvider>, &'static KeyCache) {
    let cache = Box::leak(Box::new(KeyCache::new(4 << 20)));
    (with_ml_dsa_cached(without_ml_dsa(), cache).into(), cache)
}

/// The error for these credentials, which must be the same whichever side shows them.
fn refusal(provider: &Arc<CryptoProvider>, root: &Identity, bad: CertifiedKey) -> Error {
    let good = root.issue("localhost", MlDsa44).load(provider);
    let of_server = handshake(&client(provider, root, None), &server(provider, bad.clone(), None));
    let of_client = handshake(&client(provider, root, Some(bad)), &server(provider, good, Some(root)));
    let Err(ByClient(error)) = of_server else { panic!("the client did not refuse: {of_server:?}") };
    assert_eq!(of_client.unwrap_err(), ByServer(error.clone()));
    error
}

#[test]
fn every_set_works_in_every_place_of_a_chain() {
    let mut sets = AnyParameterSet::ALL;
    for _ in 0..sets.len() {
        let root = Identity::root(sets[0]);
        let (ours, theirs) =
            (root.issue("middle", sets[1]).issue("localhost", sets[2]), root.issue("localhost", sets[1]));
        let server = server(&PROVIDER, ours.load(&PROVIDER), Some(&root));
        let connection = handshake(&client(&PROVIDER, &root, Some(theirs.load(&PROVIDER))), &server).unwrap();
        assert_eq!(connection.peer_certificates().unwrap(), theirs.chain);
        let anonymous = handshake(&client(&PROVIDER, &root, None), &server);
        assert_eq!(anonymous.unwrap_err(), ByServer(Error::NoCertificatesPresented));
        sets.rotate_left(1);
    }
}

#[test]
fn every_form_of_pkcs8_is_loaded() {
    let identity = Identity::root(MlDsa65);
    for form in [PrivateKeyForm::Seed, PrivateKeyForm::Expanded, PrivateKeyForm::Both] {
        let key = CertifiedKey::from_der(identity.chain.clone(), identity.pkcs8(form), &PROVIDER).unwrap();
        assert_eq!(key.keys_match(), Ok(()));
    }
}

#[test]
fn a_wrong_key_or_set_is_refused_on_loading_and_by_the_peer() {
    let root = Identity::root(MlDsa65);
    let holder = root.issue("localhost", MlDsa65);
    for set in AnyParameterSet::ALL {
        let thief = root.issue("localhost", set);
        let loaded =
            CertifiedKey::from_der(holder.chain.clone(), thief.pkcs8(PrivateKeyForm::Seed), &PROVIDER);
        assert_eq!(loaded.unwrap_err(), InconsistentKeys::KeyMismatch.into());

        let unchecked = CertifiedKey::new(holder.chain.clone(), Arc::new(SigningKey::from(thief.key)));
        match refusal(&PROVIDER, &root, unchecked) {
            Error::InvalidCertificate(BadSignature) => assert_eq!(set, MlDsa65),
            Error::InvalidCertificate(UnsupportedSignatureAlgorithmForPublicKeyContext { .. }) => {
                assert_ne!(set, MlDsa65);
            }
            error => panic!("{error:?}"),
        }
    }
}

#[test]
fn a_tampered_chain_is_refused_with_and_without_a_warm_cache() {
    let root = Identity::root(MlDsa87);
    let holder = root.issue("middle", MlDsa65).issue("localhost", MlDsa44);
    for provider in [PROVIDER.clone(), cached().0] {
        let good = holder.load(&provider);
        for _ in 0..3 {
            handshake(&client(&provider, &root, None), &server(&provider, good.clone(), None)).unwrap();
        }
        for index in 0..holder.chain.len() {
            // Within the subject's public key, and within the signature.
            for at in [500, holder.chain[index].len() - 500] {
                let (mut bad, mut der) = (good.clone(), holder.chain[index].to_vec());
                der[at] ^= 1;
                bad.cert[index] = der.into();
                assert_eq!(refusal(&provider, &root, bad), BadSignature.into());
            }
        }
        let impostor = Identity::root(MlDsa87).issue("localhost", MlDsa44);
        assert_eq!(refusal(&provider, &root, impostor.load(&provider)), BadSignature.into());
    }
}

#[test]
fn the_cache_keeps_the_authorities_and_no_peer() {
    let ((provider, cache), root) = (cached(), Identity::root(MlDsa87));
    let holder = root.issue("middle", MlDsa65).issue("localhost", MlDsa44);
    let (client, server) = (client(&provider, &root, None), server(&provider, holder.load(&provider), None));
    for _ in 0..10 {
        handshake(&client, &server).unwrap();
    }
    assert_eq!((cache.stats().keys, cache.stats().misses, cache.stats().hits), (2, 2 * 3, 2 * 7));
}

#[test]
fn a_client_without_ml_dsa_or_tls_13_is_incompatible() {
    let root = Identity::root(MlDsa44);
    let server = server(&PROVIDER, root.issue("localhost", MlDsa44).load(&PROVIDER), None);
    let refusal =
        |provider: CryptoProvider| handshake(&client(&provider.into(), &root, None), &server).unwrap_err();
    assert_eq!(refusal(without_ml_dsa()), ByServer(PeerIncompatible::NoSignatureSchemesInCommon.into()));

    let mut only_tls_12 = CryptoProvider::clone(&PROVIDER);
    only_tls_12.cipher_suites.retain(|suite| suite.tls13().is_none());
    let refusal = refusal(only_tls_12);
    assert!(matches!(refusal, ByServer(Error::PeerIncompatible(_))), "{refusal:?}");
}

#[test]
fn the_providers_own_algorithms_stay_and_its_ml_dsa_is_replaced() {
    let own = without_ml_dsa().signature_verification_algorithms;
    let twice = with_ml_dsa(with_ml_dsa(without_ml_dsa())).signature_verification_algorithms;
    let ours = vec![SignatureScheme::ML_DSA_44, SignatureScheme::ML_DSA_65, SignatureScheme::ML_DSA_87];
    assert_eq!(twice.supported_schemes(), [ours, own.supported_schemes()].concat());
    assert_eq!(twice.all.len(), 3 + own.all.len());

    let ed25519 =
        [&b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"[..], &[7; 32]].concat();
    let key = PROVIDER.key_provider.load_private_key(PrivateKeyDer::Pkcs8(ed25519.into())).unwrap();
    assert!(key.choose_scheme(&[SignatureScheme::ED25519]).is_some());
}

#[test]
fn a_damaged_key_gives_its_cause() {
    let both = Identity::root(MlDsa44).pkcs8(PrivateKeyForm::Both).secret_der().to_vec();
    let mut inconsistent = both.clone();
    inconsistent[100] ^= 1;
    for (der, cause) in [
        (inconsistent, "the expanded key does not match the seed"),
        (both[..100].into(), "the PKCS#8 private key is malformed or cut off"),
    ] {
        let error = PROVIDER.key_provider.load_private_key(PrivateKeyDer::Pkcs8(der.into())).unwrap_err();
        assert_eq!(error, Error::General(format!("failed to load the private key: {cause}")));
    }
}
