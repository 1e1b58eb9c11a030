use std::vec;

use super::support::{Random, on_every_backend, output, painted};
use super::{patterns, plain, windows};
use crate::backend::Kernels;
use crate::base::{Eta, Gamma1, Poly};

on_every_backend!(masks, secrets, secret_out_of_range_at_any_position, t0_and_t1);

fn masks(b: impl Kernels) {
    for (gamma1, bits) in [(Gamma1::Pow17, 18), (Gamma1::Pow19, 20)] {
        let g = gamma1.value();
        for z in patterns(&mut Random::new("masks"), 1 - g, g, 50) {
            let mut bytes = vec![0xa5; 32 * bits];
            b.pack_mask(gamma1, &Poly(z), &mut bytes);
            assert_eq!(bytes, plain::pack(bits, &z.map(|z| g - z)));
            assert_eq!(output(|out| b.unpack_mask(gamma1, &bytes, out)).0, z);
            let out = &mut painted();
            let (response, norm) = b.unpack_response(gamma1, &bytes, out);
            assert_eq!((response.0, norm), (z, plain::norm(&z)));
        }
    }
}

const ETAS: [(Eta, usize); 2] = [(Eta::Two, 3), (Eta::Four, 4)];

fn secrets(b: impl Kernels) {
    for (eta, bits) in ETAS {
        for s in patterns(&mut Random::new("secrets"), -eta.value(), eta.value(), 50) {
            let (mut bytes, out) = (vec![0xa5; 32 * bits], &mut painted());
            b.pack_secret(eta, &windows(&s), &mut bytes);
            assert_eq!(bytes, plain::pack(bits, &s.map(|s| eta.value() - s)));
            let (unpacked, norm) = b.unpack_secret(eta, &bytes, out);
            assert_eq!((unpacked.coefficients().map(i32::from), norm), (s, plain::norm(&s)));
            assert_eq!(output(|out| b.widen(unpacked, out)).0, s);
        }
    }
}

fn secret_out_of_range_at_any_position(b: impl Kernels) {
    for (eta, bits) in ETAS {
        for position in 0..256 {
            for field in 0..1 << bits {
                let mut fields = [eta.value(); 256];
                fields[position] = field;
                let norm = b.unpack_secret(eta, &plain::pack(bits, &fields), &mut painted()).1;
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
        let scaled = output(|out| b.unpack_t1(&plain::pack(10, &t1).try_into().unwrap(), out));
        assert_eq!(scaled.0, t1.map(|t1| t1 << 13));
    }
}
