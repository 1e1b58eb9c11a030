use std::vec;

use super::{patterns, windows};
use crate::backend::{Eta, Gamma1, Kernels, Poly, SmallPoly};
use crate::secret::Zero;
use crate::testing::{Random, on_every_backend, plain};

on_every_backend!(masks, secrets, secret_out_of_range_at_any_position, t0_and_t1);

fn masks(b: impl Kernels) {
    for (gamma1, bits) in [(Gamma1::Pow17, 18), (Gamma1::Pow19, 20)] {
        let g = gamma1.value();
        for z in patterns(&mut Random::new("masks"), 1 - g, g, 50) {
            let (mut bytes, mut y) = (vec![0xa5; 32 * bits], Poly([-1; 256]));
            b.pack_mask(gamma1, &Poly(z), &mut bytes);
            assert_eq!(bytes, plain::pack(bits, &z.map(|z| g - z)));
            b.unpack_mask(gamma1, &bytes, &mut y);
            assert_eq!(y.0, z);
            let mut response = Poly([-1; 256]);
            assert_eq!((b.unpack_response(gamma1, &bytes, &mut response), response.0), (plain::norm(&z), z));
        }
    }
}

const ETAS: [(Eta, usize); 2] = [(Eta::Two, 3), (Eta::Four, 4)];

fn secrets(b: impl Kernels) {
    for (eta, bits) in ETAS {
        for s in patterns(&mut Random::new("secrets"), -eta.value(), eta.value(), 50) {
            let (mut bytes, mut unpacked) = (vec![0xa5; 32 * bits], SmallPoly::ZERO);
            b.pack_secret(eta, &windows(&s), &mut bytes);
            assert_eq!(bytes, plain::pack(bits, &s.map(|s| eta.value() - s)));
            assert_eq!(b.unpack_secret(eta, &bytes, &mut unpacked), plain::norm(&s));
            assert_eq!(unpacked.coefficients().map(i32::from), s);
        }
    }
}

fn secret_out_of_range_at_any_position(b: impl Kernels) {
    for (eta, bits) in ETAS {
        for position in 0..256 {
            for field in 0..1 << bits {
                let mut fields = [eta.value(); 256];
                fields[position] = field;
                let norm = b.unpack_secret(eta, &plain::pack(bits, &fields), &mut { SmallPoly::ZERO });
                assert_eq!(norm, (eta.value() - field).abs());
            }
        }
    }
}

fn t0_and_t1(b: impl Kernels) {
    let mut random = Random::new("t");
    for t0 in patterns(&mut random, -4095, 4096, 50) {
        let mut bytes = [0xa5; 416];
        b.pack_t0(&windows(&t0), &mut bytes);
        assert_eq!(bytes[..], plain::pack(13, &t0.map(|t0| 4096 - t0)));
    }
    for t1 in patterns(&mut random, 0, 1023, 50) {
        let mut scaled = Poly([-1; 256]);
        b.unpack_t1(&plain::pack(10, &t1).try_into().unwrap(), &mut scaled);
        assert_eq!(scaled.0, t1.map(|t1| t1 << 13));
    }
}
