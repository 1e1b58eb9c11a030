//! Options that several commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mldsa_simd::{AnyParameterSet, AnySigningKey, Backend, Key, Mu, MuHasher, PreHash};

use crate::{
    output::{Output, Policy},
    password::PasswordOptions,
    read::{
        detect,
        key::{Hints, KeyFile},
        message, source, text,
    },
};

/// What it takes to open a key file.
#[derive(clap::Args)]
pub struct KeyOptions {
    /// The key's parameter set; only a bare seed needs it
    #[arg(long, value_name = "44|65|87", display_order = 80)]
    pub set: Option<AnyParameterSet>,
    #[command(flatten)]
    pub password: PasswordOptions,
}

impl KeyOptions {
    /// All that a command reads: these files and the password's.
    pub fn inputs<'a>(&'a self, files: &[&'a Path]) -> Result<Vec<&'a Path>> {
        let inputs: Vec<_> = files.iter().copied().chain(self.password.file()).collect();
        // The second reader of a pipe would find it empty, and sign that.
        let piped = inputs.iter().filter(|path| source::is_standard_input(path)).count();
        ensure!(piped <= 1, "only one input can be standard input (-)");
        Ok(inputs)
    }

    pub fn load(&self, path: &Path, backend: Backend) -> Result<KeyFile> {
        let password = self.password.read()?;
        let hints = Hints { set: self.set, password: &|| password.to_open(path) };
        let mut key = source::load(path, detect::MAX_LEN, |file| KeyFile::parse(file, &hints))?;
        key.public = key.public.with_backend(backend);
        key.private = key.private.map(|key| on_backend(key, backend)).transpose()?;
        Ok(key)
    }
}

/// A key belongs to the backend that built it, so moving it means building it again.
pub fn on_backend(key: AnySigningKey, backend: Backend) -> Result<AnySigningKey> {
    if key.backend() == backend {
        return Ok(key);
    }
    Ok(match key.seed() {
        Some(seed) => AnySigningKey::from_seed_on(backend, key.parameter_set(), seed),
        None => AnySigningKey::from_expanded_bytes_on(backend, &key.to_expanded_bytes())?,
    })
}

/// The output of a result that can be made again. It replaces an older one, but not a private key.
pub fn public_output(path: Option<&Path>, inputs: &[&Path]) -> Result<Output> {
    let output = Output::new(path, Policy { private: false, replace: true }, inputs)?;
    if let Some(file) = output.file() {
        let items = source::load(file, detect::MAX_LEN, detect::detect).unwrap_or_default();
        if let Some(key) = items.iter().find(|item| item.kind.is_private()) {
            let name = source::name(path.unwrap_or(file));
            bail!("{name}: holds a {}, which would be lost", key.kind.name());
        }
    }
    Ok(output)
}

/// What is signed.
#[derive(clap::Args)]
pub struct MessageOptions {
    /// A context of up to 255 bytes, which signer and verifier must agree on
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, display_order = 50)]
    context: Option<String>,
    /// The context, in hex
    #[arg(long, value_name = "HEX", conflicts_with = "context", display_order = 51)]
    context_hex: Option<String>,
    /// Use HashML-DSA with this hash, such as sha512, sha3-256 or shake256
    #[arg(long, value_name = "HASH", value_parser = parse_hash, display_order = 52)]
    prehash: Option<PreHash>,
    /// The message, taken byte for byte; - for standard input
    pub file: PathBuf,
}

fn parse_hash(name: &str) -> Result<PreHash> {
    name.parse().map_err(|_| {
        let names: Vec<_> = PreHash::ALL.iter().map(|hash| hash.name()).collect();
        anyhow!("the hashes are {}", names.join(", "))
    })
}

impl MessageOptions {
    /// Streams the message into its representative under `key`.
    pub fn mu(&self, key: &impl Key) -> Result<Mu> {
        let context = match &self.context_hex {
            Some(hex) => text::from_hex(hex).context("--context-hex")?.to_vec(),
            None => self.context.clone().unwrap_or_default().into_bytes(),
        };
        let hasher = match self.prehash {
            Some(hash) => MuHasher::prehashed(key, hash, &context)?,
            None => MuHasher::new(key, &context)?,
        };
        message::hash(&self.file, hasher)
    }
}
