#!/usr/bin/env bash
# With the minimum Rust version: runs the known answers on aarch64 under qemu, compiles the library
# for WebAssembly without std and for Windows and macOS with the assembly, and checks all features.
#
# Needs x86-64 Linux with micromamba, and Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and
# qemu-user. The toolchain comes from conda-forge, unless MLDSA_TOOLCHAIN names a folder that has one.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
    echo "targets: $*" >&2
    exit 1
}

for tool in aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v "$tool" >/dev/null || fail "$tool is not installed"
done

version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown
desktops=(x86_64-pc-windows-msvc x86_64-apple-darwin)

toolchain=${MLDSA_TOOLCHAIN:-$PWD/target/rust-$version}
if [[ ! -x $toolchain/bin/rustc ]]; then
    packages=("rust=$version")
    for target in "$arm" "$wasm" "${desktops[@]}"; do
        packages+=("rust-std-$target=$version")
    done
    micromamba create -y -q -p "$toolchain" -c conda-forge "${packages[@]}"
fi
export RUSTC=$toolchain/bin/rustc CARGO_TARGET_DIR=target/targets
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
[[ $("$RUSTC" --version) == "rustc $version."* ]] || fail "$RUSTC is not Rust $version"

cargo() {
    echo "== cargo $*"
    "$toolchain/bin/cargo" --quiet --locked "$@"
}

for features in "" alloc; do
    cargo build -p mldsa-simd --target "$wasm" --no-default-features --features "$features"
done
for target in "${desktops[@]}"; do
    cargo build -p mldsa-simd --release --target "$target"
    grep -q keccak_x4 "$CARGO_TARGET_DIR/$target/release/libmldsa_simd.rlib" || fail "$target has no assembly"
done
cargo check -p mldsa-simd --all-features

# Only the library is optimised: the command's dependencies are many, and do little here.
optimised=(--config profile.dev.debug=false)
for package in mldsa-simd keccak; do
    optimised+=(--config "profile.dev.package.$package.opt-level=3")
done
cargo run "${optimised[@]}" --target "$arm" -- kat
