use mldsa_simd::AnyParameterSet::{MlDsa65, MlDsa87};
use mldsa_simd::{AnySigningKey, Error, derive_seed};
use sha2::{Digest, Sha256};

use crate::counting_seed;

/// The first two are the published values of the `kxco-post-quantum` package.
#[test]
fn known_masters_give_known_keys() {
    for (set, master, label, expected) in [
        (
            MlDsa65,
            &[0; 32][..],
            "platform-v1",
            "dc29825b2f9cc9f1671ca499c27d013c2b4ac86e1c6ce365f40556ec82916e57",
        ),
        (MlDsa65, &[0xff; 32], "test", "b5efe3602d7d87e29ce642ff44a682ded5408e43b965b2a22e5aedec0d8ab9aa"),
        (
            MlDsa87,
            &[0; 32],
            "ml-dsa-87-v1",
            "1cdbee8ffb2674223918845793d8e7f06411313344164a59f58c33acaba71b5f",
        ),
        (
            MlDsa87,
            &counting_seed(0)[..16],
            "clé-1",
            "6a4644eb19d72f48a8fe8d032a1148407fde655f5ae2c29849071db3ad0fe8e9",
        ),
    ] {
        let key = AnySigningKey::from_master(set, master, label).unwrap();
        let digest = Sha256::digest(key.verifying_key().as_bytes());
        assert_eq!(digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), expected);
    }
}

#[test]
fn a_short_master_or_an_empty_label_is_refused() {
    assert!(matches!(
        AnySigningKey::from_master(MlDsa65, &[0; 15], "a"),
        Err(Error::MasterTooShort { actual: 15, .. })
    ));
    assert_eq!(AnySigningKey::from_master(MlDsa65, &[0; 16], "").unwrap_err(), Error::EmptyLabel);
}

#[test]
fn a_seed_of_any_length_starts_with_the_keys() {
    let mut seed = [0; 16321];
    derive_seed(&[0; 16], "a", &mut seed[..16320]).unwrap();
    assert_eq!(AnySigningKey::from_master(MlDsa65, &[0; 16], "a").unwrap().seed(), seed.first_chunk());
    let error = derive_seed(&[0; 16], "a", &mut seed).unwrap_err();
    assert_eq!(error.to_string(), "a derived seed must be at most 16320 bytes, not 16321");
}
