//! The backend in plain Rust: the fallback for every CPU, and the oracle for the others.

mod ntt;
mod pack;
mod round;
mod sample;
mod sparse;

use super::kernels::Interleaved;
use super::{
    Challenge, D, Eta, Gamma1, Gamma2, Hint, HintBytes, Kernels, NttPoly, Poly, SmallPoly, State, T0_BYTES,
    T0Poly, T1_BYTES,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Portable;

impl Kernels for Portable {
    type States = Interleaved<1>;

    fn permute(self, state: &mut State) {
        keccak::Keccak::new().with_f1600(|f1600| f1600(state));
    }

    fn permute_lanes(self, states: &mut Self::States) {
        self.permute(states.0.as_flattened_mut().try_into().expect("one lane is one state"));
    }

    fn sample_uniform(self, states: &Self::States, _lane: usize, a: &mut NttPoly, filled: usize) -> usize {
        sample::uniform(states.0.as_flattened(), a, filled)
    }

    fn sample_secret(
        self,
        eta: Eta,
        states: &Self::States,
        _lane: usize,
        s: &mut SmallPoly,
        filled: usize,
    ) -> usize {
        sample::secret(eta, states.0.as_flattened(), s, filled)
    }

    fn ntt(self, f: &Poly, out: &mut NttPoly) {
        ntt::forward(f, out);
    }

    fn inner_product(self, row: &[NttPoly], vector: &[NttPoly], out: &mut Poly) {
        ntt::inner_product(row, vector, out);
    }

    fn add_challenge_product(self, eta: Eta, y: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32 {
        sparse::add_product(eta.terms_per_byte(), 1, y, c, s);
        round::norm(y)
    }

    fn sub_challenge_product(
        self,
        eta: Eta,
        gamma2: Gamma2,
        w: &mut Poly,
        c: &Challenge,
        s: &SmallPoly,
    ) -> i32 {
        sparse::add_product(eta.terms_per_byte(), -1, w, c, s);
        round::low_bits_norm(gamma2, w)
    }

    fn t0_product(self, c: &Challenge, t0: &T0Poly, out: &mut Poly) {
        out.0.fill(0);
        sparse::add_product(T0Poly::TERMS_PER_SUM, 1, out, c, t0);
    }

    fn norm(self, f: &Poly) -> i32 {
        round::norm(f)
    }

    fn power2round(self, t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES], t0: &mut T0Poly) {
        round::power2round(t, s, t1, t0);
    }

    fn high_bits(self, gamma2: Gamma2, w: &Poly, w1: &mut [u8]) {
        round::high_bits(gamma2, w, w1);
    }

    fn make_hint(self, gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint {
        round::make_hint(gamma2, r, ct0)
    }

    fn use_hint(self, gamma2: Gamma2, h: &HintBytes, w: &Poly, w1: &mut [u8]) {
        round::use_hint(gamma2, h, w, w1);
    }

    fn pack_mask(self, gamma1: Gamma1, z: &Poly, bytes: &mut [u8]) {
        let field = |i: usize| gamma1.value() - z.0[i];
        match gamma1 {
            Gamma1::Pow17 => pack::pack::<18>(bytes, field),
            Gamma1::Pow19 => pack::pack::<20>(bytes, field),
        }
    }

    fn unpack_mask(self, gamma1: Gamma1, bytes: &[u8], y: &mut Poly) {
        let coefficient = |field: i32| gamma1.value() - field;
        match gamma1 {
            Gamma1::Pow17 => pack::unpack::<18, _>(bytes, &mut y.0, coefficient),
            Gamma1::Pow19 => pack::unpack::<20, _>(bytes, &mut y.0, coefficient),
        }
    }

    fn pack_secret(self, eta: Eta, s: &SmallPoly, bytes: &mut [u8]) {
        let field = |i: usize| eta.value() - i32::from(s.0[i]);
        match eta {
            Eta::Two => pack::pack::<3>(bytes, field),
            Eta::Four => pack::pack::<4>(bytes, field),
        }
    }

    fn unpack_secret(self, eta: Eta, bytes: &[u8], s: &mut SmallPoly) -> i32 {
        let coefficient = |field: i32| (eta.value() - field) as i8;
        match eta {
            Eta::Two => pack::unpack::<3, _>(bytes, &mut s.0, coefficient),
            Eta::Four => pack::unpack::<4, _>(bytes, &mut s.0, coefficient),
        }
        round::largest_magnitude(s.coefficients(), i32::from)
    }

    fn pack_t0(self, t0: &T0Poly, bytes: &mut [u8; T0_BYTES]) {
        pack::pack::<13>(bytes, |i| (1 << (D - 1)) - i32::from(t0.0[i]));
    }

    fn unpack_t1(self, bytes: &[u8; T1_BYTES], t1: &mut Poly) {
        pack::unpack::<10, _>(bytes, &mut t1.0, |field| field << D);
    }
}
