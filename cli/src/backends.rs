//! Which backends a run uses, from `--backend` and `MLDSA_BACKEND`.

use anyhow::{Result, anyhow, ensure};
use mldsa_simd::Backend;

const CEILING: &str = "MLDSA_BACKEND";

#[derive(Clone, Copy)]
pub struct Backends {
    requested: Option<Backend>,
}

impl Backends {
    pub fn new(requested: Option<&str>) -> Result<Self> {
        // The library has to ignore a misspelt ceiling. A command can say so.
        if let Some(ceiling) = std::env::var_os(CEILING).filter(|value| !value.is_empty()) {
            ensure!(
                Backend::NAMES.iter().any(|name| ceiling == *name),
                "{CEILING} is {ceiling:?}, but must be one of: {}",
                Backend::NAMES.join(", ")
            );
        }
        let requested = requested.map(|name| {
            name.parse().map_err(|_| {
                let available = Self::available_names();
                anyhow!("the {name} backend is not available on this CPU (available: {available})")
            })
        });
        Ok(Self { requested: requested.transpose()? })
    }

    pub fn available_names() -> String {
        let names: Vec<_> = Backend::available().map(|backend| backend.name()).collect();
        names.join(", ")
    }

    /// The backend to work on.
    pub fn chosen(self) -> Backend {
        self.requested.unwrap_or_else(Backend::active)
    }

    /// The backends to check: the requested one, or else all up to the ceiling.
    pub fn to_check(self) -> Vec<Backend> {
        let slower =
            Backend::available().take_while(|&backend| self.requested.is_none() && backend != self.chosen());
        slower.chain([self.chosen()]).collect()
    }

    /// The backends that [`Self::to_check`] leaves out, each with the reason.
    pub fn left_out(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        Backend::NAMES.iter().filter_map(move |&name| {
            let reason = match name.parse::<Backend>() {
                Ok(backend) if self.to_check().contains(&backend) => return None,
                Ok(_) if self.requested.is_some() => "left out by --backend",
                Ok(_) => "above MLDSA_BACKEND",
                // Scripts expect an x86-64 CPU with every feature to skip nothing.
                Err(_) if name == "neon" && !cfg!(target_arch = "aarch64") => return None,
                Err(_) => "not available on this CPU",
            };
            Some((name, reason))
        })
    }
}
