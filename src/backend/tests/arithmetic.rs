use core::array::from_fn;
use std::vec::Vec;

use super::support::{Random, SETS, dense, on_every_backend, output};
use super::{patterns, plain, secret_poly, windows};
use crate::backend::Kernels;
use crate::base::{Challenge, NttPoly, Poly, Q};

on_every_backend!(ntt, inner_product, inverse_at_its_largest_input, challenge_products, norm);

fn ntt(b: impl Kernels) {
    for f in patterns(&mut Random::new("ntt"), 1 - Q, Q - 1, 50) {
        let out = output(|out| b.ntt(&Poly(f), out));
        assert!(out.0.iter().all(|x| x.abs() < NttPoly::BOUND));
        assert_eq!(out.0.map(plain::reduce), plain::ntt(&f));
    }
}

fn check_inner_product(b: impl Kernels, row: &[NttPoly], vector: &[NttPoly]) {
    let terms = |i: usize| row.iter().zip(vector).map(move |(x, y)| i128::from(x.0[i]) * i128::from(y.0[i]));
    let out = output(|out| b.inner_product(row, vector, out));
    assert_eq!(out.0, plain::inverse_ntt(&from_fn(|i| plain::reduce(terms(i).sum::<i128>()))));
}

fn inner_product(b: impl Kernels) {
    let mut random = Random::new("inner product");
    let reduced = patterns(&mut random, 1 - Q, Q - 1, 20);
    let lazy = patterns(&mut random, 1 - NttPoly::BOUND, NttPoly::BOUND - 1, 20);
    let mut any = |from: &[[i32; 256]]| NttPoly(from[random.word() as usize % from.len()]);
    for len in (1..=NttPoly::MAX_TERMS).cycle().take(200) {
        let row: Vec<_> = (1..=len).map(|j| any(if j < len { &reduced } else { &lazy })).collect();
        let vector: Vec<_> = (0..len).map(|_| any(&lazy)).collect();
        check_inner_product(b, &row, &vector);
    }
}

/// Every term pulls the same way, so each sum is as large as the contract allows.
fn inverse_at_its_largest_input(b: impl Kernels) {
    let mut row: [NttPoly; NttPoly::MAX_TERMS] = from_fn(|_| NttPoly([Q - 1; 256]));
    row[NttPoly::MAX_TERMS - 1] = NttPoly([NttPoly::BOUND - 1; 256]);
    for f in patterns(&mut Random::new("inverse"), 1 - NttPoly::BOUND, NttPoly::BOUND - 1, 20) {
        check_inner_product(b, &row, &std::vec![NttPoly(f); NttPoly::MAX_TERMS]);
    }
}

fn challenge_products(b: impl Kernels) {
    let mut random = Random::new("challenge");
    for p in SETS {
        let (eta, gamma1, gamma2) = (p.eta.value(), p.gamma1.value(), p.gamma2.value());
        let (ys, ws) = (patterns(&mut random, -gamma1, gamma1, 10), patterns(&mut random, 0, Q - 1, 10));
        let t0s = patterns(&mut random, -4095, 4096, 10);
        let mut largest = 0;
        for (n, s) in patterns(&mut random, -eta, eta, 10).iter().enumerate() {
            // Terms of one sign at either end add up to ±β against a constant s.
            for (start, step, signs) in
                [(0, 1, 0), (0, 1, u64::MAX), (255, 255, 0), (n as u8, 37, random.word())]
            {
                let term = |i: u8| (i.wrapping_mul(step).wrapping_add(start), signs >> i & 1 == 1);
                let c = Challenge::new((0..p.tau as u8).map(term));
                let product = plain::multiply(&dense(&c), s);
                largest = largest.max(plain::norm(&product));

                let ct0 = output(|out| b.t0_product(&c, &windows(&t0s[n]), out));
                assert_eq!(ct0.0, plain::multiply(&dense(&c), &t0s[n]));

                let mut z = Poly(ys[n]);
                let z_norm = b.add_challenge_product(p.eta, &mut z, &c, &secret_poly(b, p.eta, s));
                assert_eq!((z.0, z_norm), (from_fn(|i| ys[n][i] + product[i]), plain::norm(&z.0)));

                let mut r = Poly(ws[n]);
                let r0_norm = b.sub_challenge_product(p.eta, p.gamma2, &mut r, &c, &secret_poly(b, p.eta, s));
                assert_eq!(r.0, from_fn(|i| ws[n][i] - product[i]));
                assert_eq!(r0_norm, plain::norm(&r.0.map(|r| plain::decompose(gamma2, r).1)));
            }
        }
        assert_eq!(largest, p.beta);
    }
}

fn norm(b: impl Kernels) {
    for f in patterns(&mut Random::new("norm"), 1 - Q, Q - 1, 20) {
        assert_eq!(b.norm(&Poly(f)), f.iter().map(|x| x.abs()).max().unwrap());
    }
    for position in 0..256 {
        for value in [2, Q - 1].into_iter().flat_map(|x| [x, -x]) {
            let mut f = Poly([1; 256]);
            f.0[position] = value;
            assert_eq!(b.norm(&f), value.abs());
        }
    }
}
