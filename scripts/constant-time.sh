#!/usr/bin/env bash
# Runs key generation, import and signing under valgrind's memcheck with the secrets marked
# undefined. Fails on any report, and also if memcheck misses either of two deliberate leaks.
#
# Usage: scripts/constant-time.sh [OPT_LEVEL...]     (default: 3)
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
    echo "constant-time: $*" >&2
    exit 1
}

command -v valgrind >/dev/null || fail "valgrind is not installed"
target=target/constant-time
probe=$target/release/constant-time

memcheck() {
    MLDSA_BACKEND=$backend valgrind --quiet --num-callers=6 --error-exitcode=99 "$probe" "$1"
}

status=0
for level in "${@:-3}"; do
    for features in asm ""; do
        RUSTFLAGS="--cfg mldsa_valgrind" CARGO_PROFILE_RELEASE_OPT_LEVEL=$level \
            CARGO_PROFILE_RELEASE_DEBUG=line-tables-only \
            cargo build --quiet --release -p constant-time --features "$features" --target-dir "$target"
        backends=$("$probe" backends)
        for backend in $backends; do
            build="$backend, opt-level $level, ${features:-no asm}"
            if [ "$backend" = avx512 ]; then
                echo "$build: skipped, because valgrind cannot run AVX-512"
                continue
            fi
            if ! memcheck "$backend"; then
                echo "$build: FAILED, see the report above"
                status=1
                continue
            fi
            report=$(memcheck leak 2>&1) && fail "$build: memcheck saw no deliberate leak"
            for leak in leak_by_branch leak_by_address; do
                grep -q "$leak" <<<"$report" || fail "$build: memcheck missed $leak"
            done
            echo "$build: no report, and both deliberate leaks caught"
        done
    done
done
exit $status
