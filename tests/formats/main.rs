//! Key files, derived keys, run-time parameter sets and other crates' traits.

#[path = "../common/mod.rs"]
mod common;

mod any_set;
mod conversions;
mod cose_key;
mod jwk;
mod key_set;
mod master;
mod ml_dsa_crate;
mod pkcs8_and_spki;
mod serde_forms;
mod signature_traits;

use std::io::Write;
use std::path::Path;

/// A file of public test data. Without the folder the test is skipped, which in CI is a failure.
fn vector(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/vectors");
    if !folder.is_dir() {
        assert!(std::env::var_os("CI").is_none(), "../shared/vectors is missing");
        writeln!(std::io::stderr().lock(), "skipping a test: ../shared/vectors/{name} is missing").unwrap();
        return None;
    }
    Some(std::fs::read_to_string(folder.join(name)).unwrap())
}

/// The seed whose bytes count up from `first`.
fn counting_seed(first: u8) -> [u8; 32] {
    std::array::from_fn(|index| first + index as u8)
}
