#![no_main]

use properties::acvp::{check, seeds};

libfuzzer_sys::fuzz_target!(init: mldsa_fuzz::seed_corpus("acvp", seeds()), |input: &[u8]| {
    check(input);
});
