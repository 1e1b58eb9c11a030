use std::path::PathBuf;

use anyhow::Result;
use mldsa_simd::Backend;

use super::options::{KeyOptions, public_output};
use crate::format::KeyFormat;

/// Write the public key of a key or certificate
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mldsa pubkey --key key.pem --out public.pem
  mldsa pubkey --key public.pem --format jwk
  mldsa pubkey --key seed.hex --set 65 --format hex")]
pub struct Pubkey {
    /// A private key, a public key or a certificate, in any format
    #[arg(long)]
    key: PathBuf,
    /// The format to write
    #[arg(long, value_enum, default_value = "pem")]
    format: KeyFormat,
    /// Where to write the public key [default: standard output]
    #[arg(long, value_name = "PUB")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: KeyOptions,
}

impl Pubkey {
    pub fn run(self, backend: Backend) -> Result<()> {
        let output = public_output(self.out.as_deref(), &self.options.inputs(&[&self.key])?)?;
        let key = self.options.load(&self.key, backend)?;
        output.write(&self.format.encode_public(&key.public))
    }
}
