//! Streaming a message of any size into its hash.

use std::{
    io::{self, Read},
    path::Path,
    sync::mpsc,
    thread,
};

use anyhow::{Context, Result};
use mldsa_simd::{Mu, MuHasher};

use super::source::{self, Source};
use crate::progress;

const CHUNK_LEN: usize = 1 << 20;
const CHUNKS_IN_FLIGHT: usize = 2;

/// Hashes every byte of an input, as it is.
pub fn hash(path: &Path, mut hasher: MuHasher) -> Result<Mu> {
    let mut stream = || -> Result<()> {
        let source = Source::open(path)?;
        let progress = progress::of_bytes(source.len);
        Ok(read_ahead(source, |chunk| {
            hasher.update(chunk);
            progress.inc(chunk.len() as u64);
        })?)
    };
    stream().with_context(|| source::name(path))?;
    Ok(hasher.finalize())
}

/// Reads on a second thread, so that hashing, which is serial, never waits for a copy or a disk.
fn read_ahead(mut source: Source, mut consume: impl FnMut(&[u8])) -> io::Result<()> {
    let (send_full, full) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
    let (send_empty, empty) = mpsc::channel();
    let reader = thread::Builder::new().spawn(move || {
        loop {
            let mut chunk: Vec<u8> = empty.try_recv().unwrap_or_else(|_| Vec::with_capacity(CHUNK_LEN));
            chunk.clear();
            let len = source.by_ref().take(CHUNK_LEN as u64).read_to_end(&mut chunk)?;
            // A short chunk met the end, which a terminal signals only once.
            if send_full.send(chunk).is_err() || len < CHUNK_LEN {
                return Ok(());
            }
        }
    })?;
    for chunk in full {
        consume(&chunk);
        // The reader may have finished.
        let _ = send_empty.send(chunk);
    }
    reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
