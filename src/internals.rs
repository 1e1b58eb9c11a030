//! Hooks for this project's benches and checks. They are not part of the API and may change.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;

use crate::Backend;
use crate::backend::{
    Challenge, Eta, Gamma1, Gamma2, HintBytes, Kernels, NttPoly, Poly, SmallPoly, States, T0Poly, dispatch,
};
use crate::secret::{Zero, memcheck};

/// Under `--cfg mldsa_valgrind`, makes memcheck report any branch or address that depends on `bytes`.
pub fn mark_secret(bytes: &[u8]) {
    memcheck::mark_undefined(bytes);
}

/// Undoes [`mark_secret`].
pub fn mark_public(bytes: &[u8]) {
    memcheck::mark_shared_defined(bytes);
}

#[cfg(feature = "std")]
std::thread_local! {
    /// Called once, just before the next operation wipes its stack, with the bytes that it will wipe.
    pub static BEFORE_STACK_WIPE: core::cell::Cell<Option<fn(usize)>> = const { core::cell::Cell::new(None) };
}

/// `backend` once for each choice of assembly kernels, whichever core this is.
#[must_use]
pub fn tunings(backend: Backend) -> Vec<Backend> {
    #[cfg(x86_64_backends)]
    {
        use crate::backend::{Token, x86_64::Avx2};
        if cfg!(asm_kernels) && matches!(backend.0, Token::Avx2(_)) {
            return Avx2::variants().map(Token::Avx2).map(Backend).collect();
        }
    }
    vec![backend]
}

/// One kernel of one backend, with its operands.
pub trait Kernel {
    /// What it is called in reports.
    fn name(&self) -> &'static str;
    /// Sets every operand that can be secret, within its range, from the bits of `random`.
    fn load(&mut self, random: &mut dyn FnMut() -> u64);
    /// Calls it once.
    fn run(&mut self);
}

/// Every kernel of `backend` that meets a secret, and the main ones that do not. They have
/// ML-DSA-87's parameters unless the name gives another.
#[must_use]
pub fn kernels(backend: Backend) -> Vec<Box<dyn Kernel>> {
    dispatch!(backend, |b| kernels_of(b))
}

impl<B: Kernels> Kernel for Operands<B> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn load(&mut self, random: &mut dyn FnMut() -> u64) {
        self.state.fill_with(&mut *random);
        for i in 0..25 * B::States::LANES {
            // Which draws a sampler discards is public, so it gets none to discard.
            *self.states.word_mut(i / 25, i % 25) = random() & 0x3737_3737_3737_3737;
        }
        for word in self.bytes.as_chunks_mut().0 {
            *word = random().to_le_bytes();
        }
        self.b.sample_secret(Eta::Two, &self.states, 0, &mut self.s, 0);
        self.s.mirror();
        self.f.0.fill_with(|| (random() >> 41) as i32 & !(1 << 14));
        self.b.ntt(&self.f, &mut self.vector[0]);
        self.b.power2round(&mut self.f.clone(), &self.s, &mut [0; _], &mut self.t0);
        self.g.0.fill_with(|| (random() as i32 >> 14) + 1);
    }

    fn run(&mut self) {
        (self.call)(self.b, black_box(self));
    }
}

struct Operands<B: Kernels> {
    name: &'static str,
    b: B,
    call: fn(B, &mut Self),
    state: [u64; 25],
    states: B::States,
    f: Poly,
    g: Poly,
    row: [NttPoly; 7],
    vector: [NttPoly; 7],
    s: SmallPoly,
    t0: T0Poly,
    c: Challenge,
    bytes: [u8; 640],
}

fn kernels_of<B: Kernels + 'static>(b: B) -> Vec<Box<dyn Kernel>> {
    let kernel = |name: &'static str, call: fn(B, &mut Operands<B>)| -> Box<dyn Kernel> {
        let positions: Vec<u8> = (0..60u8).map(|i| i.wrapping_mul(37)).collect();
        Box::new(Operands::<B> {
            name,
            b,
            call,
            state: [0; 25],
            states: Zero::ZERO,
            f: Poly::ZERO,
            g: Poly::ZERO,
            row: core::array::from_fn(|_| NttPoly([0x12_3456; _])),
            vector: Zero::ZERO,
            s: SmallPoly::ZERO,
            t0: T0Poly::ZERO,
            c: Challenge::new(&positions, 0x5555_3333_0f0f_00ff),
            bytes: [0; 640],
        })
    };
    vec![
        kernel("keccak_one_state", |b, x| b.permute(&mut x.state)),
        kernel("keccak_four_lanes", |b, x| b.permute_first(&mut x.states, B::States::LANES.min(4))),
        kernel("keccak_all_lanes", |b, x| b.permute_lanes(&mut x.states)),
        kernel("keccak_state_and_lanes", |b, x| b.permute_both(&mut x.state, &mut x.states)),
        kernel("sample_uniform_block", |b, x| {
            _ = black_box(b.sample_uniform(&x.states, 0, &mut x.row[0], 0))
        }),
        kernel("sample_secret_block", |b, x| {
            _ = black_box(b.sample_secret(Eta::Two, &x.states, 0, &mut x.s, 0))
        }),
        kernel("sample_secret_block_eta4", |b, x| {
            _ = black_box(b.sample_secret(Eta::Four, &x.states, 0, &mut x.s, 0))
        }),
        kernel("ntt", |b, x| b.ntt(&x.f, &mut x.row[0])),
        kernel("product_and_inverse_ntt", |b, x| b.inner_product(&x.row[..1], &x.vector[..1], &mut x.f)),
        kernel("matrix_row_and_inverse_ntt", |b, x| b.inner_product(&x.row, &x.vector, &mut x.f)),
        kernel("add_challenge_product", |b, x| {
            _ = black_box(b.add_challenge_product(Eta::Two, &mut x.g, &x.c, &x.s))
        }),
        kernel("add_challenge_product_eta4", |b, x| {
            _ = black_box(b.add_challenge_product(Eta::Four, &mut x.g, &x.c, &x.s))
        }),
        kernel("sub_challenge_product", |b, x| {
            black_box(b.sub_challenge_product(Eta::Two, Gamma2::Over32, &mut x.f, &x.c, &x.s));
        }),
        kernel("sub_challenge_product_eta4", |b, x| {
            black_box(b.sub_challenge_product(Eta::Four, Gamma2::Over32, &mut x.f, &x.c, &x.s));
        }),
        kernel("sub_challenge_product_over88", |b, x| {
            black_box(b.sub_challenge_product(Eta::Two, Gamma2::Over88, &mut x.f, &x.c, &x.s));
        }),
        kernel("t0_product", |b, x| b.t0_product(&x.c, &x.t0, &mut x.f)),
        kernel("norm", |b, x| _ = black_box(b.norm(&x.f))),
        kernel("power2round", |b, x| {
            b.power2round(&mut x.f, &x.s, &mut x.bytes.as_chunks_mut().0[0], &mut x.t0)
        }),
        kernel("high_bits", |b, x| b.high_bits(Gamma2::Over32, &x.f, &mut x.bytes[..128])),
        kernel("high_bits_over88", |b, x| b.high_bits(Gamma2::Over88, &x.f, &mut x.bytes[..192])),
        kernel("make_hint", |b, x| _ = black_box(b.make_hint(Gamma2::Over32, &x.f, &x.g))),
        kernel("make_hint_over88", |b, x| _ = black_box(b.make_hint(Gamma2::Over88, &x.f, &x.g))),
        kernel("use_hint", |b, x| {
            b.use_hint(Gamma2::Over32, black_box(&HintBytes::ZERO), &x.f, &mut x.bytes[..128])
        }),
        kernel("pack_mask", |b, x| b.pack_mask(Gamma1::Pow19, &x.g, &mut x.bytes)),
        kernel("unpack_mask", |b, x| b.unpack_mask(Gamma1::Pow19, &x.bytes, &mut x.f)),
        kernel("unpack_mask_pow17", |b, x| b.unpack_mask(Gamma1::Pow17, &x.bytes[..576], &mut x.f)),
        kernel("pack_secret", |b, x| b.pack_secret(Eta::Two, &x.s, &mut x.bytes[..96])),
        kernel("pack_secret_eta4", |b, x| b.pack_secret(Eta::Four, &x.s, &mut x.bytes[..128])),
        kernel("unpack_secret", |b, x| _ = black_box(b.unpack_secret(Eta::Two, &x.bytes[..96], &mut x.s))),
        kernel("unpack_secret_eta4", |b, x| {
            _ = black_box(b.unpack_secret(Eta::Four, &x.bytes[..128], &mut x.s))
        }),
        kernel("pack_t0", |b, x| b.pack_t0(&x.t0, &mut x.bytes.as_chunks_mut().0[0])),
    ]
}
