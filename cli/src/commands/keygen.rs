use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use mldsa_simd::{AnyParameterSet, AnySigningKey, Backend};

use super::options::{KeyOptions, on_backend};
use crate::{
    format::{Form, KeyFormat},
    output::{self, Output, Policy},
    password::Password,
    read::{
        detect::{self, Kind, detect},
        key::{Hints, KeyFile},
        master::{self, MasterFormat},
        source,
    },
};

const DEFAULT_SET: AnyParameterSet = AnyParameterSet::MlDsa87;

/// Make a private key: at random, from a seed or from a master secret
#[derive(clap::Args)]
#[command(mut_arg("set", |set| set.help("The parameter set [default: 87]").display_order(0)))]
#[command(after_help = "\
Examples:
  mldsa keygen --out key.pem --pub-out public.pem
  mldsa keygen --set 65 --encrypt --out key.pem
  mldsa keygen --master-file master.hex --master-format hex --info release-v1 --out key.pem
  mldsa keygen --seed-file key.pem --format jwk --out key.jwk")]
pub struct Keygen {
    /// Where to write the private key, with mode 0600; - for standard output
    #[arg(long, value_name = "KEY")]
    out: PathBuf,
    /// Where to write the public key, in the same format
    #[arg(long, value_name = "PUB")]
    pub_out: Option<PathBuf>,
    /// The format of the keys
    #[arg(long, value_enum, default_value = "pem")]
    format: KeyFormat,
    /// What the private key's file holds
    #[arg(long, value_enum, default_value = "seed")]
    form: Form,
    /// Take the key from a 32-byte seed, or from a private key in any format
    #[arg(long, value_name = "FILE", conflicts_with = "master_file")]
    seed_file: Option<PathBuf>,
    /// Derive the key from this master secret and --info
    #[arg(long, value_name = "FILE", requires = "info")]
    master_file: Option<PathBuf>,
    /// How the file spells the master secret; needed if the file is text
    #[arg(long, value_enum, value_name = "FORMAT", requires = "master_file", conflicts_with = "seed_file")]
    master_format: Option<MasterFormat>,
    /// The label of the derived key
    #[arg(long, value_name = "TEXT", requires = "master_file", conflicts_with = "seed_file")]
    info: Option<String>,
    /// Protect the private key with a password; implied by the two password options
    #[arg(long)]
    encrypt: bool,
    /// Replace existing files
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    options: KeyOptions,
}

impl Keygen {
    pub fn run(self, backend: Backend) -> Result<()> {
        let origin = self.seed_file.as_deref().or(self.master_file.as_deref());
        let inputs = self.options.inputs(origin.as_slice())?;
        let output =
            |path: &Path, private| Output::new(Some(path), Policy { private, replace: self.force }, &inputs);
        let private_output = output(&self.out, true)?;
        let public_output = self.pub_out.as_deref().map(|path| output(path, false)).transpose()?;
        let collide = public_output.as_ref().is_some_and(|public| public.is_same_as(&private_output));
        ensure!(!collide, "{}: --out and --pub-out are the same file", self.out.display());

        let password = self.options.password.read()?;
        let key = on_backend(self.key(&password)?, backend)?;
        let private = if self.encrypt || password.is_given() {
            self.format.encode_encrypted(&key, self.form, || password.to_protect())?
        } else {
            self.format.encode_private(&key, self.form)?
        };
        let public = self.format.encode_public(&key.verifying_key());
        let mut outputs = vec![(&private_output, &private[..])];
        outputs.extend(public_output.as_ref().map(|output| (output, &public[..])));
        output::write_together(&outputs)
    }

    fn key(&self, password: &Password) -> Result<AnySigningKey> {
        let set = self.options.set.unwrap_or(DEFAULT_SET);
        if let Some(path) = &self.seed_file {
            source::load(path, detect::MAX_LEN, |file| {
                let items = detect(file)?;
                // A key that names its set keeps it.
                let set = if items[0].kind == Kind::Seed { Some(set) } else { self.options.set };
                let hints = Hints { set, password: &|| password.to_open(path) };
                let key = KeyFile::from_items(&items, &hints)?.into_private()?;
                let writable = key.seed().is_some() || self.form == Form::Expanded;
                ensure!(writable, "holds no seed, so it can be written only with --form expanded");
                Ok(key)
            })
        } else if let (Some(path), Some(label)) = (&self.master_file, &self.info) {
            ensure!(!label.is_empty(), "--info must not be empty");
            source::load(path, detect::MAX_LEN, |file| {
                Ok(AnySigningKey::from_master(set, &master::parse(file, self.master_format)?, label)?)
            })
        } else {
            Ok(AnySigningKey::generate(set)?)
        }
    }
}
