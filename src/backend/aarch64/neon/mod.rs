//! The NEON backend: four coefficients or two Keccak states to a vector.

mod keccak;
mod ntt;
mod operations;
mod pack;
mod sample;
mod scalar_keccak;

use operations::Quad;

use super::Neon;
use super::token::Sha3;
use crate::backend::states::Interleaved;
use crate::backend::vector::{forward, vector_kernels};
use crate::backend::{
    ExtraState, Keccak, Kernels, LaneInput, MAX_LANES, Out, ShortInput, State, Streams, Tuned, Tuning,
};
use crate::base::{
    Challenge, Eta, Gamma1, Gamma2, Hint, NttPoly, Poly, SmallPoly, T0_BYTES, T0Poly, T1_BYTES,
};

impl Tuned for Neon {
    fn tuning(self) -> Tuning {
        Tuning { lanes_beside_hash: 2, extra_state: ExtraState::Never, slicing: None }
    }
}

impl Keccak for Neon {
    type States = Interleaved<2>;

    #[inline]
    fn permute(self, state: &mut State) {
        match self.sha3() {
            // SAFETY: this variant proves the feature.
            Sha3::ForAll => unsafe { keccak::permute_one_by_sha3(state) },
            Sha3::Absent | Sha3::ForRotations => scalar_keccak::permute(state),
        }
    }

    #[inline]
    fn permute_lanes(self, states: &mut Self::States, _count: usize) {
        // SAFETY: the target has NEON, and the last two variants prove the SHA-3 instructions.
        unsafe {
            match self.sha3() {
                Sha3::Absent => keccak::permute_two(states),
                Sha3::ForRotations => keccak::permute_two_with_sha3_rotations(states),
                Sha3::ForAll => keccak::permute_two_by_sha3(states),
            }
        }
    }

    forward! {
        absorb_in_lanes(states: &mut Self::States, inputs: &[Option<LaneInput<'_>>]) = keccak::absorb;
        squeeze(states: &Self::States, streams: &mut Streams<'_>) = keccak::squeeze;
    }

    vector_kernels!(Keccak: Quad, Interleaved<2>, "neon");
}

impl Kernels for Neon {
    forward! {
        sample_secret<'a>(eta: Eta, stream: &[u8], out: Out<'a, SmallPoly>) -> Option<&'a mut SmallPoly> = sample::secret;
        ntt<'a>(f: &Poly, out: Out<'a, NttPoly>) -> &'a mut NttPoly = ntt::forward;
        inner_product<'a>(row: &[NttPoly], vector: &[NttPoly], out: Out<'a, Poly>) -> &'a mut Poly = ntt::inner_product;
    }

    vector_kernels!(Kernels: Quad, "neon");
}
