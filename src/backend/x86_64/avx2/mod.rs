//! The AVX2 backend. It also uses BMI1, BMI2 and POPCNT, which every CPU since Haswell has.

pub(super) mod keccak;
mod ntt;
mod pack;
mod sample;
mod vector;

#[cfg(asm_kernels)]
use super::asm;
use super::forward;
use super::model::Core;
use super::shared::shared_kernels;
use super::simd::Ymm;
use crate::backend::kernels::Interleaved;
use crate::backend::{
    Challenge, Eta, Gamma1, Gamma2, Hint, HintBytes, Kernels, NttPoly, Poly, SmallPoly, State, T0_BYTES,
    T0Poly, T1_BYTES,
};

/// Proof that the CPU and the operating system support every feature that the kernels enable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Avx2 {
    pub(super) core: Core,
}

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        // To the compiler, "avx2" brings AVX and every SSE with it.
        cpufeatures::new!(
            features, "avx2", "avx", "sse4.2", "sse4.1", "ssse3", "sse3", "bmi1", "bmi2", "popcnt"
        );
        features::get().then(|| Self { core: Core::detect() })
    }

    /// The tuning for each kind of core, since each is correct on every CPU with AVX2.
    #[cfg(any(test, feature = "_internals"))]
    pub(crate) fn variants() -> impl Iterator<Item = Self> {
        Self::detect().into_iter().flat_map(|_| Core::ALL).map(|core| Self { core })
    }
}

impl Kernels for Avx2 {
    type States = Interleaved<4>;

    fn has_spare_integer_units(self, lanes_in_step: bool) -> bool {
        cfg!(asm_kernels) && (self.core == Core::Zen5 || self.core == Core::Zen && lanes_in_step)
    }

    #[cfg(asm_kernels)]
    #[inline]
    fn permute_lanes(self, states: &mut Self::States) {
        // SAFETY: as in `forward`.
        unsafe { asm::permute_four(self.core, states) }
    }

    fn permute_pair(self, first: &mut State, second: &mut State) {
        let mut states = Interleaved(core::array::from_fn(|i| [first[i], second[i], 0, 0]));
        self.permute_lanes(&mut states);
        for (i, lanes) in states.0.iter().enumerate() {
            (first[i], second[i]) = (lanes[0], lanes[1]);
        }
    }

    #[inline]
    fn prefetch<T>(self, data: &[T]) {
        vector::prefetch(data);
    }

    #[cfg(asm_kernels)]
    forward! {
        permute(state: &mut State) = asm::permute;
        permute_both(state: &mut State, states: &mut Self::States) = asm::permute_five;
    }

    #[cfg(not(asm_kernels))]
    forward! {
        permute(state: &mut State) = super::keccak::permute;
        permute_lanes(states: &mut Self::States) = keccak::permute_four;
    }

    forward! {
        sample_uniform(states: &Self::States, lane: usize, a: &mut NttPoly, filled: usize) -> usize = sample::uniform;
        sample_secret(eta: Eta, states: &Self::States, lane: usize, s: &mut SmallPoly, filled: usize) -> usize
            = sample::secret;
        ntt(f: &Poly, out: &mut NttPoly) = ntt::forward;
        inner_product(row: &[NttPoly], vector: &[NttPoly], out: &mut Poly) = ntt::inner_product;
    }

    shared_kernels!(Ymm, "avx2");
}
