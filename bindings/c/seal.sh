#!/bin/sh
# Turns Cargo's static library into one whose only global symbols are the shared library's.
# Cargo's also has all of Rust's runtime, which clashes with that of any other Rust library.
#
# Usage: seal.sh CARGO_OUTPUT_FOLDER ARCHIVE
set -eu
built=$1 archive=$2
[ -f "$archive" ] && [ "$archive" -nt "$built/libmldsa.a" ] && [ "$archive" -nt "$0" ] && exit

mkdir -p "$(dirname "$archive")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${NM:-nm}" --dynamic --defined-only "$built/libmldsa.so" | grep -o 'mldsa_.*' >"$work/exported"
sed 's/^/--require-defined=/' "$work/exported" >"$work/roots"
# A section group would be merged by name with another library's, whatever its symbols' binding.
"${LD:-ld}" --relocatable --gc-sections --force-group-allocation @"$work/roots" "$built/libmldsa.a" -o "$work/mldsa.o"
# With Rust's embedded bitcode left in, a linker's LTO plugin would read that and not the symbols.
"${OBJCOPY:-objcopy}" --keep-global-symbols="$work/exported" --remove-section=.llvmbc --remove-section=.llvmcmd \
    --strip-unneeded "$work/mldsa.o"
"${AR:-ar}" rcsD "$work/libmldsa.a" "$work/mldsa.o"
mv "$work/libmldsa.a" "$archive"
