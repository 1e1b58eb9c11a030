#!/usr/bin/env bash
# The static library in PREFIX exports just what the header declares, and links beside another Rust
# static library. MLDSA_OTHER_RUSTC names the compiler of that one, which is `rustc` by default.
#
# Usage: beside-rust.sh PREFIX
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$1 other_rustc=${MLDSA_OTHER_RUSTC:-rustc}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

diff <(grep -o '\bmldsa_[a-z0-9_]*(' include/mldsa.h | tr -d '(' | sort -u) \
    <(nm --defined-only --extern-only --format=just-symbols "$prefix/lib/libmldsa.a" | sort)

# With LTO it has a runtime of its own, even from the same compiler.
"$other_rustc" --edition 2024 --crate-type staticlib -C lto -o "$work/libother.a" - <<'RUST'
#[unsafe(no_mangle)]
pub extern "C" fn other_catches_its_panic() -> bool {
    std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err()
}
RUST
cc -I "$prefix/include" -c -o "$work/main.o" -x c - <<'C'
#include <mldsa.h>
_Bool other_catches_its_panic(void);
int main(void) {
    mldsa_signing_key *key;
    return !(other_catches_its_panic() && mldsa_signing_key_generate(MLDSA_44, &key) == MLDSA_OK);
}
C

link() {
    LC_ALL=C cc "$work/main.o" "$@" -lpthread -ldl -lm -o "$work/program"
}

link "$prefix/lib/libmldsa.a" "$work/libother.a"
"$work/program"
link "$work/libother.a" "$prefix/lib/libmldsa.a"
"$work/program"

unsealed=${CARGO_TARGET_DIR:-../target}/release/libmldsa.a
if link "$unsealed" "$work/libother.a" 2>"$work/errors" || ! grep -q 'multiple definition' "$work/errors"; then
    echo "beside-rust: Cargo's own library does not clash with the other, so this shows nothing" >&2
    exit 1
fi
echo "the static library links beside one from $("$other_rustc" --version)"
