use core::array::from_fn;

use super::support::{Random, on_every_backend, output};
use super::{plain, secret_poly, windows};
use crate::backend::Kernels;
use crate::base::{Challenge, Eta, Gamma2, Hint, MAX_BETA, Poly, Q, T0Poly, Zero};

on_every_backend!(power2round, high_bits_and_use_hint, make_hint, low_bits);

const GAMMAS: [(Gamma2, usize); 2] = [(Gamma2::Over88, 6), (Gamma2::Over32, 4)];

/// Every value in [low, high), in polynomials whose neighbouring coefficients are far apart.
fn every_value(low: i32, high: i32) -> impl Iterator<Item = Poly> {
    let stride = (high - low) / 256 + 1;
    (0..stride).map(move |n| Poly(from_fn(|i| low + (n + stride * (i as i32 * 101 % 256)) % (high - low))))
}

fn power2round(b: impl Kernels) {
    let check = |t: Poly, s: [i32; 256]| {
        let mut t1 = [0xff; 320];
        let t0 = output(|out| b.power2round(&mut t.clone(), &windows(&s), &mut t1, out));
        let expected: [_; 256] = from_fn(|i| plain::power2round(t.0[i] + s[i]));
        assert_eq!(t0.0, windows::<i16, _>(&expected.map(|(_, r0)| r0)).0);
        assert_eq!(t1[..], plain::pack(10, &expected.map(|(r1, _)| r1)));
    };
    every_value(0, Q).for_each(|t| check(t, [0; 256]));
    for s in -4..=4 {
        check(Poly(from_fn(|i| (i as i32 - 128).rem_euclid(Q))), [s; 256]);
    }
}

fn high_bits_and_use_hint(b: impl Kernels) {
    let mut random = Random::new("use hint");
    for (gamma2, bits) in GAMMAS {
        let mut w1 = std::vec![0xff; 32 * bits];
        for w in every_value(0, Q) {
            b.high_bits(gamma2, &w, &mut w1);
            assert_eq!(w1, plain::pack(bits, &w.0.map(|w| plain::decompose(gamma2.value(), w).0)));

            let pattern = from_fn(|_| random.word());
            for h in [Hint(pattern), Hint(pattern.map(|bits| !bits))] {
                let hinted = |i: usize| h.0[i / 64] >> (i % 64) & 1 == 1;
                b.use_hint(gamma2, &h, &w, &mut w1);
                assert_eq!(
                    w1,
                    plain::pack(bits, &from_fn(|i| plain::use_hint(gamma2.value(), hinted(i), w.0[i])))
                );
            }
        }
    }
}

fn make_hint(b: impl Kernels) {
    for (gamma2, _) in GAMMAS {
        let g = gamma2.value();
        // A step of one either way finds every boundary, and a long one crosses 0 and q.
        for step in [1, -1, T0Poly::PRODUCT_BOUND, -T0Poly::PRODUCT_BOUND] {
            for r in every_value(-MAX_BETA, Q + MAX_BETA) {
                let bit = |i: usize| u64::from(plain::make_hint(g, -step, r.0[i] + step)) << (i % 64);
                let expected = Hint(from_fn(|word| (64 * word..64 * word + 64).map(bit).sum()));
                assert_eq!(b.make_hint(gamma2, &r, &Poly([step; 256])), expected);
            }
        }
    }
}

/// The kernel returns only a maximum, so it sees each value among others with smaller low bits:
/// every run of 256 values, and then each value near a boundary on its own.
fn low_bits(b: impl Kernels) {
    let zero = secret_poly(b, Eta::Two, &[0; 256]);
    let check = |gamma2: Gamma2, w: Poly| {
        let expected = plain::norm(&w.0.map(|w| plain::decompose(gamma2.value(), w).1));
        let norm = b.sub_challenge_product(
            Eta::Two,
            gamma2,
            &mut w.clone(),
            &Challenge::new((5..9).map(|position| (position, false))),
            &zero,
        );
        assert_eq!(norm, expected);
    };
    for (gamma2, _) in GAMMAS {
        for start in (0..Q).step_by(256) {
            check(gamma2, Poly(from_fn(|i| (start + i as i32) % Q)));
        }
        for boundary in (0..Q).step_by(gamma2.value() as usize) {
            for (n, offset) in (-300..=300).enumerate() {
                let mut w = Poly::ZERO;
                w.0[n % 256] = (boundary + offset).rem_euclid(Q);
                check(gamma2, w);
            }
        }
    }
}
