//! The file of `--state`, which says how far each digest of a run has come.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result, ensure};
use mldsa_simd::{AnyParameterSet, Backend};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::Accumulator;
use crate::{
    output::{self, Content, Inputs, Output},
    read::source,
    signals,
};

const FORMAT: &str = "mldsa kat --accumulated, state 1";

/// Damage that went unnoticed would show hours later, as a wrong digest that blames the library.
#[derive(Deserialize, Serialize)]
struct Envelope {
    format: String,
    sha256: String,
    state: Box<RawValue>,
}

#[derive(Deserialize, Serialize)]
struct State {
    /// The keys, sets and backends, in words. Only the same run may resume.
    run: String,
    digests: BTreeMap<String, Accumulator>,
}

pub struct StateFile {
    output: Output,
    state: State,
}

impl StateFile {
    /// Resumes from the file, or starts it if it is missing or empty.
    pub fn open(path: &Path, keys: u64, sets: &[AnyParameterSet], backends: &[Backend]) -> Result<Self> {
        let sets: Vec<_> = sets.iter().map(|set| set.name()).collect();
        let backends: Vec<_> = backends.iter().map(|backend| backend.name()).collect();
        let run = format!("{keys} keys of {} on {}", sets.join(", "), backends.join(", "));

        let is_stream = source::is_standard_stream(path) || path.exists() && !path.is_file();
        ensure!(!is_stream, "{}: --state needs a regular file", path.display());
        let state = match path.metadata().is_ok_and(|file| file.len() > 0) {
            true => source::load(path, source::MIB, |file| parse(file, &run))?,
            false => State { run, digests: BTreeMap::new() },
        };

        // Started with signals blocked, rayon's threads cannot take one while a temporary file exists.
        let deferred = signals::defer();
        rayon::current_num_threads();
        drop(deferred);

        let output = Output::new(Some(path), Content::SavedState, true, &Inputs::new([]))?;
        let file = Self { output, state };
        file.write()?;
        Ok(file)
    }

    pub(super) fn resume(&self, name: &str) -> Option<Accumulator> {
        let saved = self.state.digests.get(name)?;
        output::note(format_args!("{name}: resuming after {} keys", saved.keys));
        Some(saved.clone())
    }

    pub(super) fn save(&mut self, name: &str, accumulator: &Accumulator) -> Result<()> {
        self.state.digests.insert(name.into(), accumulator.clone());
        self.write()
    }

    fn write(&self) -> Result<()> {
        let state = serde_json::value::to_raw_value(&self.state)?;
        let envelope = Envelope { format: FORMAT.into(), sha256: checksum(&state), state };
        self.output.write(format!("{}\n", serde_json::to_string(&envelope)?).as_bytes())
    }
}

fn parse(file: &[u8], run: &str) -> Result<State> {
    let state = serde_json::from_slice::<Envelope>(file)
        .ok()
        .filter(|envelope| envelope.format == FORMAT && envelope.sha256 == checksum(&envelope.state))
        .and_then(|envelope| serde_json::from_str::<State>(envelope.state.get()).ok())
        .context("is damaged, or is not a saved state; name a new file to start again")?;
    ensure!(state.run == run, "is the state of a run over {}, but this one is over {run}", state.run);
    Ok(state)
}

fn checksum(state: &RawValue) -> String {
    base16ct::lower::encode_string(&Sha256::digest(state.get()))
}
