#![no_main]

use properties::key_files::{check, seeds};

libfuzzer_sys::fuzz_target!(init: mldsa_fuzz::seed_corpus("key_files", seeds()), |input: &[u8]| {
    check(input);
});
