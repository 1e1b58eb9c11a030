//! The operations that the cycle and instruction benches both measure.

use std::hint::black_box;

use mldsa_simd::{Backend, ParameterSet, SigningKey, VerifyingKey};

/// Does the operation on input number `i`, and drops (so wipes) whatever it made.
pub type Operation = Box<dyn FnMut(u32)>;

/// Seeds and messages are only ever hashed, so they need only differ.
pub fn numbered<const N: usize>(number: u32) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[..4].copy_from_slice(&number.to_le_bytes());
    bytes
}

pub fn message(number: u32) -> [u8; 256] {
    numbered(number)
}

pub fn operations<P: ParameterSet>(backend: Backend) -> Vec<(&'static str, Operation)> {
    // The benches run until the process ends, and so may these.
    fn keep<T>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }
    let key = keep(SigningKey::<P>::from_seed_on(backend, &numbered(0)));
    let expanded = keep(key.to_expanded_bytes());
    let public = key.verifying_key();
    let prepared = keep(public.prepare());
    let signature = keep(key.sign_deterministic(&message(0), b"").unwrap());
    let import = move || SigningKey::<P>::from_expanded_bytes_on(backend, black_box(expanded)).unwrap();
    let parse =
        move || VerifyingKey::<P>::from_bytes(black_box(public.as_bytes())).unwrap().with_backend(backend);

    vec![
        operation("keygen", move |i| SigningKey::<P>::from_seed_on(backend, &numbered(i))),
        operation("import", move |_| import()),
        operation("import_and_sign", move |i| import().sign_deterministic(&message(i), b"").unwrap()),
        operation("sign", move |i| key.sign_deterministic(&message(i), b"").unwrap()),
        operation("sign_hedged", move |i| key.sign(&message(i), b"").unwrap()),
        operation("verify", move |_| parse().verify(&message(0), b"", signature).unwrap()),
        operation("prepare", move |_| public.prepare()),
        operation("verify_prepared", move |_| prepared.verify(&message(0), b"", signature).unwrap()),
    ]
}

fn operation<T>(name: &'static str, run: impl Fn(u32) -> T + 'static) -> (&'static str, Operation) {
    (
        name,
        Box::new(move |i| {
            black_box(&run(black_box(i)));
        }),
    )
}
