//! Builds `tuned/` in a Cargo run of its own, so that its compiler flags stay there.
//! `TUNED_PEERS_LIBRARY` names a copy that is already built, to use instead.

use std::env::{self, consts};
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=TUNED_PEERS_LIBRARY");
    let library = env::var_os("TUNED_PEERS_LIBRARY").map_or_else(build, PathBuf::from);
    println!("cargo::rustc-env=TUNED_PEERS_LIBRARY={}", library.display());
}

fn build() -> PathBuf {
    let tuned = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("tuned");
    let target = tuned.join("target");
    let name = format!("{}tuned_peers{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let library = target.join("release").join(name);

    for input in ["src", ".cargo", "Cargo.toml", "Cargo.lock", "../src/abi.rs", "../src/rustcrypto.rs"] {
        println!("cargo::rerun-if-changed={}", tuned.join(input).display());
    }
    let status = Command::new(env::var_os("CARGO").unwrap())
        .args(["build", "--release", "--locked", "--target-dir"])
        .arg(&target)
        .current_dir(&tuned)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .expect("cannot start cargo");
    assert!(status.success(), "the peers did not build; they need a C compiler and libclang");
    library
}
