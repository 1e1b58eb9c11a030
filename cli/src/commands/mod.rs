//! The command line. Each command's options stand beside its code.

mod acvp;
mod info;
mod kat;
mod speed;

use anyhow::Result;
use clap::{Parser, Subcommand, builder::PossibleValuesParser};
use mldsa_simd::Backend;

use crate::backends::Backends;

/// ML-DSA (FIPS 204) keys, signatures, known answers and timings
#[derive(Parser)]
#[command(
    name = "mldsa",
    version,
    after_help = "\
Examples:
  mldsa kat
  mldsa --backend portable speed

Exit status: 0 success; 1 a signature that does not verify, or a failed known answer; 2 anything else."
)]
pub struct Cli {
    /// Use this backend instead of the fastest that the CPU has
    #[arg(long, global = true, display_order = 100, value_parser = PossibleValuesParser::new(Backend::NAMES))]
    backend: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(info::Info),
    Kat(kat::Kat),
    Acvp(acvp::Acvp),
    Speed(speed::Speed),
}

impl Cli {
    pub fn run(self) -> Result<()> {
        let backends = Backends::new(self.backend.as_deref())?;
        let backend = backends.chosen();
        match self.command {
            Command::Info(command) => command.run(backend),
            Command::Kat(command) => command.run(backends),
            Command::Acvp(command) => command.run(backend),
            Command::Speed(command) => command.run(backend),
        }
    }
}
