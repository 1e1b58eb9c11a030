//! `mldsa-native-rs`, through its `ffi` module, which has the seeded and deterministic calls.

use std::ptr::null;

use mldsa_native_rs::ffi;

use crate::abi::{Keys, MESSAGE_LEN, Message, Peer, Seed, Sig};
use crate::{PREFIX, RND};

macro_rules! peer {
    ($keygen:ident, $sign:ident, $verify:ident, $signature_len:literal) => {{
        extern "C" fn keygen(seed: &Seed, out: &mut Keys) {
            let (public, expanded) = (out.public.as_mut_ptr(), out.expanded.as_mut_ptr());
            // SAFETY: the buffers fit the largest set.
            assert_eq!(unsafe { ffi::$keygen(public, expanded, seed.as_ptr()) }, 0);
        }
        extern "C" fn sign(keys: &Keys, message: &Message, out: &mut Sig) {
            let (sig, m, key) = (out.0.as_mut_ptr(), message.as_ptr(), keys.expanded.as_ptr());
            let (prefix, rnd) = (PREFIX.as_ptr(), RND.as_ptr());
            // SAFETY: the buffers fit the largest set, and each length is its buffer's.
            let status =
                unsafe { ffi::$sign(sig, &mut 0, m, MESSAGE_LEN, prefix, PREFIX.len(), rnd, key, 0) };
            assert_eq!(status, 0);
        }
        extern "C" fn verify(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            let (sig, message, public) = (sig.0.as_ptr(), message.as_ptr(), keys.public.as_ptr());
            // SAFETY: as for `sign`; the context is empty.
            unsafe { ffi::$verify(sig, $signature_len, message, MESSAGE_LEN, null(), 0, public) == 0 }
        }
        Peer::stateless(keygen, sign, verify)
    }};
}

pub const PEERS: [Peer; 3] = [
    peer!(mldsa44_keypair_internal, mldsa44_signature_internal, mldsa44_verify, 2420),
    peer!(mldsa65_keypair_internal, mldsa65_signature_internal, mldsa65_verify, 3309),
    peer!(mldsa87_keypair_internal, mldsa87_signature_internal, mldsa87_verify, 4627),
];
