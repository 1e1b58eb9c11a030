//! What the unit tests share.

pub(crate) mod plain;

use std::vec::Vec;

use ::shake::{ExtendableOutput, Shake128, Shake128Reader, Shake256, Update, XofReader};

use crate::backend::{Challenge, Kernels, Poly, States};
use crate::params::{Params, Sealed};
use crate::secret::Zero;
use crate::{MlDsa44, MlDsa65, MlDsa87};

pub(crate) const SETS: [&Params; 3] = [MlDsa44::PARAMS, MlDsa65::PARAMS, MlDsa87::PARAMS];

/// Makes each generic function `name(kernels)` a test per backend.
macro_rules! on_every_backend {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn portable() {
                super::$name($crate::backend::portable::Portable);
            }

            #[cfg(x86_64_backends)]
            #[test]
            fn avx2() {
                if $crate::backend::x86_64::Avx2::variants().map(super::$name).count() == 0 {
                    $crate::testing::report_skipped("avx2");
                }
            }

            #[cfg(x86_64_backends)]
            #[test]
            fn avx512() {
                if $crate::backend::x86_64::Avx512::variants().map(super::$name).count() == 0 {
                    $crate::testing::report_skipped("avx512");
                }
            }
        }
    )*};
}
pub(crate) use on_every_backend;

/// Writes past the test harness's capture, so that the skip is seen.
#[cfg(x86_64_backends)]
pub(crate) fn report_skipped(backend: &'static str) {
    use std::io::Write;
    static REPORTED: std::sync::Mutex<Vec<&str>> = std::sync::Mutex::new(Vec::new());
    let mut reported = REPORTED.lock().unwrap();
    if !reported.contains(&backend) {
        reported.push(backend);
        writeln!(std::io::stderr(), "skipping the {backend} backend: it is not available here").unwrap();
    }
}

/// A reproducible stream of test input.
pub(crate) struct Random(Shake128Reader);

impl Random {
    pub(crate) fn new(label: &str) -> Self {
        Self(Shake128::default().chain(label).finalize_xof())
    }

    pub(crate) fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = std::vec![0; len];
        self.0.read(&mut bytes);
        bytes
    }

    pub(crate) fn array<const LEN: usize>(&mut self) -> [u8; LEN] {
        self.bytes(LEN).try_into().unwrap()
    }

    pub(crate) fn word(&mut self) -> u64 {
        u64::from_le_bytes(self.array())
    }

    pub(crate) fn between(&mut self, low: i32, high: i32) -> i32 {
        low + (self.word() % (high - low + 1) as u64) as i32
    }
}

/// SHAKE256 by the `shake` crate.
pub(crate) fn shake256(input: &[u8], len: usize) -> Vec<u8> {
    let mut output = std::vec![0; len];
    Shake256::digest_xof(input, &mut output);
    output
}

/// SHAKE128 by the `shake` crate.
pub(crate) fn shake128(input: &[u8], len: usize) -> Vec<u8> {
    let mut output = std::vec![0; len];
    Shake128::digest_xof(input, &mut output);
    output
}

/// States with `block` at the start of `lane`, and noise everywhere else.
pub(crate) fn states_with<B: Kernels>(random: &mut Random, lane: usize, block: &[u8]) -> B::States {
    let mut states = B::States::ZERO;
    for i in 0..25 * B::States::LANES {
        *states.word_mut(i / 25, i % 25) = random.word();
    }
    for (i, bytes) in block.as_chunks().0.iter().enumerate() {
        *states.word_mut(lane, i) = u64::from_le_bytes(*bytes);
    }
    states
}

/// The coefficients of `c`.
pub(crate) fn dense(c: &Challenge) -> [i32; 256] {
    let mut negated = Poly([7; 256]);
    c.expand_negated(&mut negated);
    negated.0.map(|x| -x)
}
