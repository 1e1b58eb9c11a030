//! The committed header is what cbindgen makes of the source.

use std::{env, fs};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut generated);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write("include/mldsa.h", &generated).unwrap();
    }
    let committed = fs::read_to_string("include/mldsa.h").unwrap();
    let is_current = committed.lines().eq(str::from_utf8(&generated).unwrap().lines());
    assert!(is_current, "include/mldsa.h is out of date: run this test with UPDATE_HEADER=1");
}
