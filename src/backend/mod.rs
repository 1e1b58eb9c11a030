//! The kernels that the algorithm runs on, and the choice among their implementations.

mod detect;
mod field;
mod kernels;
mod poly;
pub(crate) mod portable;
mod ranges;
mod scratch;
#[cfg(test)]
mod tests;
#[cfg(x86_64_backends)]
#[allow(unsafe_code)]
pub(crate) mod x86_64;

pub use detect::Backend;
pub(crate) use detect::{Token, dispatch};
pub(crate) use field::Q;
pub(crate) use kernels::{Kernels, SHAKE128_WORDS, SHAKE256_WORDS, State, States};
pub(crate) use poly::{Challenge, Hint, HintBytes, N, NttPoly, Poly, SmallPoly, T0Poly};
pub(crate) use ranges::{D, Eta, Gamma1, Gamma2, MAX_BETA, T0_BYTES, T1_BYTES};
#[cfg(feature = "alloc")]
pub(crate) use scratch::boxed_scratch;
pub(crate) use scratch::{AnyBytes, scratch};
