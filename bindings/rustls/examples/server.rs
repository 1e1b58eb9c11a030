//! An HTTPS server with an ML-DSA certificate, which answers every request with one line.

mod common;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::thread;

use anyhow::{Context, Result};
use clap::Parser;
use mldsa_rustls::{KeyCache, with_ml_dsa_cached};
use rustls::server::WebPkiClientVerifier;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

const MAX_REQUEST_LEN: u64 = 64 << 10;

static AUTHORITIES: LazyLock<KeyCache> = LazyLock::new(|| KeyCache::new(4 << 20));

/// An HTTPS server with an ML-DSA certificate
#[derive(Parser)]
struct Options {
    /// The server's certificate, then any intermediates, in PEM
    #[arg(long, value_name = "FILE")]
    cert: PathBuf,
    /// Its private key, as PKCS#8 in PEM
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Such as 127.0.0.1:4433. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS")]
    listen: String,
    /// Require a client certificate from one of these authorities
    #[arg(long, value_name = "FILE")]
    client_ca: Option<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let config = Arc::new(configure(&options)?);
    let listener =
        TcpListener::bind(&options.listen).with_context(|| format!("cannot listen on {}", options.listen))?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        let ((socket, peer), config) = (listener.accept()?, config.clone());
        thread::spawn(move || {
            answer(&socket, config).unwrap_or_else(|error| eprintln!("{peer}: {error}"));
            // Closing with input unread resets the connection, and the client would miss our alert.
            socket.shutdown(Shutdown::Write)?;
            io::copy(&mut socket.take(MAX_REQUEST_LEN), &mut io::sink())
        });
    }
}

fn configure(options: &Options) -> Result<ServerConfig> {
    let provider = Arc::new(with_ml_dsa_cached(common::provider(), &AUTHORITIES));
    let clients = match &options.client_ca {
        Some(path) => {
            WebPkiClientVerifier::builder_with_provider(common::roots(path)?.into(), provider.clone())
                .build()?
        }
        None => WebPkiClientVerifier::no_client_auth(),
    };
    ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(clients)
        .with_single_cert(common::certificates(&options.cert)?, common::private_key(&options.key)?)
        .with_context(|| format!("cannot use {} with {}", options.key.display(), options.cert.display()))
}

fn answer(socket: &TcpStream, config: Arc<ServerConfig>) -> Result<()> {
    socket.set_read_timeout(Some(common::TIMEOUT))?;
    let mut stream = StreamOwned::new(ServerConnection::new(config)?, socket);
    for line in BufReader::new((&mut stream).take(MAX_REQUEST_LEN)).lines() {
        if line?.is_empty() {
            break;
        }
    }
    let client = if stream.conn.peer_certificates().is_some() { "certified" } else { "anonymous" };
    stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\nHello, {client} client\n").as_bytes())?;
    stream.conn.send_close_notify();
    Ok(stream.flush()?)
}
