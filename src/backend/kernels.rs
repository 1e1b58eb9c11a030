//! What a backend supplies, with the range of every input and output.

use super::{
    Challenge, Eta, Gamma1, Gamma2, Hint, HintBytes, NttPoly, Poly, SmallPoly, T0_BYTES, T0Poly, T1_BYTES,
};
use crate::secret::Zero;

/// A Keccak-f\[1600\] state.
pub(crate) type State = [u64; 25];
/// Words in a block of SHAKE128.
pub(crate) const SHAKE128_WORDS: usize = 21;
/// Words in a block of SHAKE256.
pub(crate) const SHAKE256_WORDS: usize = 17;

/// Several Keccak states, one per vector lane. (FIPS 202 calls the 64-bit words "lanes"; here they
/// are words.)
pub(crate) trait States: Clone + Zero {
    const LANES: usize;
    fn word(&self, lane: usize, index: usize) -> u64;
    fn word_mut(&mut self, lane: usize, index: usize) -> &mut u64;
}

/// States interleaved word by word, so that one vector holds the same word of each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Interleaved<const LANES: usize>(pub(super) [[u64; LANES]; 25]);

impl<const LANES: usize> Zero for Interleaved<LANES> {
    const ZERO: Self = Self([[0; LANES]; 25]);
}

// The remainders only spare a bounds check.
impl<const LANES: usize> States for Interleaved<LANES> {
    const LANES: usize = LANES;

    #[inline(always)]
    fn word(&self, lane: usize, index: usize) -> u64 {
        self.0[index][lane % LANES]
    }

    #[inline(always)]
    fn word_mut(&mut self, lane: usize, index: usize) -> &mut u64 {
        &mut self.0[index][lane % LANES]
    }
}

/// A backend. A value of the type proves that this CPU can run it.
///
/// Every kernel takes the same time and touches the same addresses for all coefficient values,
/// except where it says otherwise. Byte slices have the packed length of one polynomial.
pub(crate) trait Kernels: Copy {
    type States: States;

    /// Keccak-f\[1600\] on one state.
    fn permute(self, state: &mut State);

    /// Keccak-f\[1600\] on two states.
    fn permute_pair(self, first: &mut State, second: &mut State) {
        self.permute(first);
        self.permute(second);
    }

    /// Keccak-f\[1600\] on every lane.
    fn permute_lanes(self, states: &mut Self::States);

    /// Keccak-f\[1600\] on the first `count` lanes. It may change the others.
    fn permute_first(self, states: &mut Self::States, _count: usize) {
        self.permute_lanes(states);
    }

    /// How many lanes to use while a serial hash waits on one of them. Where more lanes take
    /// proportionally longer, they only hold the hash up.
    fn lanes_beside_a_hash(self) -> usize {
        Self::States::LANES
    }

    /// [`Self::permute`] and [`Self::permute_lanes`] at once.
    fn permute_both(self, state: &mut State, states: &mut Self::States) {
        self.permute(state);
        self.permute_lanes(states);
    }

    /// Whether [`Self::permute_both`] adds a state for no more than the price of a lane, which is
    /// higher while the lanes are in step.
    fn has_spare_integer_units(self, _lanes_in_step: bool) -> bool {
        false
    }

    /// Asks for `data` to be brought into the cache while other work goes on.
    fn prefetch<T>(self, _data: &[T]) {}

    /// RejNTTPoly (Algorithm 30) on the SHAKE128 block in `lane`: appends its draws below q to the
    /// `filled` coefficients of `a` and returns the new count, at most 256. For public data only.
    fn sample_uniform(self, states: &Self::States, lane: usize, a: &mut NttPoly, filled: usize) -> usize;

    /// RejBoundedPoly (Algorithm 31) on the SHAKE256 block in `lane`, in the same way. It reveals
    /// which draws it discards. `s` is left unmirrored.
    fn sample_secret(
        self,
        eta: Eta,
        states: &Self::States,
        lane: usize,
        s: &mut SmallPoly,
        filled: usize,
    ) -> usize;

    /// NTT (Algorithm 41), from (−q, q) to below [`NttPoly::BOUND`] in magnitude.
    fn ntt(self, f: &Poly, out: &mut NttPoly);

    /// NTT⁻¹(Σ rowⱼ ∘ vectorⱼ) (Algorithms 48 and 42), in [0, q), for one to eight terms. All of
    /// `row` but its last entry lies in (−q, q).
    fn inner_product(self, row: &[NttPoly], vector: &[NttPoly], out: &mut Poly);

    /// Turns y, with ‖y‖∞ ≤ γ1, into z = y + c·s, and returns ‖z‖∞.
    fn add_challenge_product(self, eta: Eta, y: &mut Poly, c: &Challenge, s: &SmallPoly) -> i32;

    /// Turns w, in [0, q), into r = w − c·s, in [−β, q + β), and returns ‖LowBits(r)‖∞ (Algorithm 38).
    fn sub_challenge_product(
        self,
        eta: Eta,
        gamma2: Gamma2,
        w: &mut Poly,
        c: &Challenge,
        s: &SmallPoly,
    ) -> i32;

    /// c·t0 over the integers, at most [`T0Poly::PRODUCT_BOUND`] in magnitude.
    fn t0_product(self, c: &Challenge, t0: &T0Poly, out: &mut Poly);

    /// The largest magnitude of a coefficient, for f in (−q, q).
    fn norm(self, f: &Poly) -> i32;

    /// Power2Round(t + s) (Algorithm 35), for t in [0, q): packs t1, and writes t0
    /// mirrored. `t` is overwritten.
    fn power2round(self, t: &mut Poly, s: &SmallPoly, t1: &mut [u8; T1_BYTES], t0: &mut T0Poly);

    /// w1Encode(HighBits(w)) (Algorithms 28 and 37), for w in [0, q).
    fn high_bits(self, gamma2: Gamma2, w: &Poly, w1: &mut [u8]);

    /// MakeHint(−ct0, r + ct0) (Algorithm 39), for r in [−β, q + β) and ct0 from
    /// [`Self::t0_product`].
    fn make_hint(self, gamma2: Gamma2, r: &Poly, ct0: &Poly) -> Hint;

    /// w1Encode(UseHint(h, w)) (Algorithms 28 and 40), for w in [0, q).
    fn use_hint(self, gamma2: Gamma2, h: &HintBytes, w: &Poly, w1: &mut [u8]);

    /// BitPack(z, γ1 − 1, γ1) (Algorithm 17), from (−γ1, γ1].
    fn pack_mask(self, gamma1: Gamma1, z: &Poly, bytes: &mut [u8]);

    /// BitUnpack(bytes, γ1 − 1, γ1) (Algorithm 19), to (−γ1, γ1].
    fn unpack_mask(self, gamma1: Gamma1, bytes: &[u8], y: &mut Poly);

    /// The same, returning ‖z‖∞.
    fn unpack_response(self, gamma1: Gamma1, bytes: &[u8], z: &mut Poly) -> i32 {
        self.unpack_mask(gamma1, bytes, z);
        self.norm(z)
    }

    /// BitPack(s, η, η).
    fn pack_secret(self, eta: Eta, s: &SmallPoly, bytes: &mut [u8]);

    /// BitUnpack(bytes, η, η), unmirrored. Returns ‖s‖∞, which is above η for malformed bytes.
    fn unpack_secret(self, eta: Eta, bytes: &[u8], s: &mut SmallPoly) -> i32;

    /// BitPack(t0, 2¹² − 1, 2¹²).
    fn pack_t0(self, t0: &T0Poly, bytes: &mut [u8; T0_BYTES]);

    /// 2¹³ · SimpleBitUnpack(bytes, 2¹⁰ − 1) (Algorithm 18), in [0, q).
    fn unpack_t1(self, bytes: &[u8; T1_BYTES], t1: &mut Poly);
}
