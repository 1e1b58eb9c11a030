use mldsa_simd::{
    AnyParameterSet, AnySignature, AnySigningKey, AnyVerifyingKey, Backend, Error, Mu, ParameterSet,
};

use crate::common::{Stream, fixed_key};

crate::test_everywhere!(a_key_of_any_set_acts_as_the_typed_one);

fn a_key_of_any_set_acts_as_the_typed_one<P: ParameterSet>(backend: Backend) {
    let (typed, set) = (fixed_key::<P>(backend), P::NAME.parse::<AnyParameterSet>().unwrap());
    let lengths = [set.public_key_len(), set.expanded_key_len(), set.signature_len()];
    assert_eq!(lengths, [P::PUBLIC_KEY_LEN, P::EXPANDED_KEY_LEN, P::SIGNATURE_LEN]);

    let from_seed = AnySigningKey::from_seed_on(backend, set, typed.seed().unwrap());
    let imported = AnySigningKey::from_expanded_bytes_on(backend, &typed.to_expanded_bytes()).unwrap();
    let public = AnyVerifyingKey::from_bytes(typed.verifying_key().as_bytes()).unwrap().with_backend(backend);
    for key in [from_seed, imported] {
        assert_eq!((key.parameter_set(), key.backend(), key.verifying_key()), (set, backend, public.clone()));
        let deterministic = key.sign_deterministic(b"m", b"c").unwrap();
        assert_eq!(deterministic.as_bytes(), typed.sign_deterministic(b"m", b"c").unwrap().as_bytes());
        let hedged = key.sign_with_rng(b"m", b"c", &mut Stream::new("rnd")).unwrap();
        assert_eq!(
            hedged.as_bytes(),
            typed.sign_with_rng(b"m", b"c", &mut Stream::new("rnd")).unwrap().as_bytes()
        );

        let signature = key.sign(b"m", b"c").unwrap();
        assert_ne!(signature, deterministic);
        let prepared = public.prepare();
        for (context, verdict) in [(b"c", Ok(())), (b"d", Err(Error::InvalidSignature))] {
            assert_eq!(public.verify(b"m", context, &signature), verdict);
            assert_eq!(prepared.verify(b"m", context, &signature), verdict);
            assert_eq!(public.verify_mu(&Mu::new(&prepared, b"m", context).unwrap(), &signature), verdict);
        }

        let signature = key.sign(b"m", &[0; 255]).unwrap();
        assert_eq!(public.verify(b"m", &[0; 255], &signature), Ok(()));
        for error in [
            key.sign(b"m", &[0; 256]).err(),
            key.sign_deterministic(b"m", &[0; 256]).err(),
            key.sign_with_rng(b"m", &[0; 256], &mut Stream::new("rnd")).err(),
            public.verify(b"m", &[0; 256], &signature).err(),
            prepared.verify(b"m", &[0; 256], &signature).err(),
        ] {
            assert!(matches!(error, Some(Error::ContextTooLong { actual: 256, .. })));
        }
    }
}

#[test]
fn generation_draws_the_seed_from_the_generator() {
    let key = AnySigningKey::generate_with_rng(AnyParameterSet::MlDsa65, &mut Stream::new("seed")).unwrap();
    assert_eq!(key.seed(), Some(&Stream::new("seed").array()));
}

#[test]
fn lengths_of_no_set_and_signatures_of_another_are_refused() {
    let error = AnyVerifyingKey::from_bytes(&[0; 1313]).unwrap_err();
    assert_eq!(error.to_string(), "no ML-DSA public key is 1313 bytes long");
    assert!(matches!(AnySignature::from_bytes(&[]), Err(Error::UnknownLength { actual: 0, .. })));
    assert!(matches!(AnySigningKey::from_expanded_bytes(&[0; 32]), Err(Error::UnknownLength { .. })));

    let [small, _, large] = AnyParameterSet::ALL.map(|set| AnySigningKey::from_seed(set, &[7; 32]));
    let verdict = small.verifying_key().verify(b"", b"", &large.sign(b"", b"").unwrap());
    assert!(matches!(verdict, Err(Error::InvalidLength { expected: 2420, actual: 4627, .. })));
}

#[test]
fn names_parse() {
    for name in ["65", "ML-DSA-65", "mldsa65", "ml_dsa_65"] {
        assert_eq!(name.parse(), Ok(AnyParameterSet::MlDsa65));
    }
    for name in ["", "6", "6.5", "650", "ML-KEM-65", "ML-DSA"] {
        assert_eq!(name.parse::<AnyParameterSet>(), Err(Error::UnknownParameterSet));
    }
}
