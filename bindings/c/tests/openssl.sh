#!/usr/bin/env bash
# OpenSSL verifies what the example `sign-file` signs, in pieces, with OpenSSL's keys.
#
# Usage: MLDSA_OPENSSL=/path/to/openssl openssl.sh SIGN_FILE
set -euo pipefail
if [[ -z ${MLDSA_OPENSSL:-} ]]; then
    echo "skipping OpenSSL's keys: MLDSA_OPENSSL names no OpenSSL 3.5 or later" >&2
    [[ -z ${CI:-} ]]
    exit
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

head -c 200000 /dev/urandom >"$work/file"
for set in 44 65 87; do
    "$MLDSA_OPENSSL" genpkey -algorithm "ML-DSA-$set" -out "$work/key.pem"
    "$1" "$work/key.pem" <"$work/file" >"$work/file.sig"
    "$MLDSA_OPENSSL" pkeyutl -verify -rawin -inkey "$work/key.pem" -in "$work/file" -sigfile "$work/file.sig"
done
