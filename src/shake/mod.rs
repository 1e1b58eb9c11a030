//! SHAKE (FIPS 202): a serial sponge, and a scheduler that keeps the vector lanes busy.

#![forbid(unsafe_code)]

mod hashes;
mod jobs;
mod many;
mod plan;
mod scheduler;
mod sponge;
#[cfg(test)]
mod tests;
mod tracks;
#[cfg(test)]
pub(crate) mod usage;

pub(crate) use hashes::{Hashes, Input, NoHash, OneHash, Parts};
pub(crate) use jobs::{Nonces, Run, Seed};
pub(crate) use many::{hash_each, hashes_at_once};
pub(crate) use plan::{tracks_beside_jobs, with_short_ring};
pub(crate) use scheduler::Scheduler;
pub(crate) use sponge::{Block, RATE, Shake256, hash};
