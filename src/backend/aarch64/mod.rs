//! The backend for little-endian AArch64.

mod neon;
mod token;

pub(crate) use token::Neon;
