//! The x86-64 backends.
//!
//! Kernels are safe functions marked `#[target_feature]`. `unsafe` is needed only to load and store
//! (`avx2/vector.rs`), to call a kernel from a token, to ask CPUID, and to call assembly (`asm/`).

#[cfg(asm_kernels)]
mod asm;
mod avx2;
mod keccak;
mod model;

pub(crate) use avx2::Avx2;
