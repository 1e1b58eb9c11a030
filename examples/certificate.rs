//! Issues an ML-DSA-65 certificate under a new ML-DSA-87 root, with the `x509-cert` crate.
//!
//! ```sh
//! cargo run --example certificate --features pkcs8,signature -- DIR
//! openssl verify -CAfile DIR/root.crt DIR/leaf.crt
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use mldsa_simd::{MlDsa65, MlDsa87, ParameterSet, Signature, SigningKey, VerifyingKey};
use x509_cert::builder::profile::{BuilderProfile, cabf};
use x509_cert::builder::{Builder, CertificateBuilder};
use x509_cert::der::EncodePem;
use x509_cert::der::pem::LineEnding;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::{AuthorityKeyIdentifier, KeyUsage, KeyUsages};
use x509_cert::name::Name;
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::time::Validity;
use x509_cert::{TbsCertificate, builder, ext::ToExtension};

const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: certificate DIR")?);
    let root_key = SigningKey::<MlDsa87>::generate()?;
    let leaf_key = SigningKey::<MlDsa65>::generate()?;

    let root_name: Name = "CN=Example root,O=Example,C=US".parse()?;
    let root = cabf::Root::new(false, root_name.clone())?;
    let leaf = Leaf { issuer: root_name, subject: "CN=Example signer".parse()? };

    fs::create_dir_all(&folder)?;
    fs::write(folder.join("root.crt"), issue(root, 1, root_key.verifying_key(), &root_key)?)?;
    fs::write(folder.join("leaf.crt"), issue(leaf, 2, leaf_key.verifying_key(), &root_key)?)?;
    Ok(())
}

fn issue<Subject: ParameterSet, Issuer: ParameterSet>(
    profile: impl BuilderProfile,
    serial: u32,
    subject: &VerifyingKey<Subject>,
    issuer: &SigningKey<Issuer>,
) -> Result<String, Box<dyn Error>> {
    let subject = SubjectPublicKeyInfoOwned::from_key(subject)?;
    let builder =
        CertificateBuilder::new(profile, SerialNumber::from(serial), Validity::from_now(YEAR)?, subject)?;
    Ok(builder.build::<_, Signature<Issuer>>(issuer)?.to_pem(LineEnding::LF)?)
}

/// A certificate whose key may sign messages, and no certificates.
struct Leaf {
    issuer: Name,
    subject: Name,
}

impl BuilderProfile for Leaf {
    fn get_issuer(&self, _: &Name) -> Name {
        self.issuer.clone()
    }

    fn get_subject(&self) -> Name {
        self.subject.clone()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        issuer_key: SubjectPublicKeyInfoRef<'_>,
        certificate: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        Ok(vec![
            KeyUsage(KeyUsages::DigitalSignature.into()).to_extension(certificate.subject(), &[])?,
            AuthorityKeyIdentifier::try_from(issuer_key)?.to_extension(certificate.subject(), &[])?,
        ])
    }
}
