//! The `ml-dsa` crate.

#![allow(deprecated, reason = "it deprecates expanded keys, which others still write")]

use ml_dsa::common::getrandom::SysRng;
use ml_dsa::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use ml_dsa::{ExpandedSigningKey, Generate, Signature, SigningKey, VerifyingKey};
use mldsa_simd::PrivateKeyForm;

use crate::Peer;

macro_rules! peer {
    ($module:ident, $set:ident) => {
        mod $module {
            use ml_dsa::$set as Set;

            use super::*;

            struct Key {
                seeded: Option<SigningKey<Set>>,
                expanded: ExpandedSigningKey<Set>,
            }

            impl From<SigningKey<Set>> for Key {
                fn from(key: SigningKey<Set>) -> Self {
                    Self { expanded: ExpandedSigningKey::from_seed(key.as_seed()), seeded: Some(key) }
                }
            }

            impl Peer for Key {
                const FORMS: &[PrivateKeyForm] = &[PrivateKeyForm::Seed];

                fn generate() -> Self {
                    SigningKey::generate().into()
                }

                fn from_pkcs8(der: &[u8]) -> Option<Self> {
                    SigningKey::from_pkcs8_der(der).ok().map(Self::from)
                }

                fn from_expanded(bytes: &[u8]) -> Self {
                    Self {
                        seeded: None,
                        expanded: ExpandedSigningKey::from_expanded(bytes.try_into().unwrap()),
                    }
                }

                fn to_pkcs8(&self) -> Vec<u8> {
                    self.seeded.as_ref().unwrap().to_pkcs8_der().unwrap().as_bytes().into()
                }

                fn to_expanded(&self) -> Vec<u8> {
                    self.expanded.to_expanded().to_vec()
                }

                fn to_spki(&self) -> Vec<u8> {
                    self.expanded.verifying_key().to_public_key_der().unwrap().into_vec()
                }

                fn sign(&self, message: &[u8], context: &[u8], hedged: bool) -> Vec<u8> {
                    let signature = match hedged {
                        true => self.expanded.sign_randomized(message, context, &mut SysRng),
                        false => self.expanded.sign_deterministic(message, context),
                    };
                    signature.unwrap().encode().to_vec()
                }

                fn sign_mu(&self, mu: &[u8; 64], hedged: bool) -> Vec<u8> {
                    let signature = match hedged {
                        true => self.expanded.sign_mu_randomized(mu.into(), &mut SysRng).unwrap(),
                        false => self.expanded.sign_mu_deterministic(mu.into()),
                    };
                    signature.encode().to_vec()
                }

                fn verify(spki: &[u8], message: &[u8], context: &[u8], signature: &[u8]) -> bool {
                    let public = VerifyingKey::<Set>::from_public_key_der(spki).unwrap();
                    public.verify_with_context(message, context, &Signature::try_from(signature).unwrap())
                }

                fn verify_mu(spki: &[u8], mu: &[u8; 64], signature: &[u8]) -> bool {
                    let public = VerifyingKey::<Set>::from_public_key_der(spki).unwrap();
                    public.verify_mu(mu.into(), &Signature::try_from(signature).unwrap())
                }
            }

            interop_tests!(Key, mldsa_simd::$set);
        }
    };
}

peer!(ml_dsa_44, MlDsa44);
peer!(ml_dsa_65, MlDsa65);
peer!(ml_dsa_87, MlDsa87);
