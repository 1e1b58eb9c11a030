//! Certificates, configurations, and handshakes in memory.

#![allow(dead_code, reason = "the tests and the bench each use their own part")]

use std::sync::Arc;

use mldsa_simd::{AnyParameterSet, AnySignature, AnySigningKey, PrivateKeyForm};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    ClientConfig, ClientConnection, Connection, Error, RootCertStore, ServerConfig, ServerConnection,
};
use x509_cert::builder::profile::BuilderProfile;
use x509_cert::builder::{self, Builder, CertificateBuilder};
use x509_cert::der::{Encode, asn1::Ia5String};
use x509_cert::ext::pkix::{BasicConstraints, SubjectAltName, name::GeneralName};
use x509_cert::ext::{Extension, ToExtension};
use x509_cert::spki::{SubjectPublicKeyInfoOwned, SubjectPublicKeyInfoRef};
use x509_cert::{TbsCertificate, name::Name, time::Time, time::Validity};

/// A key with its certificate, which the chain starts with.
pub struct Identity {
    name: &'static str,
    pub key: AnySigningKey,
    pub chain: Vec<CertificateDer<'static>>,
}

impl Identity {
    pub fn root(set: AnyParameterSet) -> Self {
        Self::new("root", set, None)
    }

    /// Any name but `localhost` is an authority's.
    pub fn issue(&self, name: &'static str, set: AnyParameterSet) -> Self {
        Self::new(name, set, Some(self))
    }

    fn new(name: &'static str, set: AnyParameterSet, issuer: Option<&Self>) -> Self {
        let key = AnySigningKey::generate(set).unwrap();
        let profile = Profile { subject: name, issuer: issuer.map_or(name, |issuer| issuer.name) };
        let validity = Validity::new("2025-01-01T00:00:00Z".parse().unwrap(), Time::INFINITY);
        let public = SubjectPublicKeyInfoOwned::from_key(&key.verifying_key()).unwrap();
        let builder = CertificateBuilder::new(profile, 1u32.into(), validity, public).unwrap();
        let certificate =
            builder.build::<_, AnySignature>(issuer.map_or(&key, |issuer| &issuer.key)).unwrap();
        let mut chain = vec![certificate.to_der().unwrap().into()];
        chain.extend(
            issuer.filter(|issuer| issuer.name != "root").into_iter().flat_map(|issuer| issuer.chain.clone()),
        );
        Self { name, key, chain }
    }

    pub fn pkcs8(&self, form: PrivateKeyForm) -> PrivateKeyDer<'static> {
        PrivateKeyDer::Pkcs8(self.key.to_der(form).unwrap().to_vec().into())
    }

    pub fn load(&self, provider: &CryptoProvider) -> CertifiedKey {
        CertifiedKey::from_der(self.chain.clone(), self.pkcs8(PrivateKeyForm::Seed), provider).unwrap()
    }

    fn as_roots(&self) -> Arc<RootCertStore> {
        let mut roots = RootCertStore::empty();
        roots.add(self.chain[0].clone()).unwrap();
        roots.into()
    }
}

struct Profile {
    subject: &'static str,
    issuer: &'static str,
}

impl BuilderProfile for Profile {
    fn get_issuer(&self, _: &Name) -> Name {
        format!("CN={}", self.issuer).parse().unwrap()
    }

    fn get_subject(&self) -> Name {
        format!("CN={}", self.subject).parse().unwrap()
    }

    fn build_extensions(
        &self,
        _: SubjectPublicKeyInfoRef<'_>,
        _: SubjectPublicKeyInfoRef<'_>,
        certificate: &TbsCertificate,
    ) -> builder::Result<Vec<Extension>> {
        let host = SubjectAltName(vec![GeneralName::DnsName(Ia5String::new(self.subject)?)]);
        let constraints = BasicConstraints { ca: self.subject != "localhost", path_len_constraint: None };
        let subject = certificate.subject();
        Ok(vec![host.to_extension(subject, &[])?, constraints.to_extension(subject, &[])?])
    }
}

/// With `clients`, it requires a certificate from that authority. No session is resumed.
pub fn server(
    provider: &Arc<CryptoProvider>,
    key: CertifiedKey,
    clients: Option<&Identity>,
) -> Arc<ServerConfig> {
    let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |root| {
        WebPkiClientVerifier::builder_with_provider(root.as_roots(), provider.clone()).build().unwrap()
    });
    let mut config = ServerConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(verifier)
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
    config.send_tls13_tickets = 0;
    config.into()
}

pub fn client(
    provider: &Arc<CryptoProvider>,
    root: &Identity,
    key: Option<CertifiedKey>,
) -> Arc<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(root.as_roots());
    Arc::new(match key {
        Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
        None => builder.with_no_client_auth(),
    })
}

/// The side that ended a handshake, and why.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    ByClient(Error),
    ByServer(Error),
}

/// Runs a whole handshake, and gives the server's end.
pub fn handshake(client: &Arc<ClientConfig>, server: &Arc<ServerConfig>) -> Result<Connection, Refusal> {
    let mut client = ClientConnection::new(client.clone(), "localhost".try_into().unwrap()).unwrap().into();
    let mut server = ServerConnection::new(server.clone()).unwrap().into();
    for _ in 0..2 {
        deliver(&mut client, &mut server).map_err(Refusal::ByServer)?;
        deliver(&mut server, &mut client).map_err(Refusal::ByClient)?;
    }
    assert!(!client.is_handshaking() && !server.is_handshaking());
    Ok(server)
}

fn deliver(from: &mut Connection, to: &mut Connection) -> Result<(), Error> {
    let mut flight = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut flight).unwrap();
    }
    let mut rest = &flight[..];
    while !rest.is_empty() {
        to.read_tls(&mut rest).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}
