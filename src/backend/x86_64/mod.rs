//! The x86-64 backends.
//!
//! Kernels are safe functions marked `#[target_feature]`. `unsafe` is needed to load and store, to
//! say that an output is whole, to get from a token to its features, to ask CPUID, and for assembly.

#[cfg(asm_kernels)]
mod asm;
mod avx2;
mod avx512;
mod cores;
mod instructions;
mod multiply;
mod tokens;
mod transform;

pub(crate) use instructions::prefetch;
pub(crate) use tokens::{Avx2, Avx512};
