use std::path::PathBuf;

use anyhow::{Context, Result};
use mldsa_simd::Backend;

use super::options::{KeyOptions, MessageOptions, public_output};
use crate::{format::BareFormat, read::source};

/// Sign a file or a pipe
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mldsa sign --key key.pem --out release.sig release.tar
  tar c src | mldsa sign --key key.pem --context backup --format base64 -
  mldsa sign --key key.pem --prehash sha512 --out disk.sig disk.img")]
pub struct Sign {
    /// A private key, in any format
    #[arg(long)]
    key: PathBuf,
    /// Where to write the signature [default: standard output]
    #[arg(long, value_name = "SIG")]
    out: Option<PathBuf>,
    /// The format of the signature [default: raw, or hex on a terminal]
    #[arg(long, value_enum)]
    format: Option<BareFormat>,
    /// Use no randomness, so that the same input gives the same signature
    #[arg(long)]
    deterministic: bool,
    #[command(flatten)]
    message: MessageOptions,
    #[command(flatten)]
    options: KeyOptions,
}

impl Sign {
    pub fn run(self, backend: Backend) -> Result<()> {
        let inputs = self.options.inputs(&[&self.key, &self.message.file])?;
        let output = public_output(self.out.as_deref(), &inputs)?;
        let key = self.options.load(&self.key, backend)?;
        let key = key.into_private().with_context(|| source::name(&self.key))?;
        let mu = self.message.mu(&key)?;
        let signature = if self.deterministic { key.sign_mu_deterministic(&mu)? } else { key.sign_mu(&mu)? };
        let default = if output.is_terminal() { BareFormat::Hex } else { BareFormat::Raw };
        output.write(&self.format.unwrap_or(default).encode(signature.as_bytes()))
    }
}
