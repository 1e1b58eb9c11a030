//! Hedged signing and key generation use all the randomness they are given, and fail without it.

mod common;

use std::{fmt, io};

use common::{Stream, accepts, fixed_key};
use mldsa_simd::{Backend, Error, Mu, ParameterSet, SigningKey, hazmat};

test_everywhere!(
    a_failing_generator_is_an_error,
    the_generator_supplies_the_seed_and_rnd,
    the_system_never_repeats_itself,
    debug_output_is_the_same_for_any_secret
);

/// Fills the buffer, as a source that fails late may, and then reports an error.
struct Failing;

impl rand_core::TryRng for Failing {
    type Error = io::Error;

    fn try_next_u32(&mut self) -> io::Result<u32> {
        Err(io::ErrorKind::Other.into())
    }

    fn try_next_u64(&mut self) -> io::Result<u64> {
        Err(io::ErrorKind::Other.into())
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> io::Result<()> {
        out.fill(0xaa);
        Err(io::ErrorKind::Other.into())
    }
}

impl rand_core::TryCryptoRng for Failing {}

fn a_failing_generator_is_an_error<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let mu = Mu::new(&key, b"message", b"").unwrap();
    assert_eq!(SigningKey::<P>::generate_with_rng(&mut Failing).err(), Some(Error::Randomness));
    assert_eq!(key.sign_with_rng(b"message", b"", &mut Failing).err(), Some(Error::Randomness));
    assert_eq!(key.sign_mu_with_rng(&mu, &mut Failing).err(), Some(Error::Randomness));
    let batch = key.sign_batch_with_rng(&[(&b"message"[..], &b""[..]); 100], &mut Failing);
    assert_eq!(batch.into_iter().map(Result::err).collect::<Vec<_>>(), vec![Some(Error::Randomness); 100]);
}

fn the_generator_supplies_the_seed_and_rnd<P: ParameterSet>(backend: Backend) {
    let rng = || Stream::new("generator");
    let first_draw = rng().array();
    let key = SigningKey::<P>::from_seed_on(backend, &first_draw);
    let generated = SigningKey::<P>::generate_with_rng(&mut rng()).unwrap();
    assert_eq!(generated.seed(), Some(&first_draw));
    assert_eq!(generated.to_expanded_bytes(), key.to_expanded_bytes());

    let mu = Mu::new(&key, b"message", b"").unwrap();
    let expected = hazmat::sign_mu_with_rnd(&key, &mu, &first_draw).unwrap();
    assert_eq!(key.sign_with_rng(b"message", b"", &mut rng()).unwrap().as_bytes(), expected.as_bytes());
    assert_eq!(key.sign_mu_with_rng(&mu, &mut rng()).unwrap().as_bytes(), expected.as_bytes());
    assert_ne!(key.sign_mu_deterministic(&mu).unwrap().as_bytes(), expected.as_bytes());
}

fn the_system_never_repeats_itself<P: ParameterSet>(backend: Backend) {
    let generate = || SigningKey::<P>::generate().unwrap();
    assert_ne!(generate().seed(), generate().seed());

    let key = fixed_key::<P>(backend);
    let mu = Mu::new(&key, b"message", b"").unwrap();
    let signatures = [
        key.sign(b"message", b""),
        key.sign(b"message", b""),
        key.sign_mu(&mu),
        key.sign_mu(&mu),
        key.sign_mu_deterministic(&mu),
    ]
    .map(Result::unwrap);
    for (i, signature) in signatures.iter().enumerate() {
        assert!(accepts(key.verifying_key(), b"message", b"", signature));
        assert!(signatures[..i].iter().all(|earlier| earlier.as_bytes() != signature.as_bytes()));
    }
}

fn debug_output_is_the_same_for_any_secret<P: ParameterSet>(backend: Backend)
where
    SigningKey<P>: fmt::Debug,
{
    // Two keys with one public key: one has a seed, and they differ in K.
    let key = fixed_key::<P>(backend);
    let other = common::with_bit_flipped(&key.to_expanded_bytes(), 8 * 32);
    let other = SigningKey::<P>::from_expanded_bytes_on(backend, &other).unwrap();
    assert_eq!(format!("{key:?}"), format!("{other:?}"));
}
