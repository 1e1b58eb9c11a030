/* External mu, streaming and HashML-DSA, used rightly and wrongly. */

#include "check.h"

/* The first 8 bytes of mu under an ML-DSA-44 key of sevens, by FIPS 204's formulas in Python's hashlib. */
static const struct {
    mldsa_prehash prehash;
    uint64_t start;
} KNOWN[] = {
    {MLDSA_PURE, 0x531f7fecc2157f97},
    {MLDSA_SHA256, 0x293384cf811bdd6f},
    {MLDSA_SHA384, 0xba59153a155fe714},
    {MLDSA_SHA512, 0x3c65f17f74e6e562},
    {MLDSA_SHA224, 0xce3adfb574fb577f},
    {MLDSA_SHA512_224, 0x2588cb35ae48f073},
    {MLDSA_SHA512_256, 0x723e9b767fc021e9},
    {MLDSA_SHA3_224, 0x803cb777c3f6228a},
    {MLDSA_SHA3_256, 0xed7f0769355a9069},
    {MLDSA_SHA3_384, 0x4596df873d116938},
    {MLDSA_SHA3_512, 0xd89a43899b32b65c},
    {MLDSA_SHAKE128, 0xf907ee3f80200e2c},
    {MLDSA_SHAKE256, 0xfd78b02975ad6dc1},
};
static const char SHA256_OF_MESSAGE[] =
    "\x88\xc6\xe4\xc1\xd9\x33\x76\x01\x9f\x71\xbd\xb9\xb6\x92\x7a\x58"
    "\xbe\xae\x8f\x66\x72\x95\xea\x67\xa4\xdf\xa0\x1a\xff\x0e\xe5\x58";

static bytes message, context, mu, other_mu;

static void mu_is_the_standards(void) {
    bytes pk = filled(MLDSA_44_PUBLIC_KEY_LEN, 7), digest = filled(32, 0);
    set = MLDSA_44;
    for (size_t i = 0; i < sizeof KNOWN / sizeof *KNOWN; i++) {
        OK(mldsa_mu_from_message(set, ARG(pk), KNOWN[i].prehash, ARG(message), ARG(context), ARG(mu)));
        for (int at = 0; at < 8; at++) CHECK(mu.data[at] == (uint8_t)(KNOWN[i].start >> (56 - 8 * at)));
    }
    memcpy(digest.data, SHA256_OF_MESSAGE, digest.len);
    OK(mldsa_mu_from_message(set, ARG(pk), MLDSA_SHA256, ARG(message), ARG(context), ARG(mu)));
    OK(mldsa_mu_from_digest(set, ARG(pk), MLDSA_SHA256, ARG(digest), ARG(context), ARG(other_mu)));
    CHECK(equal(mu, other_mu));

    SPOIL(digest, LENGTH, mldsa_mu_from_digest(set, ARG(pk), MLDSA_SHA256, ARG(bad), NONE, ARG(mu)));
    SPOIL(pk, LENGTH, mldsa_mu_from_digest(set, ARG(bad), MLDSA_SHA256, ARG(digest), NONE, ARG(mu)));
    SPOIL(mu, LENGTH, mldsa_mu_from_digest(set, ARG(pk), MLDSA_SHA256, ARG(digest), NONE, ARG(bad)));
    SPOIL(mu, LENGTH, mldsa_mu_from_message(set, ARG(pk), MLDSA_PURE, NONE, NONE, ARG(bad)));
    SPOIL(context, CONTEXT_TOO_LONG, mldsa_mu_from_message(set, ARG(pk), MLDSA_PURE, NONE, ARG(bad), ARG(mu)));
    FAILS(LENGTH, mldsa_mu_from_message(MLDSA_65, ARG(pk), MLDSA_PURE, NONE, NONE, ARG(mu)));
    FAILS(PREHASH, mldsa_mu_from_digest(set, ARG(pk), MLDSA_PURE, ARG(digest), NONE, ARG(mu)));
    FAILS(PREHASH, mldsa_mu_from_message(set, ARG(pk), MLDSA_SHAKE256 + 1, NONE, NONE, ARG(mu)));
    CHECK(equal(mu, other_mu));
    free(pk.data), free(digest.data);
}

/* Gives the hasher the message in pieces, expects `mu` of it, and frees it. */
static void streams(mldsa_mu_hasher *hasher) {
    OK(mldsa_mu_hasher_update(hasher, message.data, 137));
    OK(mldsa_mu_hasher_finish(hasher, ARG(other_mu)));
    CHECK(!equal(mu, other_mu));
    OK(mldsa_mu_hasher_update(hasher, NONE));
    FAILS(NULL_POINTER, mldsa_mu_hasher_update(hasher, NULL, 1));
    SPOIL(mu, LENGTH, mldsa_mu_hasher_finish(hasher, ARG(bad)));
    OK(mldsa_mu_hasher_update(hasher, message.data + 137, message.len - 137));
    OK(mldsa_mu_hasher_finish(hasher, ARG(other_mu)));
    CHECK(equal(mu, other_mu));
    mldsa_mu_hasher_free(hasher);
}

static void mu_is_streamed_signed_and_verified(mldsa_prehash prehash) {
    bytes pk = filled(mldsa_public_key_len(set), 0), sig = filled(mldsa_signature_len(set), 0);
    bytes pure = filled(sig.len, 0);
    mldsa_signing_key *signer;
    mldsa_verifying_key *verifier;
    mldsa_mu_hasher *hasher;
    OK(mldsa_signing_key_generate(set, &signer));
    OK(mldsa_signing_key_public_key(signer, ARG(pk)));
    OK(mldsa_verifying_key_from_public_key(set, ARG(pk), &verifier));

    OK(mldsa_mu_from_message(set, ARG(pk), prehash, ARG(message), ARG(context), ARG(mu)));
    OK(mldsa_mu_hasher_from_public_key(set, ARG(pk), prehash, ARG(context), &hasher));
    streams(hasher);
    OK(mldsa_mu_hasher_from_signing_key(signer, prehash, ARG(context), &hasher));
    streams(hasher);
    OK(mldsa_mu_hasher_from_verifying_key(verifier, prehash, ARG(context), &hasher));
    streams(hasher);

    OK(mldsa_signing_key_sign(signer, ARG(message), ARG(context), MLDSA_DETERMINISTIC, ARG(pure)));
    other_mu.data[63] ^= 1;
    for (mldsa_mode mode = MLDSA_HEDGED; mode <= MLDSA_DETERMINISTIC; mode++) {
        OK(mldsa_signing_key_sign_mu(signer, ARG(mu), mode, ARG(sig)));
        CHECK(equal(sig, pure) == (prehash == MLDSA_PURE && mode == MLDSA_DETERMINISTIC));
        CHECK((mldsa_verify(set, ARG(pk), ARG(message), ARG(context), ARG(sig)) == MLDSA_OK) == (prehash == MLDSA_PURE));
        OK(mldsa_verify_mu(set, ARG(pk), ARG(mu), ARG(sig)));
        OK(mldsa_verifying_key_verify_mu(verifier, ARG(mu), ARG(sig)));
        FAILS(INVALID_SIGNATURE, mldsa_verify_mu(set, ARG(pk), ARG(other_mu), ARG(sig)));
        FAILS(INVALID_SIGNATURE, mldsa_verifying_key_verify_mu(verifier, ARG(other_mu), ARG(sig)));
    }

    SPOIL(mu, LENGTH, mldsa_signing_key_sign_mu(signer, ARG(bad), MLDSA_HEDGED, ARG(sig)));
    SPOIL(sig, LENGTH, mldsa_signing_key_sign_mu(signer, ARG(mu), MLDSA_HEDGED, ARG(bad)));
    SPOIL(mu, LENGTH, mldsa_verifying_key_verify_mu(verifier, ARG(bad), ARG(sig)));
    SPOIL(sig, LENGTH, mldsa_verifying_key_verify_mu(verifier, ARG(mu), ARG(bad)));
    SPOIL(pk, LENGTH, mldsa_verify_mu(set, ARG(bad), ARG(mu), ARG(sig)));
    SPOIL(mu, LENGTH, mldsa_verify_mu(set, ARG(pk), ARG(bad), ARG(sig)));
    SPOIL(pk, LENGTH, mldsa_mu_hasher_from_public_key(set, ARG(bad), prehash, NONE, &hasher));
    SPOIL(context, CONTEXT_TOO_LONG, mldsa_mu_hasher_from_signing_key(signer, prehash, ARG(bad), &hasher));
    FAILS(MODE, mldsa_signing_key_sign_mu(signer, ARG(mu), 2, ARG(sig)));
    FAILS(PREHASH, mldsa_mu_hasher_from_verifying_key(verifier, MLDSA_SHAKE256 + 1, NONE, &hasher));
    FAILS(NULL_POINTER, mldsa_mu_hasher_from_verifying_key(NULL, prehash, NONE, &hasher));
    FAILS(NULL_POINTER, mldsa_mu_hasher_from_signing_key(signer, prehash, NONE, NULL));
    CHECK(hasher == NULL);
    FAILS(NULL_POINTER, mldsa_mu_hasher_update(hasher, NONE));
    FAILS(NULL_POINTER, mldsa_mu_hasher_finish(hasher, ARG(mu)));
    mldsa_mu_hasher_free(hasher);

    mldsa_signing_key_free(signer), mldsa_verifying_key_free(verifier);
    free(pk.data), free(sig.data), free(pure.data);
}

int main(void) {
    const mldsa_set sets[] = {MLDSA_44, MLDSA_65, MLDSA_87};
    message = filled(300, 'm'), context = filled(255, 'c');
    mu = filled(MLDSA_MU_LEN, 0), other_mu = filled(MLDSA_MU_LEN, 0);
    mu_is_the_standards();
    for (int i = 0; i < 3; i++) {
        set = sets[i];
        mu_is_streamed_signed_and_verified(MLDSA_PURE);
        mu_is_streamed_signed_and_verified(MLDSA_SHA512);
    }
    free(message.data), free(context.data), free(mu.data), free(other_mu.data);
    printf("%d checks of mu passed\n", checks);
    return EXIT_SUCCESS;
}
