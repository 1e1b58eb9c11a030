//! An HTTPS client that accepts ML-DSA certificates and may show one. It prints the response to `GET /`.

mod common;

use std::io::{self, Write};
use std::net::TcpStream;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use mldsa_rustls::with_ml_dsa;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};

/// An HTTPS client for servers with ML-DSA certificates
#[derive(Parser)]
struct Options {
    /// The authorities to trust, in PEM
    #[arg(long, value_name = "FILE")]
    ca: PathBuf,
    /// Such as 127.0.0.1:4433
    #[arg(long, value_name = "ADDRESS")]
    connect: String,
    /// The name that the server's certificate must have
    #[arg(long, default_value = "localhost")]
    name: String,
    /// The client's certificate, then any intermediates, in PEM
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// Its private key, as PKCS#8 in PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let name =
        ServerName::try_from(options.name.clone()).context("--name must be a host's name or address")?;
    let connection = ClientConnection::new(configure(&options)?.into(), name)?;
    let socket = TcpStream::connect(&options.connect)
        .with_context(|| format!("cannot connect to {}", options.connect))?;
    socket.set_read_timeout(Some(common::TIMEOUT))?;

    let mut stream = StreamOwned::new(connection, socket);
    stream.write_all(format!("GET / HTTP/1.0\r\nHost: {}\r\n\r\n", options.name).as_bytes())?;
    io::copy(&mut stream, &mut io::stdout())?;
    Ok(())
}

fn configure(options: &Options) -> Result<ClientConfig> {
    let builder = ClientConfig::builder_with_provider(with_ml_dsa(common::provider()).into())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(common::roots(&options.ca)?);
    let (Some(cert), Some(key)) = (&options.cert, &options.key) else {
        return Ok(builder.with_no_client_auth());
    };
    builder
        .with_client_auth_cert(common::certificates(cert)?, common::private_key(key)?)
        .with_context(|| format!("cannot use {} with {}", key.display(), cert.display()))
}
