#!/usr/bin/env bash
# Runs each fuzz target in turn under AddressSanitizer, and stops at the first finding. Needs a C++
# compiler for libFuzzer. FUZZ_FLAGS holds more flags for libFuzzer.
#
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]]     (default: 600 seconds each, all targets)
set -euo pipefail
cd "$(dirname "$0")/.."

version=0.13.2
home=$PWD/target/cargo-fuzz-$version
[[ -x $home/bin/cargo-fuzz ]] || cargo install cargo-fuzz --version "$version" --locked --debug --root "$home"
fuzz() {
    # Stable Rust ships the sanitizer, but takes the flag for it only with this variable.
    RUSTC_BOOTSTRAP=1 "$home/bin/cargo-fuzz" "$@"
}

# Otherwise RUST_BACKTRACE has every refused file capture a backtrace.
export RUST_LIB_BACKTRACE=0

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(fuzz list)
read -ra flags <<<"${FUZZ_FLAGS:-}"

for target in "${targets[@]}"; do
    # The longest seed is an ACVP case with a key and a signature in hex.
    max_len=20000
    [[ $target != differential ]] || max_len=1024
    fuzz run --codegen-units 16 "$target" -- -max_total_time="$seconds" -max_len="$max_len" -timeout=30 \
        -entropic_scale_per_exec_time=1 -print_final_stats=1 "${flags[@]}"
done
