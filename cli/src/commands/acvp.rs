use std::path::PathBuf;

use anyhow::Result;
use mldsa_simd::Backend;

use super::options::public_output;
use crate::{
    acvp::{self, Document},
    read::source,
};

/// Answer an ACVP prompt file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mldsa acvp prompt.json --out response.json
  mldsa acvp kat/acvp/sigVer/prompt.json.gz")]
pub struct Acvp {
    /// A keyGen, sigGen or sigVer prompt, plain or gzipped; - for standard input
    prompt: PathBuf,
    /// Where to write the response [default: standard output]
    #[arg(long, value_name = "RESPONSE")]
    out: Option<PathBuf>,
}

impl Acvp {
    pub fn run(self, backend: Backend) -> Result<()> {
        let output = public_output(self.out.as_deref(), &[&self.prompt])?;
        let (version, response) = source::load(&self.prompt, acvp::MAX_LEN, |file| {
            let (version, prompt) = Document::new(file)?.prompt()?;
            Ok((version, acvp::answer(&prompt, backend)?))
        })?;
        let mut json = match version {
            Some(version) => serde_json::to_vec_pretty(&(version, response))?,
            None => serde_json::to_vec_pretty(&response)?,
        };
        json.push(b'\n');
        output.write(&json)
    }
}
