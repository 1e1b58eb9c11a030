//! The x86-64 backends.
//!
//! Kernels are safe functions marked `#[target_feature]`. `unsafe` appears in three places only: the
//! loads and stores in `avx2/vector.rs`, the calls from a token to its kernels, and `asm.rs`.

#[cfg(asm_kernels)]
mod asm;
mod avx2;
mod keccak;

pub(crate) use avx2::Avx2;
