//! `aws-lc-rs`. Its Rust calls have no deterministic signing and no external μ, so those use the C
//! functions beneath them.

use std::ffi::c_int;
use std::ptr::null;

use aws_lc_rs::encoding::{AsDer, AsRawBytes};
use aws_lc_rs::signature::{self, KeyPair, ParsedPublicKey, PqdsaKeyPair, PqdsaVerifier};
use mldsa_simd::{ParameterSet, PrivateKeyForm};

use crate::Peer;

type Bytes = *const u8;
/// The `rnd` of deterministic signing.
const NO_RANDOMNESS: [u8; 32] = [0; 32];

macro_rules! peer {
    ($module:ident, $number:literal, $set:ident, $verifying:ident, $signing:ident) => {
        mod $module {
            use mldsa_simd::$set as Set;

            use super::*;

            unsafe extern "C" {
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_", $number, "_sign_internal")]
                fn sign_with_rnd(
                    key: Bytes,
                    sig: *mut u8,
                    sig_len: &mut usize,
                    message: Bytes,
                    message_len: usize,
                    prefix: Bytes,
                    prefix_len: usize,
                    rnd: Bytes,
                ) -> c_int;
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_extmu_", $number, "_sign_internal")]
                fn sign_mu_with_rnd(
                    key: Bytes,
                    sig: *mut u8,
                    sig_len: &mut usize,
                    mu: Bytes,
                    mu_len: usize,
                    prefix: Bytes,
                    prefix_len: usize,
                    rnd: Bytes,
                ) -> c_int;
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_extmu_", $number, "_sign")]
                fn sign_mu(key: Bytes, sig: *mut u8, sig_len: &mut usize, mu: Bytes, mu_len: usize) -> c_int;
                #[link_name = concat!("aws_lc_0_48_0_ml_dsa_extmu_", $number, "_verify")]
                fn verify_mu(public: Bytes, sig: Bytes, sig_len: usize, mu: Bytes, mu_len: usize) -> c_int;
            }

            struct Key(PqdsaKeyPair);

            impl Peer for Key {
                const FORMS: &[PrivateKeyForm] =
                    &[PrivateKeyForm::Seed, PrivateKeyForm::Expanded, PrivateKeyForm::Both];

                fn generate() -> Self {
                    Self(PqdsaKeyPair::generate(&signature::$signing).unwrap())
                }

                fn from_pkcs8(der: &[u8]) -> Option<Self> {
                    PqdsaKeyPair::from_pkcs8(&signature::$signing, der).ok().map(Self)
                }

                fn from_expanded(bytes: &[u8]) -> Self {
                    Self(PqdsaKeyPair::from_raw_private_key(&signature::$signing, bytes).unwrap())
                }

                fn to_pkcs8(&self) -> Vec<u8> {
                    self.0.to_pkcs8v1().unwrap().as_ref().into()
                }

                fn to_expanded(&self) -> Vec<u8> {
                    self.0.private_key().as_raw_bytes().unwrap().as_ref().into()
                }

                fn to_spki(&self) -> Vec<u8> {
                    self.0.public_key().as_der().unwrap().as_ref().into()
                }

                fn sign(&self, message: &[u8], context: &[u8], hedged: bool) -> Vec<u8> {
                    let mut sig = vec![0; Set::SIGNATURE_LEN];
                    if hedged {
                        self.0.sign_with_context(message, context, &mut sig).unwrap();
                        return sig;
                    }
                    let (key, prefix) = (self.to_expanded(), [&[0, context.len() as u8], context].concat());
                    // SAFETY: key and signature have the set's lengths; the others are their buffers'.
                    let status = unsafe {
                        sign_with_rnd(
                            key.as_ptr(),
                            sig.as_mut_ptr(),
                            &mut 0,
                            message.as_ptr(),
                            message.len(),
                            prefix.as_ptr(),
                            prefix.len(),
                            NO_RANDOMNESS.as_ptr(),
                        )
                    };
                    assert_eq!(status, 1);
                    sig
                }

                fn sign_mu(&self, mu: &[u8; 64], hedged: bool) -> Vec<u8> {
                    let (expanded, mut signature) = (self.to_expanded(), vec![0; Set::SIGNATURE_LEN]);
                    let (key, sig, mu) = (expanded.as_ptr(), signature.as_mut_ptr(), mu.as_ptr());
                    // SAFETY: as for `sign`; there is no prefix.
                    let status = unsafe {
                        match hedged {
                            true => sign_mu(key, sig, &mut 0, mu, 64),
                            false => {
                                sign_mu_with_rnd(key, sig, &mut 0, mu, 64, null(), 0, NO_RANDOMNESS.as_ptr())
                            }
                        }
                    };
                    assert_eq!(status, 1);
                    signature
                }

                fn verify(spki: &[u8], message: &[u8], context: &[u8], sig: &[u8]) -> bool {
                    let public = ParsedPublicKey::new(&signature::$verifying, spki).unwrap();
                    PqdsaVerifier::new(&public).unwrap().verify_with_context(message, context, sig).is_ok()
                }

                fn verify_mu(spki: &[u8], mu: &[u8; 64], sig: &[u8]) -> bool {
                    let public = &spki[spki.len() - Set::PUBLIC_KEY_LEN..];
                    // SAFETY: the key has the set's length, and each other length is its buffer's.
                    unsafe { verify_mu(public.as_ptr(), sig.as_ptr(), sig.len(), mu.as_ptr(), 64) == 1 }
                }
            }

            interop_tests!(Key, Set);
        }
    };
}

peer!(ml_dsa_44, 44, MlDsa44, ML_DSA_44, ML_DSA_44_SIGNING);
peer!(ml_dsa_65, 65, MlDsa65, ML_DSA_65, ML_DSA_65_SIGNING);
peer!(ml_dsa_87, 87, MlDsa87, ML_DSA_87, ML_DSA_87_SIGNING);
