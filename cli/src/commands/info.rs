use std::io::{self, Write};

use anyhow::Result;
use mldsa_simd::Backend;

use crate::{backends::Backends, cpu};

/// Show the backend and the CPU's features
#[derive(clap::Args)]
pub struct Info {}

impl Info {
    pub fn run(self, backend: Backend) -> Result<()> {
        for (label, value) in describe_machine(backend) {
            writeln!(io::stdout(), "{label}: {value}")?;
        }
        Ok(())
    }
}

type Description = Vec<(&'static str, String)>;

fn describe_machine(backend: Backend) -> Description {
    vec![
        ("backend", backend.to_string()),
        ("available", Backends::available_names()),
        ("cpu", cpu::name()),
        ("features", cpu::features().join(" ")),
        ("version", env!("CARGO_PKG_VERSION").into()),
    ]
}
