//! `pqcrypto-mldsa`: the pq-crystals AVX2 code. It has no seeded or deterministic call, so the
//! build points its source of randomness here. That also spares it a system call.

use std::ffi::c_int;
use std::ptr::{self, null};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use pqcrypto_mldsa::ffi;

use crate::RND;
use crate::abi::{Keys, MESSAGE_LEN, Message, Peer, Seed, Sig};

/// The answer to the next draw. The race has one thread.
static NEXT_DRAW: AtomicPtr<Seed> = AtomicPtr::new(ptr::null_mut());

fn drawing(bytes: &Seed, call: impl FnOnce() -> c_int) {
    NEXT_DRAW.store(ptr::from_ref(bytes).cast_mut(), Relaxed);
    assert_eq!(call(), 0);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn race_randombytes(out: *mut Seed, len: usize) -> c_int {
    assert_eq!(len, size_of::<Seed>());
    // SAFETY: the C code draws only inside `drawing`, whose borrow outlives it, and `out` has `len` bytes.
    unsafe { out.write(NEXT_DRAW.load(Relaxed).read()) };
    0
}

macro_rules! peer {
    ($keygen:ident, $sign:ident, $verify:ident, $signature_len:literal) => {{
        extern "C" fn keygen(seed: &Seed, out: &mut Keys) {
            let (public, expanded) = (out.public.as_mut_ptr(), out.expanded.as_mut_ptr());
            // SAFETY: the buffers fit the largest set.
            drawing(seed, || unsafe { ffi::$keygen(public, expanded) });
        }
        extern "C" fn sign(keys: &Keys, message: &Message, out: &mut Sig) {
            let (sig, m, key) = (out.0.as_mut_ptr(), message.as_ptr(), keys.expanded.as_ptr());
            // SAFETY: the buffers fit the largest set, and the context is empty.
            drawing(&RND, || unsafe { ffi::$sign(sig, &mut 0, m, MESSAGE_LEN, null(), 0, key) });
        }
        extern "C" fn verify(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            let (sig, m, public) = (sig.0.as_ptr(), message.as_ptr(), keys.public.as_ptr());
            // SAFETY: as for `sign`.
            unsafe { ffi::$verify(sig, $signature_len, m, MESSAGE_LEN, null(), 0, public) == 0 }
        }
        Peer::stateless(keygen, sign, verify)
    }};
}

pub const PEERS: [Peer; 3] = [
    peer!(
        PQCLEAN_MLDSA44_AVX2_crypto_sign_keypair,
        PQCLEAN_MLDSA44_AVX2_crypto_sign_signature_ctx,
        PQCLEAN_MLDSA44_AVX2_crypto_sign_verify_ctx,
        2420
    ),
    peer!(
        PQCLEAN_MLDSA65_AVX2_crypto_sign_keypair,
        PQCLEAN_MLDSA65_AVX2_crypto_sign_signature_ctx,
        PQCLEAN_MLDSA65_AVX2_crypto_sign_verify_ctx,
        3309
    ),
    peer!(
        PQCLEAN_MLDSA87_AVX2_crypto_sign_keypair,
        PQCLEAN_MLDSA87_AVX2_crypto_sign_signature_ctx,
        PQCLEAN_MLDSA87_AVX2_crypto_sign_verify_ctx,
        4627
    ),
];
