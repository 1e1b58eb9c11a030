//! The AVX-512 backend, for Ice Lake, Zen 4 and later.
//!
//! It asks for VBMI2, which also keeps out the first AVX-512 cores, whose clock drops under 512-bit
//! work. It leaves DQ off, since with it LLVM turns some multiplications into the slow `vpmullq`.

mod keccak;
mod ntt;
mod pack;
mod sample;

use super::model::Core;
use super::shared::shared_kernels;
use super::simd::Zmm;
use super::{Avx2, forward};
use crate::backend::kernels::Interleaved;
use crate::backend::{
    Challenge, Eta, Gamma1, Gamma2, Hint, HintBytes, Kernels, NttPoly, Poly, SmallPoly, State, T0_BYTES,
    T0Poly, T1_BYTES,
};

/// Proof that the CPU and the operating system support every feature that the kernels enable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        // To the compiler, "avx512f" brings FMA and F16C with it.
        cpufeatures::new!(
            features,
            "avx512f",
            "avx512bw",
            "avx512vl",
            "avx512vbmi",
            "avx512vbmi2",
            "avx512vnni",
            "fma",
            "f16c"
        );
        Avx2::detect().filter(|_| features::get()).map(Self)
    }

    /// As for AVX2, the tuning for each kind of core.
    #[cfg(test)]
    pub(crate) fn variants() -> impl Iterator<Item = Self> {
        Self::detect().into_iter().flat_map(|_| Avx2::variants()).map(Self)
    }
}

impl Kernels for Avx512 {
    type States = Interleaved<8>;

    #[inline]
    fn permute_first(self, states: &mut Self::States, count: usize) {
        if count > 4 {
            return self.permute_lanes(states);
        }
        // SAFETY: as in `forward`.
        unsafe { keccak::permute_first_four(states) }
    }

    fn lanes_beside_a_hash(self) -> usize {
        if self.0.core == Core::Zen { 4 } else { 8 }
    }

    fn prefetch<T>(self, data: &[T]) {
        self.0.prefetch(data);
    }

    forward! {
        permute(state: &mut State) = keccak::permute;
        permute_pair(first: &mut State, second: &mut State) = keccak::permute_pair;
        permute_lanes(states: &mut Self::States) = keccak::permute_eight;
        sample_uniform(states: &Self::States, lane: usize, a: &mut NttPoly, filled: usize) -> usize = sample::uniform;
        sample_secret(eta: Eta, states: &Self::States, lane: usize, s: &mut SmallPoly, filled: usize) -> usize
            = sample::secret;
        ntt(f: &Poly, out: &mut NttPoly) = ntt::forward;
        inner_product(row: &[NttPoly], vector: &[NttPoly], out: &mut Poly) = ntt::inner_product;
    }

    shared_kernels!(Zmm, "avx512f,avx512bw,avx512vbmi,avx512vnni");
}
