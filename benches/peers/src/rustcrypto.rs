//! RustCrypto's `ml-dsa`. The race compiles this at default flags, the tuned library for x86-64-v3.

use std::sync::OnceLock;

use ml_dsa::{ExpandedSigningKey, Signature, SigningKey, VerifyingKey};

use crate::abi::{Keys, Message, Peer, Seed, Sig};

macro_rules! peer {
    ($set:ty, $public_len:literal, $expanded_len:literal, $signature_len:literal) => {{
        #[allow(deprecated, reason = "the race times this very import")]
        fn signing_key(keys: &Keys) -> ExpandedSigningKey<$set> {
            ExpandedSigningKey::from_expanded(keys.expanded[..$expanded_len].try_into().unwrap())
        }
        fn verifying_key(keys: &Keys) -> VerifyingKey<$set> {
            VerifyingKey::decode(keys.public[..$public_len].try_into().unwrap())
        }
        fn sign_with(key: &ExpandedSigningKey<$set>, message: &Message, out: &mut Sig) {
            let signature = key.sign_deterministic(message, &[]).unwrap();
            out.0[..$signature_len].copy_from_slice(&signature.encode());
        }
        fn verify_with(key: &VerifyingKey<$set>, message: &Message, sig: &Sig) -> bool {
            Signature::try_from(&sig.0[..$signature_len])
                .is_ok_and(|signature| key.verify_with_context(message, &[], &signature))
        }

        extern "C" fn keygen(seed: &Seed, out: &mut Keys) {
            let key = SigningKey::<$set>::from_seed(seed.into());
            let public: &VerifyingKey<$set> = key.as_ref();
            out.public[..$public_len].copy_from_slice(&public.encode());
        }
        extern "C" fn sign(keys: &Keys, message: &Message, out: &mut Sig) {
            sign_with(&signing_key(keys), message, out);
        }
        extern "C" fn verify(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            verify_with(&verifying_key(keys), message, sig)
        }
        extern "C" fn sign_held(keys: &Keys, message: &Message, out: &mut Sig) {
            static KEY: OnceLock<ExpandedSigningKey<$set>> = OnceLock::new();
            sign_with(KEY.get_or_init(|| signing_key(keys)), message, out);
        }
        extern "C" fn verify_held(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            static KEY: OnceLock<VerifyingKey<$set>> = OnceLock::new();
            verify_with(KEY.get_or_init(|| verifying_key(keys)), message, sig)
        }
        Peer { keygen, sign, verify, sign_held: Some(sign_held), verify_held: Some(verify_held) }
    }};
}

pub const PEERS: [Peer; 3] = [
    peer!(ml_dsa::MlDsa44, 1312, 2560, 2420),
    peer!(ml_dsa::MlDsa65, 1952, 4032, 3309),
    peer!(ml_dsa::MlDsa87, 2592, 4896, 4627),
];
