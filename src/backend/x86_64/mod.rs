//! The x86-64 backends.
//!
//! Kernels are safe functions marked `#[target_feature]`. `unsafe` is needed only to load and store,
//! to get from a token to its features, to ask CPUID, and to call assembly.

#[cfg(asm_kernels)]
mod asm;
mod avx2;
mod avx512;
mod keccak;
mod model;
mod registers;
mod shared;
mod simd;

pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;
pub(crate) use registers::clear_vector_registers;

/// Implements each method of a token as a call of the named kernel with the same arguments.
macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) $(-> $output:ty)? = $kernel:path;)*) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) $(-> $output)? {
            // SAFETY: the kernel is a safe function apart from its target features, and `self`
            // exists only if detection found them all.
            unsafe { $kernel($($argument),*) }
        }
    )*};
}
use forward;
