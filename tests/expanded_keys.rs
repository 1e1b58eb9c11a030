//! Import of expanded keys: ρ ‖ K ‖ tr ‖ s1 ‖ s2 ‖ t0, with every part checked.

mod common;

use common::model::{Params, bit_length, put_bits};
use common::{Stream, fixed_key, with_bit_flipped};
use mldsa_simd::{Backend, Error, ParameterSet, SigningKey};

test_everywhere!(
    export_and_import_agree,
    secrets_out_of_range_are_refused,
    wrong_t0_is_refused,
    wrong_tr_is_refused,
    other_damage_is_refused
);

const K_START: usize = 32;
const TR_START: usize = 64;
const S1_START: usize = 128;
const T0_BITS: usize = 13;

fn refusal<P: ParameterSet>(backend: Backend, bytes: &[u8]) -> Option<Error> {
    SigningKey::<P>::from_expanded_bytes_on(backend, bytes).err()
}

fn t0_start<P: ParameterSet>() -> usize {
    P::EXPANDED_KEY_LEN - Params::of::<P>().k * 32 * T0_BITS
}

/// Every index in some polynomial, and both ends of every polynomial, counted from the first.
fn coefficients(polys: usize) -> impl Iterator<Item = usize> {
    let ends = (0..polys).flat_map(|poly| [256 * poly, 256 * poly + 255]);
    (0..256).map(move |index| 256 * (index % polys) + index).chain(ends)
}

fn export_and_import_agree<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let bytes = key.to_expanded_bytes();
    let imported = SigningKey::<P>::from_expanded_bytes_on(backend, &bytes).unwrap();
    assert_eq!((key.seed(), imported.seed()), (Some(&[7; 32]), None));
    let signature = key.sign_deterministic(b"message", b"").unwrap();
    for twin in [imported.clone(), imported, key.clone()] {
        assert_eq!(twin.backend(), backend);
        assert_eq!(twin.to_expanded_bytes(), bytes);
        assert_eq!(twin.verifying_key().as_bytes(), key.verifying_key().as_bytes());
        assert_eq!(twin.sign_deterministic(b"message", b"").unwrap().as_bytes(), signature.as_bytes());
    }

    // Nothing else depends on K, so any K makes a valid key, with signatures of its own.
    let other =
        SigningKey::<P>::from_expanded_bytes_on(backend, &with_bit_flipped(&bytes, 8 * K_START)).unwrap();
    let other = other.sign_deterministic(b"message", b"").unwrap();
    assert_ne!(other.as_bytes(), signature.as_bytes());
    assert_eq!(key.verifying_key().verify(b"message", b"", &other), Ok(()));
}

fn secrets_out_of_range_are_refused<P: ParameterSet>(backend: Backend) {
    let Params { k, l, eta, .. } = Params::of::<P>();
    let width = bit_length(2 * eta);
    let valid = fixed_key::<P>(backend).to_expanded_bytes();
    for coefficient in coefficients(l + k) {
        for field in 2 * eta + 1..1 << width {
            let mut bytes = valid.to_vec();
            put_bits(&mut bytes[S1_START..], coefficient * width, width, field);
            assert_eq!(
                refusal::<P>(backend, &bytes),
                Some(Error::SecretOutOfRange),
                "{field} at {coefficient}"
            );
        }
    }
}

fn wrong_t0_is_refused<P: ParameterSet>(backend: Backend) {
    let valid = fixed_key::<P>(backend).to_expanded_bytes();
    for coefficient in coefficients(Params::of::<P>().k) {
        let bit = 8 * t0_start::<P>() + coefficient * T0_BITS + coefficient % T0_BITS;
        assert_eq!(
            refusal::<P>(backend, &with_bit_flipped(&valid, bit)),
            Some(Error::InconsistentT0),
            "bit {bit}"
        );
    }
    // Two equal faults must not cancel, in one polynomial or in two.
    let first = 8 * t0_start::<P>();
    for second in [first + 8, first + 256 * T0_BITS] {
        let bytes = with_bit_flipped(&with_bit_flipped(&valid, first), second);
        assert_eq!(refusal::<P>(backend, &bytes), Some(Error::InconsistentT0), "bit {second}");
    }
}

fn wrong_tr_is_refused<P: ParameterSet>(backend: Backend) {
    let valid = fixed_key::<P>(backend).to_expanded_bytes();
    for byte in TR_START..S1_START {
        let bytes = with_bit_flipped(&valid, 8 * byte + byte % 8);
        assert_eq!(refusal::<P>(backend, &bytes), Some(Error::InconsistentTr), "byte {byte}");
    }
}

fn other_damage_is_refused<P: ParameterSet>(backend: Backend) {
    let valid = fixed_key::<P>(backend).to_expanded_bytes();
    let mut stream = Stream::new("expanded keys");
    let mut cases: Vec<Vec<u8>> = (0..K_START).map(|byte| with_bit_flipped(&valid, 8 * byte)).collect();
    cases.extend([0, 0xff].map(|byte| vec![byte; valid.len()]));
    for _ in 0..50 {
        let secret_bit = 8 * S1_START + stream.below(8 * (t0_start::<P>() - S1_START));
        cases.push(with_bit_flipped(&valid, secret_bit));
        cases.push(stream.bytes(valid.len()));
    }
    for (number, bytes) in cases.iter().enumerate() {
        let error = refusal::<P>(backend, bytes);
        assert!(
            matches!(error, Some(Error::SecretOutOfRange | Error::InconsistentT0 | Error::InconsistentTr)),
            "case {number}: {error:?}"
        );
    }
}
