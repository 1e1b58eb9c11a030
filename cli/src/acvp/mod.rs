//! NIST's ACVP vector sets for ML-DSA: reading them, answering them and comparing answers.
//!
//! Their keys are test data, and are not treated as secrets.

mod answer;
mod compare;
mod model;

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use answer::answer;
pub use compare::{Comparison, compare};
pub use model::{Prompt, Response};

use crate::read::{Bytes, source::MIB, text};

/// The most that a file may hold, packed or unpacked.
pub const MAX_LEN: usize = 512 * MIB;

/// The element that the live server puts before a vector set.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    acv_version: String,
}

/// The JSON text of an ACVP file.
pub struct Document(Bytes);

impl Document {
    /// Takes a file's bytes, gzipped or plain, in any encoding that [`text::to_utf8`] knows.
    pub fn new(file: &[u8]) -> Result<Self> {
        if !file.starts_with(&[0x1f, 0x8b]) {
            return Ok(Self(text::to_utf8(file)));
        }
        let mut unpacked = Vec::new();
        MultiGzDecoder::new(file)
            .take(MAX_LEN as u64 + 1)
            .read_to_end(&mut unpacked)
            .context("is a damaged gzip file")?;
        ensure!(unpacked.len() <= MAX_LEN, "unpacks to over the limit of {} MiB", MAX_LEN / MIB);
        Ok(Self(text::to_utf8(&unpacked)))
    }

    /// The algorithm that the file is about, if that is not ML-DSA.
    pub fn other_algorithm(&self) -> Result<Option<String>> {
        #[derive(Deserialize)]
        #[serde(expecting = "an ACVP vector set")]
        struct Header {
            algorithm: Option<String>,
        }
        let (_, Header { algorithm }) = self.parse()?;
        Ok(algorithm.filter(|name| !name.eq_ignore_ascii_case("ML-DSA")))
    }

    /// The file as a prompt, and the version that the live server wrapped it with.
    pub fn prompt(&self) -> Result<(Option<Version>, Prompt)> {
        if let Some(algorithm) = self.other_algorithm()? {
            bail!("is for {algorithm}, not ML-DSA");
        }
        self.parse().context("is not an ACVP prompt")
    }

    /// The file as a response, or as expected results, which have the same shape.
    pub fn response(&self) -> Result<Response> {
        Ok(self.parse()?.1)
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<(Option<Version>, T)> {
        let json = &self.0[..];
        ensure!(!json.trim_ascii().is_empty(), "is empty");
        let parsed = if json.trim_ascii_start().starts_with(b"[") {
            serde_json::from_slice(json).map(|(version, set)| (Some(version), set))
        } else {
            serde_json::from_slice(json).map(|set| (None, set))
        };
        match parsed {
            Err(error) if error.is_eof() => Err(error).context("is cut off"),
            Err(error) if error.is_syntax() => Err(error).context("is not valid JSON"),
            parsed => Ok(parsed?),
        }
    }
}
