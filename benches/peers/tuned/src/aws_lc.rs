//! `aws-lc-rs`. Its Rust calls only sign hedged, so this uses the C functions beneath them, which
//! also spares it the EVP layer's allocations and key checks.

use std::ffi::c_int;
use std::ptr::null;

use crate::abi::{Keys, MESSAGE_LEN, Message, Peer, Seed, Sig};
use crate::{PREFIX, RND};

/// Runs the library's CPU detection, which the C functions rely on.
fn init() {
    aws_lc_rs::init();
}

macro_rules! peer {
    ($set:literal, $signature_len:literal) => {{
        type Bytes = *const u8;
        unsafe extern "C" {
            #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $set, "_keypair_internal")]
            fn c_keygen(public: *mut u8, expanded: *mut u8, seed: Bytes) -> c_int;
            #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $set, "_sign_internal")]
            fn c_sign(
                expanded: Bytes,
                sig: *mut u8,
                sig_len: *mut usize,
                message: Bytes,
                message_len: usize,
                prefix: Bytes,
                prefix_len: usize,
                rnd: Bytes,
            ) -> c_int;
            #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $set, "_verify")]
            fn c_verify(
                public: Bytes,
                sig: Bytes,
                sig_len: usize,
                message: Bytes,
                message_len: usize,
                context: Bytes,
                context_len: usize,
            ) -> c_int;
        }

        extern "C" fn keygen(seed: &Seed, out: &mut Keys) {
            init();
            let (public, expanded) = (out.public.as_mut_ptr(), out.expanded.as_mut_ptr());
            // SAFETY: the buffers fit the largest set.
            assert_eq!(unsafe { c_keygen(public, expanded, seed.as_ptr()) }, 1);
        }
        extern "C" fn sign(keys: &Keys, message: &Message, out: &mut Sig) {
            init();
            let (sig, m, key) = (out.0.as_mut_ptr(), message.as_ptr(), keys.expanded.as_ptr());
            let (prefix, rnd) = (PREFIX.as_ptr(), RND.as_ptr());
            // SAFETY: the buffers fit the largest set, and each length is its buffer's.
            let status = unsafe { c_sign(key, sig, &mut 0, m, MESSAGE_LEN, prefix, PREFIX.len(), rnd) };
            assert_eq!(status, 1);
        }
        extern "C" fn verify(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            init();
            let (sig, m, public) = (sig.0.as_ptr(), message.as_ptr(), keys.public.as_ptr());
            // SAFETY: as for `sign`; the context is empty.
            unsafe { c_verify(public, sig, $signature_len, m, MESSAGE_LEN, null(), 0) == 1 }
        }
        Peer::stateless(keygen, sign, verify)
    }};
}

pub const PEERS: [Peer; 3] = [peer!(44, 2420), peer!(65, 3309), peer!(87, 4627)];
