//! The race's jobs, for this library and for `mldsa-native-rs`, on the same keys and messages.

use std::array::from_fn;

use mldsa_simd::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, Signature, SigningKey, VerifyingKey};
use race_abi::{Calls, Ceiling, Keys, Message, Sig};

use crate::measured;

#[path = "../../peers/contenders/mldsa-native/src/lib.rs"]
mod peer;

/// Signing needs many, to average over its rejections.
const MESSAGES: usize = 16;

pub fn all() {
    let [small, middle, large] = peer::enter(Ceiling::Portable).0;
    of_set::<MlDsa44>(small);
    of_set::<MlDsa65>(middle);
    of_set::<MlDsa87>(large);
}

fn of_set<P: ParameterSet>(peer: Calls) {
    let run = |who: &str, job: &str, count: usize, work: &mut dyn FnMut(usize)| {
        work(0);
        measured(&format!("{who} {job} {} {count}", P::NAME), || (0..count).for_each(work));
    };
    let (seed, messages): (_, [Message; MESSAGES]) = ([7; 32], from_fn(|i| [i as u8; _]));
    let (mut keys, mut sigs) = (Keys::BLANK, [Sig::BLANK; MESSAGES]);
    run("peer", "keygen", 1, &mut |_| (peer.keygen)(&seed, &mut keys));
    run("peer", "sign", MESSAGES, &mut |i| (peer.sign)(&keys, &messages[i], &mut sigs[i]));
    run("peer", "verify", 2, &mut |i| assert!((peer.verify)(&keys, &messages[i], &sigs[i])));

    // Comparing our outputs with the peer's stands in for copying them out.
    let (public, expanded) = (&keys.public[..P::PUBLIC_KEY_LEN], &keys.expanded[..P::EXPANDED_KEY_LEN]);
    let signature = |i: usize| Signature::<P>::from_bytes(&sigs[i].0[..P::SIGNATURE_LEN]).unwrap();
    let sign = |key: &SigningKey<P>, i: usize| {
        assert!(
            *key.sign_deterministic(&messages[i], b"").unwrap().as_bytes() == sigs[i].0[..P::SIGNATURE_LEN]
        );
    };
    let (held, decode) = (SigningKey::from_seed(&seed), || VerifyingKey::<P>::from_bytes(public).unwrap());
    let prepared = decode().prepare();
    run("ours", "keygen", 1, &mut |_| {
        let key = SigningKey::<P>::from_seed(&seed);
        assert!(key.verifying_key().as_bytes() == public && key.to_expanded_bytes()[..] == *expanded);
    });
    run("ours", "sign", MESSAGES, &mut |i| sign(&SigningKey::from_expanded_bytes(expanded).unwrap(), i));
    run("ours", "verify", 2, &mut |i| decode().verify(&messages[i], b"", &signature(i)).unwrap());
    run("ours", "sign-held", MESSAGES, &mut |i| sign(&held, i));
    run("ours", "verify-prepared", 2, &mut |i| prepared.verify(&messages[i], b"", &signature(i)).unwrap());
}
