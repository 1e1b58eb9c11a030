//! Keys and signatures that are chosen to make a batch or a cache slow, against one-shot calls.

use mldsa_simd::{KeyCache, ParameterSet, Signature, VerifyingKey};

use crate::ratio::row;
use crate::transactions::{
    Transaction, block, in_batches, in_one_call, in_one_call_through, one_shot, through,
};

const LEN: usize = 2048;
/// Room for 50 to 170 keys, by parameter set.
const BUDGET: usize = 4 << 20;

/// Any bytes are a key, and refusing a signature under it takes all the work of accepting one.
fn with_key_numbered<P: ParameterSet>(tx: &Transaction<P>, at: usize, number: usize) -> Transaction<P> {
    let mut key = tx.key.as_bytes().to_vec();
    key[at..][..2].copy_from_slice(&(number as u16).to_be_bytes());
    Transaction { key: VerifyingKey::from_bytes(&key).unwrap(), ..tx.clone() }
}

/// Ones break the bound on z, and the encoding of the hints.
fn with_ones_in_signature<P: ParameterSet>(tx: Transaction<P>, at: usize) -> Transaction<P> {
    let mut signature = tx.signature.as_bytes().to_vec();
    signature[at..][..8].fill(0xff);
    Transaction { signature: Signature::from_bytes(&signature).unwrap(), ..tx }
}

pub fn rows<P: ParameterSet>() {
    let valid = &block::<P>(1, 1)[0];
    let key = |number| with_key_numbered(valid, 0, number);
    let bad_hints = |tx| with_ones_in_signature(tx, P::SIGNATURE_LEN - 8);
    let scrambled = |i: usize| i * 1237 % LEN;
    let streams: [(&str, &dyn Fn(usize) -> _); 12] = [
        ("differ in their last bytes", &|i| with_key_numbered(valid, P::PUBLIC_KEY_LEN - 2, scrambled(i))),
        ("share both ends", &|i| with_key_numbered(valid, P::PUBLIC_KEY_LEN - 10, scrambled(i))),
        ("come twice", &|i| key(i / 2)),
        ("come three times", &|i| key(i / 3)),
        ("go round, too many to hold", &|i| key(i % 256)),
        ("differ, with bad hints", &|i| bad_hints(key(i))),
        ("repeat, with bad hints", &|i| bad_hints(key(i % 16))),
        ("come three times, with z out of bounds", &|i| with_ones_in_signature(key(i / 3), 100)),
        ("differ, with bad hints in 63 of 64", &|i| if i % 64 == 0 { key(i) } else { bad_hints(key(i)) }),
        ("differ, with bad hints in every other", &|i| if i % 2 == 0 { key(i) } else { bad_hints(key(i)) }),
        ("come 64 times, with bad hints in 63", &|i| {
            if i % 64 == 0 { key(i / 64) } else { bad_hints(key(i / 64)) }
        }),
        ("differ, with bad hints and long messages", &|i| Transaction {
            message: vec![1; 16 << 10],
            ..bad_hints(key(i))
        }),
    ];
    for (keys, transaction) in streams {
        let stream: Vec<_> = (0..LEN).map(transaction).collect();
        let against_one_shot = |how: &str, run: &dyn Fn() -> _| {
            row::<P>(&format!("Hostile keys that {keys}: {how} / one-shot calls"), run, || one_shot(&stream));
        };
        against_one_shot("a batch", &|| in_one_call(&stream));
        against_one_shot("a new cache", &|| through(&KeyCache::new(BUDGET), &stream));
        against_one_shot("a batch through a new cache", &|| {
            in_one_call_through(&KeyCache::new(BUDGET), &stream)
        });
    }

    let stream: Vec<_> = (0..LEN / 2).map(key).collect();
    for len in [1, 2, 3, 4, 5, 9] {
        let name = format!("Hostile keys that differ, in batches of {len} / one-shot calls");
        row::<P>(&name, || in_batches(&stream, len), || one_shot(&stream));
    }
}
