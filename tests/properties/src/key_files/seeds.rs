//! A file of each kind that the command reads.

use base64ct::{Base64, Encoding};
use mldsa_simd::{AnyParameterSet, AnySigningKey, PrivateKeyForm};
use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{Any, Decode, Encode, Tag, pem};
use pkcs8::pkcs5::pbes2::{EncryptionScheme, Kdf, Parameters, Pbkdf2Params, Salt, ScryptParams};
use pkcs8::{EncryptedPrivateKeyInfoRef, LineEnding, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use super::PASSWORD;
use crate::utf16;

pub fn seeds() -> Vec<Vec<u8>> {
    let keys = AnyParameterSet::ALL.map(|set| AnySigningKey::from_seed(set, &[7; 32]));
    let mut files: Vec<_> = keys.iter().flat_map(bare_and_der).collect();
    // Wrappers do not depend on the set, so they take the shortest key.
    files.extend(wrapped(&keys[0]));
    files
}

fn bare_and_der(key: &AnySigningKey) -> Vec<Vec<u8>> {
    let public = key.verifying_key();
    let signature = key.sign_deterministic(b"", b"").unwrap();
    let bare = [public.as_bytes(), &key.to_expanded_bytes(), signature.as_bytes()].map(<[u8]>::to_vec);
    let forms = [PrivateKeyForm::Seed, PrivateKeyForm::Expanded, PrivateKeyForm::Both];
    let pkcs8 = forms.map(|form| key.to_der(form).unwrap().to_vec());
    bare.into_iter().chain(pkcs8).chain([public.to_der()]).collect()
}

fn wrapped(key: &AnySigningKey) -> Vec<Vec<u8>> {
    let (public, seed) = (key.verifying_key(), key.seed().unwrap());
    let (pkcs8, jwk) = (key.to_der(PrivateKeyForm::Seed).unwrap(), key.to_jwk().unwrap());
    let mut with_public = PrivateKeyInfoRef::from_der(&pkcs8).unwrap();
    with_public.public_key = BitStringRef::from_bytes(public.as_bytes()).ok();
    let (certificate, locked) = (certificate(&public.to_der()), locked(&pkcs8));

    let pem = |label, der: &[u8]| pem::encode_string(label, LineEnding::LF, der).unwrap();
    let private_pem = pem("PRIVATE KEY", &pkcs8);
    let binary = [seed.to_vec(), with_public.to_der().unwrap(), certificate.clone(), utf16(&private_pem)];
    let text = [
        public.to_pem(),
        format!("A comment\n{private_pem}{}", pem("CERTIFICATE", &certificate)),
        pem("ENCRYPTED PRIVATE KEY", &locked[0]),
        private_pem.replace('\n', "\r\n"),
        private_pem,
        public.to_jwk(),
        jwk.to_string(),
        format!(r#"{{"keys": [{}, {}]}}"#, public.to_jwk(), *jwk),
        format!("0x{}\n", base16ct::lower::encode_string(seed)),
        Base64::encode_string(&pkcs8),
        Base64::encode_string(key.sign_deterministic(b"", b"").unwrap().as_bytes()),
    ];
    binary.into_iter().chain(locked).chain(text.map(String::into_bytes)).collect()
}

/// The key under each way of deriving and encrypting, at a trifling cost.
fn locked(pkcs8: &[u8]) -> [Vec<u8>; 3] {
    let pbkdf2 = Kdf::from(Pbkdf2Params::hmac_sha256(2, b"salt").unwrap());
    let salt = Salt::new(b"salt").unwrap();
    let scrypt =
        ScryptParams { salt, cost_parameter: 4, block_size: 1, parallelization: 1, key_length: None };
    let ways = [
        (pbkdf2.clone(), EncryptionScheme::Aes256Cbc { iv: [1; 16] }),
        (pbkdf2, EncryptionScheme::DesEde3Cbc { iv: [1; 8] }),
        (scrypt.into(), EncryptionScheme::Aes128Cbc { iv: [1; 16] }),
    ];
    ways.map(|(kdf, encryption)| {
        let parameters = Parameters { kdf, encryption };
        let encrypted = parameters.encrypt(PASSWORD, pkcs8).unwrap();
        let encrypted_data = OctetStringRef::new(&encrypted).unwrap();
        EncryptedPrivateKeyInfoRef { encryption_algorithm: parameters.into(), encrypted_data }
            .to_der()
            .unwrap()
    })
}

/// The least that parses as a certificate. The command does not check its signature.
fn certificate(spki: &[u8]) -> Vec<u8> {
    let field = |tag, content: &[u8]| Any::new(tag, content).unwrap().to_der().unwrap();
    let sequence = |fields: &[&[u8]]| field(Tag::Sequence, &fields.concat());
    let algorithm = SubjectPublicKeyInfoRef::from_der(spki).unwrap().algorithm.to_der().unwrap();
    let (serial, name, time) =
        (field(Tag::Integer, &[1]), sequence(&[]), field(Tag::UtcTime, b"300101000000Z"));
    let to_be_signed = sequence(&[&serial, &algorithm, &name, &sequence(&[&time, &time]), &name, spki]);
    sequence(&[&to_be_signed, &algorithm, &field(Tag::BitString, &[0, 0])])
}
