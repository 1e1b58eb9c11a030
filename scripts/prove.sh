#!/usr/bin/env bash
# Proves the kernels of every backend from their machine code. docs/proofs.md says what that means.
#
# Usage: scripts/prove.sh [--quick] [--only TEXT]
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $(uname -sm) != "Linux x86_64" ]]; then
    echo "prove: this needs Linux on x86-64" >&2
    exit 2
fi

home=$PWD/target/proofs
copy=$home/library

# The kernels are private, so a copy of the library gets two more modules that export them.
rm -rf "$copy"
mkdir -p "$copy"
cp -a build.rs Cargo.lock src "$copy"
ln -s "$PWD"/{asm,benches,examples} "$copy"
sed -E '/^(default-)?members = /d' Cargo.toml >"$copy/Cargo.toml"
add_module() {
    printf '#[path = "%s"]\nmod proof_entries;\n' "$PWD/proofs/entries/$1" >>"$copy/$2"
    # An unchanged library is not compiled again.
    touch -r "$2" "$copy/$2"
}
add_module kernels.rs src/lib.rs
add_module assembly.rs src/backend/x86_64/asm/mod.rs

cargo rustc --quiet --release --lib --crate-type cdylib --features _internals \
    --manifest-path "$copy/Cargo.toml" --target-dir "$home"
cc -march=native -nostdlib -static -Wl,--no-warn-rwx-segments proofs/native/x86_64.S -o "$home/x86_64"
cargo run --quiet --release --manifest-path proofs/Cargo.toml --target-dir "$home" -- \
    --library "$home/release/libmldsa_simd.so" --runner "$home/x86_64" "$@"
