//! Hooks for this project's benches and checks. They are not part of the API and may change.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;

use crate::Backend;
use crate::backend::{
    Challenge, Eta, Gamma1, Gamma2, HintBytes, Kernels, NttPoly, Poly, SmallPoly, T0Poly, dispatch,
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

/// A kernel's name, and a call of it on fixed input.
pub type Kernel = (&'static str, Box<dyn FnMut()>);

/// The main kernels of `backend`, with ML-DSA-87's parameters.
#[must_use]
pub fn kernels(backend: Backend) -> Vec<Kernel> {
    dispatch!(backend, |b| kernels_of(b))
}

struct Operands<B: Kernels> {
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

fn kernels_of<B: Kernels + 'static>(b: B) -> Vec<Kernel> {
    let kernel = |name: &'static str, call: fn(B, &mut Operands<B>)| -> Kernel {
        let positions: Vec<u8> = (0..60u8).map(|i| i.wrapping_mul(37)).collect();
        let mut operands = Box::new(Operands::<B> {
            state: [0; 25],
            states: Zero::ZERO,
            f: Poly::ZERO,
            g: Poly::ZERO,
            row: Zero::ZERO,
            vector: Zero::ZERO,
            s: SmallPoly::ZERO,
            t0: T0Poly::ZERO,
            c: Challenge::new(&positions, 0x5555_3333_0f0f_00ff),
            bytes: [0; 640],
        });
        b.permute_lanes(&mut operands.states);
        (name, Box::new(move || call(b, black_box(&mut operands))))
    };
    vec![
        kernel("keccak_one_state", |b, x| b.permute(&mut x.state)),
        kernel("keccak_all_lanes", |b, x| b.permute_lanes(&mut x.states)),
        kernel("sample_uniform_block", |b, x| {
            _ = black_box(b.sample_uniform(&x.states, 0, &mut x.row[0], 0))
        }),
        kernel("sample_secret_block", |b, x| {
            _ = black_box(b.sample_secret(Eta::Two, &x.states, 0, &mut x.s, 0))
        }),
        kernel("ntt", |b, x| b.ntt(&x.f, &mut x.row[0])),
        kernel("product_and_inverse_ntt", |b, x| b.inner_product(&x.row[..1], &x.vector[..1], &mut x.f)),
        kernel("matrix_row_and_inverse_ntt", |b, x| b.inner_product(&x.row, &x.vector, &mut x.f)),
        kernel("add_challenge_product", |b, x| {
            _ = black_box(b.add_challenge_product(Eta::Two, &mut x.f, &x.c, &x.s))
        }),
        kernel("sub_challenge_product", |b, x| {
            black_box(b.sub_challenge_product(Eta::Two, Gamma2::Over32, &mut x.f, &x.c, &x.s));
        }),
        kernel("t0_product", |b, x| b.t0_product(&x.c, &x.t0, &mut x.f)),
        kernel("norm", |b, x| _ = black_box(b.norm(&x.f))),
        kernel("power2round", |b, x| {
            b.power2round(&mut x.f, &x.s, &mut x.bytes.as_chunks_mut().0[0], &mut x.t0)
        }),
        kernel("high_bits", |b, x| b.high_bits(Gamma2::Over32, &x.f, &mut x.bytes[..128])),
        kernel("make_hint", |b, x| _ = black_box(b.make_hint(Gamma2::Over32, &x.f, &x.g))),
        kernel("use_hint", |b, x| {
            b.use_hint(Gamma2::Over32, black_box(&HintBytes::ZERO), &x.f, &mut x.bytes[..128])
        }),
        kernel("pack_mask", |b, x| b.pack_mask(Gamma1::Pow19, &x.f, &mut x.bytes)),
        kernel("unpack_mask", |b, x| b.unpack_mask(Gamma1::Pow19, &x.bytes, &mut x.f)),
    ]
}
