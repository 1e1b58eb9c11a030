#![no_main]

use properties::decode::{check, seeds};

libfuzzer_sys::fuzz_target!(init: mldsa_fuzz::seed_corpus("decode", seeds()), |input: &[u8]| {
    check(input);
});
