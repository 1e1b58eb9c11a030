use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use mldsa_simd::Backend;

use super::options::{KeyOptions, MessageOptions};
use crate::{
    CheckFailed, output,
    read::{
        detect::{self, Kind},
        key::KeyFile,
        signature, source,
    },
};

/// Check a signature of a file or a pipe
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mldsa verify --key public.pem --sig release.sig release.tar
  tar c src | mldsa verify --key signer.crt --sig backup.sig --context backup -

Exit status: 0 the signature is valid; 1 it is not; 2 it could not be checked.")]
pub struct Verify {
    /// A public key, a private key or a certificate, in any format. A certificate only gives its
    /// key: it is not checked itself
    #[arg(long, value_name = "PUB")]
    key: PathBuf,
    /// The signature: raw, hex or base64
    #[arg(long)]
    sig: PathBuf,
    #[command(flatten)]
    message: MessageOptions,
    #[command(flatten)]
    options: KeyOptions,
}

impl Verify {
    pub fn run(self, backend: Backend) -> Result<()> {
        self.options.inputs(&[&self.key, &self.sig, &self.message.file])?;
        let [key_name, sig_name, file_name] =
            [&self.key, &self.sig, &self.message.file].map(|path| source::name(path));
        let KeyFile { kind, public, .. } = self.options.load(&self.key, backend)?;
        let set = public.parameter_set();
        let signature = source::load(&self.sig, detect::MAX_LEN, |file| {
            Ok(signature::parse(file, set).map_err(|error| CheckFailed(format!("{error:#}")))?)
        })?;
        let mu = self.message.mu(&public)?;
        ensure!(
            public.verify_mu(&mu, &signature).is_ok(),
            CheckFailed(format!("{sig_name}: is not a valid signature of {file_name} under {key_name}"))
        );
        if kind == Kind::Certificate {
            output::note(format_args!(
                "{key_name}: only the key was used; the certificate itself was not checked"
            ));
        }
        // The exit status is the verdict, whether or not anyone reads this.
        let _ = writeln!(io::stdout(), "OK: valid {set} signature");
        Ok(())
    }
}
