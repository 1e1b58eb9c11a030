/* Signs a message and verifies it. Build with: cc sign.c $(pkg-config --cflags --libs mldsa) */

#include <mldsa.h>
#include <stdio.h>
#include <stdlib.h>

static void check(mldsa_status status) {
    if (status != MLDSA_OK) {
        fprintf(stderr, "mldsa: %s\n", mldsa_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    uint8_t message[] = "pay 10 to the bearer";
    uint8_t public_key[MLDSA_87_PUBLIC_KEY_LEN];
    uint8_t signature[MLDSA_87_SIGNATURE_LEN];

    mldsa_signing_key *key;
    check(mldsa_signing_key_generate(MLDSA_87, &key));
    check(mldsa_signing_key_public_key(key, public_key, sizeof public_key));
    check(mldsa_signing_key_sign(key, message, sizeof message, NULL, 0, MLDSA_HEDGED,
                                 signature, sizeof signature));
    mldsa_signing_key_free(key);

    check(mldsa_verify(MLDSA_87, public_key, sizeof public_key, message, sizeof message, NULL, 0,
                       signature, sizeof signature));
    printf("verified on the %s backend\n", mldsa_backend());

    message[4] = '9';
    mldsa_status status = mldsa_verify(MLDSA_87, public_key, sizeof public_key, message, sizeof message,
                                       NULL, 0, signature, sizeof signature);
    printf("after a change: %s\n", mldsa_status_message(status));
    return status == MLDSA_ERR_INVALID_SIGNATURE ? EXIT_SUCCESS : EXIT_FAILURE;
}
