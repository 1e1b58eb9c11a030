/* Signs a file of any size with a key in PEM: sign-file KEY.pem < FILE > FILE.sig */

#define _DEFAULT_SOURCE /* For explicit_bzero. */

#include <mldsa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint8_t buffer[1 << 16];

static void fail(const char *cause) {
    fprintf(stderr, "sign-file: %s\n", cause);
    exit(EXIT_FAILURE);
}

static void check(mldsa_status status) {
    if (status != MLDSA_OK) fail(mldsa_status_message(status));
}

static mldsa_signing_key *read_key(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail("cannot open the key");
    setbuf(file, NULL); /* So that stdio keeps no copy. */
    size_t len = fread(buffer, 1, sizeof buffer, file);
    fclose(file);

    mldsa_signing_key *key;
    mldsa_status status = mldsa_signing_key_from_pkcs8(MLDSA_PEM, buffer, len, &key);
    explicit_bzero(buffer, len);
    check(status);
    return key;
}

int main(int argc, char **argv) {
    if (argc != 2) fail("usage: sign-file KEY.pem < FILE > FILE.sig");
    mldsa_signing_key *key = read_key(argv[1]);

    mldsa_mu_hasher *hasher;
    uint8_t mu[MLDSA_MU_LEN];
    check(mldsa_mu_hasher_from_signing_key(key, MLDSA_PURE, NULL, 0, &hasher));
    for (size_t len; (len = fread(buffer, 1, sizeof buffer, stdin)) > 0;) {
        check(mldsa_mu_hasher_update(hasher, buffer, len));
    }
    if (ferror(stdin)) fail("cannot read the file");
    check(mldsa_mu_hasher_finish(hasher, mu, sizeof mu));
    mldsa_mu_hasher_free(hasher);

    size_t len = mldsa_signature_len(mldsa_signing_key_parameter_set(key));
    check(mldsa_signing_key_sign_mu(key, mu, sizeof mu, MLDSA_HEDGED, buffer, len));
    mldsa_signing_key_free(key);
    if (fwrite(buffer, 1, len, stdout) != len || fflush(stdout) != 0) fail("cannot write the signature");
    return EXIT_SUCCESS;
}
