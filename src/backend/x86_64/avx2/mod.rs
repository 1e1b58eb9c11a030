//! The AVX2 backend. It also uses BMI1, BMI2 and POPCNT, which every CPU since Haswell has.

pub(super) mod keccak;
mod multiply;
mod ntt;
mod pack;
mod round;
mod sample;
mod sparse;
mod vector;

#[cfg(not(asm_kernels))]
use self::keccak::permute_four;
#[cfg(asm_kernels)]
use super::asm::{self, permute_four};
use super::model::Core;
use crate::backend::kernels::Interleaved;
use crate::backend::{
    Challenge, Eta, Gamma1, Gamma2, Hint, HintBytes, Kernels, NttPoly, Poly, SmallPoly, State, T0_BYTES,
    T0Poly, T1_BYTES,
};

/// Proof that the CPU and the operating system support every feature that the kernels enable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Avx2 {
    core: Core,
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
    #[cfg(test)]
    pub(crate) fn variants() -> impl Iterator<Item = Self> {
        Self::detect().into_iter().flat_map(|_| Core::ALL).map(|core| Self { core })
    }
}

/// Implements each method as a call of the named kernel with the same arguments.
macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*) $(-> $output:ty)? = $kernel:path;)*) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) $(-> $output)? {
            // SAFETY: the kernel is a safe function apart from its target features, and `self`
            // exists only if `detect` found them all.
            unsafe { $kernel($($argument),*) }
        }
    )*};
}

impl Kernels for Avx2 {
    type States = Interleaved<4>;

    fn has_spare_integer_units(self) -> bool {
        cfg!(asm_kernels) && self.core == Core::Zen5
    }

    #[inline]
    fn permute(self, state: &mut State) {
        #[cfg(asm_kernels)]
        if self.core != Core::Other {
            // SAFETY: as in `forward`.
            return unsafe { asm::permute(state) };
        }
        // SAFETY: as in `forward`.
        unsafe { super::keccak::permute(state) }
    }

    #[cfg(asm_kernels)]
    forward! {
        permute_both(state: &mut State, states: &mut Self::States) = asm::permute_five;
    }

    forward! {
        permute_lanes(states: &mut Self::States) = permute_four;
        prefetch(bytes: &[u8]) = vector::prefetch;
        sample_uniform(states: &Self::States, lane: usize, a: &mut NttPoly, filled: usize) -> usize = sample::uniform;
        sample_secret(eta: Eta, states: &Self::States, lane: usize, s: &mut SmallPoly, filled: usize) -> usize
            = sample::secret;
        ntt(f: &Poly, out: &mut NttPoly) = ntt::forward;
        inner_product(row: &[NttPoly], vector: &[NttPoly], out: &mut Poly) = ntt::inner_product;
        add_challenge_product(eta: Eta, y: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32 = sparse::add_product;
        sub_challenge_product(eta: Eta, gamma2: Gamma2, w: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32
            = sparse::sub_product;
        t0_product(c: &Challenge, t0: &T0Poly, out: &mut Poly) = sparse::t0_product;
        norm(f: &Poly) -> i32 = round::norm;
        power2round(t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES], t0: &mut T0Poly) = round::power2round;
        high_bits(gamma2: Gamma2, w: &Poly, w1: &mut [u8]) = round::high_bits;
        make_hint(gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint = round::make_hint;
        use_hint(gamma2: Gamma2, h: &HintBytes, w: &Poly, w1: &mut [u8]) = round::use_hint;
        pack_mask(gamma1: Gamma1, z: &Poly, bytes: &mut [u8]) = pack::pack_mask;
        unpack_mask(gamma1: Gamma1, bytes: &[u8], y: &mut Poly) = pack::unpack_mask;
        pack_secret(eta: Eta, s: &SmallPoly, bytes: &mut [u8]) = pack::pack_secret;
        unpack_secret(eta: Eta, bytes: &[u8], s: &mut SmallPoly) -> i32 = pack::unpack_secret;
        pack_t0(t0: &T0Poly, bytes: &mut [u8; T0_BYTES]) = pack::pack_t0;
        unpack_t1(bytes: &[u8; T1_BYTES], t1: &mut Poly) = pack::unpack_t1;
    }
}
