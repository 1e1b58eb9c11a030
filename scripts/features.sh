#!/usr/bin/env bash
# Checks that the library builds without a warning with no feature, and with each one alone.
set -euo pipefail
cd "$(dirname "$0")/.."

features=$(sed -n '/^\[features\]/,/^\[dependencies\]/s/^\([a-z0-9_-]*\) = .*/\1/p' Cargo.toml)
[[ $features == *default* ]] || {
    echo "features: found none in Cargo.toml" >&2
    exit 1
}
for feature in "" $features; do
    echo "${feature:-no feature}"
    cargo rustc --quiet --locked -p mldsa-simd --lib --profile check --no-default-features --features "$feature" -- -D warnings
done
