mod built_in;
mod files;
mod halves;
mod names;
mod report;

use std::path::PathBuf;

use anyhow::{Result, bail};
use mldsa_simd::AnyParameterSet;

use crate::{
    accumulated::{self, StateFile},
    acvp::{self, Prompt, Response},
    backends::Backends,
    vectors::Comparison,
};
use report::Report;

/// Check known answers on every backend
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mldsa kat
  mldsa kat ACVP-Server/gen-val/json-files
  mldsa kat --json kat_MLDSA_44_det_pure.rsp mldsa_44_verify_test.json > report.json
  mldsa kat --accumulated 10000
  mldsa --backend avx2 kat --accumulated 60000000 --set 44 --state run.json")]
pub struct Kat {
    /// ACVP, Wycheproof or .rsp files, plain or gzipped, or folders to search for them
    /// [default: the built-in answers]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check the digest of this many keys and signatures instead: against the published one
    /// (100, 10000 or 60000000 keys), or else between backends
    #[arg(long, value_name = "KEYS", conflicts_with = "paths", value_parser = clap::value_parser!(u64).range(1..))]
    accumulated: Option<u64>,
    /// Accumulate one parameter set only
    #[arg(long, value_name = "44|65|87", requires = "accumulated")]
    set: Option<AnyParameterSet>,
    /// Keep the progress of --accumulated in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE", requires = "accumulated", conflicts_with = "paths")]
    state: Option<PathBuf>,
    /// Print a JSON report, with the version, the CPU and each file's SHA-256
    #[arg(long)]
    json: bool,
}

impl Kat {
    pub fn run(self, backends: Backends) -> Result<()> {
        let mut report = Report::new(backends, self.json);
        if let Some(keys) = self.accumulated {
            let sets = self.set.map_or(AnyParameterSet::ALL.to_vec(), |set| vec![set]);
            let open = |path| StateFile::open(path, keys, &sets, &report.backends());
            let mut state = self.state.as_deref().map(open).transpose()?;
            for set in sets {
                check_accumulated(set, keys, state.as_mut(), &mut report)?;
            }
        } else if self.paths.is_empty() {
            built_in::check(&mut report)?;
        } else {
            files::check(&self.paths, &mut report)?;
        }
        report.finish()
    }
}

/// Checks one of a file's `sets` vector sets.
fn check_acvp(
    file: &str,
    sets: usize,
    prompt: &Prompt,
    expected: &Response,
    report: &mut Report,
) -> Result<()> {
    let name = match &prompt.vs_id {
        Some(id) if sets > 1 => format!("{file}, vsId {id}"),
        _ => file.into(),
    };
    report.check_everywhere(&name, |backend| Ok(acvp::compare(&acvp::answer(prompt, backend)?, expected)))
}

fn check_accumulated(
    set: AnyParameterSet,
    keys: u64,
    mut state: Option<&mut StateFile>,
    report: &mut Report,
) -> Result<()> {
    let mut compute = |backend| accumulated::compute(set, keys, backend, state.as_deref_mut());
    let mut backends = report.backends().into_iter();
    let (origin, expected) = match accumulated::published(set, keys)? {
        Some(digest) => ("published", Some(digest)),
        None => match (backends.next(), backends.len()) {
            (Some(backend), 1..) => (backend.name(), compute(backend)?),
            _ => bail!(
                "no digest is published for {keys} keys, and there is no second backend to compare with"
            ),
        },
    };
    let show = |digest: &Option<String>| digest.clone().unwrap_or("an invalid signature".into());
    let name = format!("accumulated {set}, {keys} keys ({origin}: {})", show(&expected));
    for backend in backends {
        let ours = compute(backend)?;
        let agrees = ours.is_some() && ours == expected;
        let failures = if agrees { vec![] } else { vec![format!("got {}", show(&ours))] };
        report.add_check(&name, backend, Comparison { passed: agrees.into(), failures });
        report.print_progress()?;
    }
    Ok(())
}
