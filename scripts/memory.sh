#!/usr/bin/env bash
# Runs the tests of wiping, stack and heap (tests/memory) and prints their figures. Level 0 is a
# debug build; the others are release builds. Arguments after `--` go to Cargo.
#
# Usage: scripts/memory.sh [OPT_LEVEL...] [-- CARGO_ARGUMENT...]     (default: 0 3)
set -euo pipefail
cd "$(dirname "$0")/.."

levels=()
while (($#)) && [[ $1 != -- ]]; do
    levels+=("$1")
    shift
done
(($# == 0)) || shift
((${#levels[@]})) || levels=(0 3)

for level in "${levels[@]}"; do
    echo "opt-level $level"
    profile=(--release --config "profile.release.opt-level=${level/[sz]/\"$level\"}")
    [[ $level != 0 ]] || profile=(--profile dev)
    report=$(cargo test --quiet --locked -p memory "${profile[@]}" "$@" -- --show-output) || {
        grep -Ev '^(depth|use|size): ' <<<"$report"
        exit 1
    }
    grep '^depth: ' <<<"$report" | sort -k4,4n -k2,2nr | awk '!seen[$4]++'
    grep '^use: .*ML-DSA-87' <<<"$report"
    grep '^size: ' <<<"$report" | sort -u -k6
    grep '^test result' <<<"$report"
done
