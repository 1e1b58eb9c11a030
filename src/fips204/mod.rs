//! FIPS 204, written once over any backend. Comments give the standard's algorithm and line numbers.

#[cfg(feature = "alloc")]
pub(crate) mod batch;
pub(crate) mod challenge;
pub(crate) mod encode;
pub(crate) mod expand;
#[cfg(feature = "alloc")]
pub(crate) mod keygen;
pub(crate) mod message;
#[cfg(feature = "alloc")]
pub(crate) mod prepared;
#[cfg(feature = "alloc")]
pub(crate) mod sign;
#[cfg(test)]
mod tests;
pub(crate) mod verify;

/// A 512-bit output of H: tr, μ, ρ′ or ρ″. The challenge hash c̃ is a prefix of one.
pub(crate) type Digest = [u8; 64];
