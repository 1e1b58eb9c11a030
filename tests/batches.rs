//! A batch gives what single calls give, whatever its size and whatever else is in it.

mod common;

use common::{Stream, fixed_key, with_bit_flipped};
use mldsa_simd::{Backend, Error, ParameterSet, Signature, SigningKey, VerifyingKey};

test_everywhere!(
    signing_matches_single_calls,
    hedged_items_get_their_own_randomness,
    verdicts_under_one_key,
    verdicts_under_mixed_keys
);

/// Around every number of lanes, and past any window.
const SIZES: [usize; 14] = [0, 1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 33, 65, 130];
const LARGEST: usize = SIZES[SIZES.len() - 1];

/// Messages that end in different blocks of the sponge, and now and then a context that is too long.
fn texts() -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut stream = Stream::new("batches");
    let text = |i: usize| {
        let message_len = [0, 69, 70, 71, 206, 5000, stream.below(600)][i % 7];
        let context_len = if i % 11 == 6 { 256 } else { [0, 0, 0, 255, stream.below(256)][i % 5] };
        (stream.bytes(message_len), stream.bytes(context_len))
    };
    (0..LARGEST).map(text).collect()
}

/// Holds `batch` to `single` on runs of every size, each from a few starting points.
fn assert_batches_match<I, T: PartialEq>(
    items: &[I],
    single: impl Fn(&I) -> T,
    batch: impl Fn(&[I]) -> Vec<T>,
) {
    let expected: Vec<T> = items.iter().map(single).collect();
    for size in SIZES {
        for start in [0, 1, 6].into_iter().filter(|start| start + size <= items.len()) {
            let run = start..start + size;
            assert!(batch(&items[run.clone()]) == expected[run], "{size} items from {start}");
        }
    }
}

fn bytes<P: ParameterSet>(signature: Result<Signature<P>, Error>) -> Result<Vec<u8>, Error> {
    signature.map(|signature| signature.as_bytes().to_vec())
}

fn signing_matches_single_calls<P: ParameterSet>(backend: Backend) {
    let (key, texts) = (fixed_key::<P>(backend), texts());
    let items: Vec<_> = texts.iter().map(|(message, context)| (&message[..], &context[..])).collect();
    assert_batches_match(
        &items,
        |(message, context)| bytes(key.sign_deterministic(message, context)),
        |items| key.sign_batch_deterministic(items).into_iter().map(bytes).collect(),
    );
}

fn hedged_items_get_their_own_randomness<P: ParameterSet>(backend: Backend) {
    let key = fixed_key::<P>(backend);
    let items = [(&b"the same"[..], &b""[..]); LARGEST];
    let batches = [
        key.sign_batch(&items),
        key.sign_batch_with_rng(&items, &mut Stream::new("")),
        key.sign_batch_deterministic(&items[..1]),
    ];
    let mut seen = std::collections::HashSet::new();
    for signature in batches.into_iter().flatten().map(Result::unwrap) {
        assert_eq!(key.verifying_key().verify(b"the same", b"", &signature), Ok(()));
        seen.insert(signature.as_bytes().to_vec());
    }
    assert_eq!(seen.len(), 2 * LARGEST + 1);
}

/// Item i's signature. Every third is spoiled: in c̃, in z, in the hints, or by a z out of bounds.
fn signature<P: ParameterSet>(
    key: &SigningKey<P>,
    i: usize,
    (message, context): &(Vec<u8>, Vec<u8>),
) -> Signature<P> {
    let valid = key.sign_deterministic(message, &context[..context.len().min(255)]).unwrap();
    let valid = valid.as_bytes();
    let bytes = match i % 12 {
        1 => with_bit_flipped(valid, 0),
        4 => with_bit_flipped(valid, 8 * 1000),
        7 => with_bit_flipped(valid, 8 * valid.len() - 1),
        10 => [&valid[..1000], &[0; 8], &valid[1008..]].concat(),
        _ => valid.to_vec(),
    };
    Signature::from_bytes(&bytes).unwrap()
}

fn verdicts_under_one_key<P: ParameterSet>(backend: Backend) {
    let (key, texts) = (fixed_key::<P>(backend), texts());
    let (public, prepared) = (key.verifying_key(), key.verifying_key().prepare());
    let signatures: Vec<_> = texts.iter().enumerate().map(|(i, text)| signature(&key, i, text)).collect();
    let items: Vec<_> = texts
        .iter()
        .zip(&signatures)
        .map(|((m, context), signature)| (&m[..], &context[..], signature))
        .collect();
    assert_batches_match(
        &items,
        |(m, context, signature)| public.verify(m, context, signature),
        |items| prepared.verify_batch(items),
    );
    for (i, verdict) in prepared.verify_batch(&items).into_iter().enumerate() {
        assert_eq!(verdict.is_ok(), i % 3 != 1 && i % 11 != 6, "item {i}");
    }
}

fn verdicts_under_mixed_keys<P: ParameterSet>(backend: Backend) {
    let texts = texts();
    // Some keys come twice in a row, and now and then an item names its neighbour's.
    let keys: Vec<_> =
        (0..=LARGEST).map(|i| SigningKey::<P>::from_seed_on(backend, &[(i * 2 / 3) as u8; 32])).collect();
    let named = |i: usize| keys[i + usize::from(i % 15 == 2)].verifying_key();
    let signatures: Vec<_> = texts.iter().enumerate().map(|(i, text)| signature(&keys[i], i, text)).collect();
    let items: Vec<_> =
        (0..LARGEST).map(|i| (named(i), &texts[i].0[..], &texts[i].1[..], &signatures[i])).collect();
    assert_batches_match(
        &items,
        |(public, m, context, signature)| public.verify(m, context, signature),
        VerifyingKey::verify_batch,
    );
    for (i, verdict) in VerifyingKey::verify_batch(&items).into_iter().enumerate() {
        assert_eq!(verdict.is_ok(), i % 3 != 1 && i % 11 != 6 && i % 15 != 2, "item {i}");
    }
}
