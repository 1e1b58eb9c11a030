//! SHAKE (FIPS 202): a serial sponge, and a scheduler that keeps the vector lanes busy.

mod hashes;
mod paired;
mod queue;
mod scheduler;
mod sponge;
#[cfg(test)]
mod tests;

pub(crate) use hashes::{Parts, hash_each};
pub(crate) use paired::Paired;
pub(crate) use queue::{Job, Lane, Queue};
pub(crate) use scheduler::{Load, Scheduler};
pub(crate) use sponge::{Block, Engine, RATE, Serial, Shake256, hash};

/// SHAKE's domain bits and the first bit of the padding.
const PAD_FIRST: u8 = 0x1f;
/// The last bit of the padding, in the block's last byte.
const PAD_LAST: u8 = 0x80;
