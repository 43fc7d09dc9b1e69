// Every mistake that the interface can see gets its own error code, and writes nothing.

#include <hairspring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int passed, failed;

static void record(int holds, int line, const char *what) {
    if (!holds) fprintf(stderr, "misuse.c:%d: %s\n", line, what);
    *(holds ? &passed : &failed) += 1;
}

static void record_status(hairspring_status found, hairspring_status expected, int line) {
    record(found == expected, line, hairspring_status_text(found));
}

#define HOLDS(condition) record((condition), __LINE__, #condition)
#define WORKS(call) record_status((call), HAIRSPRING_OK, __LINE__)
#define FAILS(error, call) record_status((call), HAIRSPRING_ERROR_##error, __LINE__)

static const uint8_t key[32] = {1}, nonce[12] = {2}, message[64] = {3};

static int is_all(const uint8_t *bytes, size_t len, uint8_t value) {
    while (len && bytes[len - 1] == value) len--;
    return !len;
}

static void test_library(void) {
    uint8_t first[32] = {0}, second[32] = {0};
    const char *backend;
    unsigned uses;
    size_t len;

    HOLDS(hairspring_key_len() == 32 && hairspring_nonce_len() == 12 && hairspring_tag_len() == 16);
    for (int status = 0; status <= HAIRSPRING_ERROR_INTERNAL; status++)
        for (int other = -1; other < status; other++)
            HOLDS(strcmp(hairspring_status_text(status), hairspring_status_text(other)) != 0);
    HOLDS(!strcmp(hairspring_status_text(1000), "unknown status"));

    WORKS(hairspring_generate_key(first, 32));
    WORKS(hairspring_generate_key(second, 32));
    HOLDS(memcmp(first, second, 32) != 0);
    FAILS(KEY_LENGTH, hairspring_generate_key(first, 31));
    FAILS(NULL, hairspring_generate_key(NULL, 32));

    WORKS(hairspring_backend(&backend));
    FAILS(NULL, hairspring_backend(NULL));
    FAILS(NULL, hairspring_algorithm_uses(NULL, "lae2"));
    FAILS(NULL, hairspring_algorithm_uses(&uses, NULL));
    FAILS(UNKNOWN_ALGORITHM, hairspring_algorithm_nonce_len(&len, "aes"));
    HOLDS(hairspring_algorithm_name(SIZE_MAX) == NULL);
}

static void test_every_algorithm_has_the_uses_that_it_lists(void) {
    size_t count = 0;
    for (const char *name; (name = hairspring_algorithm_name(count)); count++) {
        hairspring_aead *aead;
        hairspring_prf *prf;
        hairspring_keystream *stream;
        unsigned uses;
        size_t nonce_len;

        WORKS(hairspring_algorithm_uses(&uses, name));
        WORKS(hairspring_algorithm_nonce_len(&nonce_len, name));
#define IF_LISTED(use, call) \
    record_status((call), uses & (use) ? HAIRSPRING_OK : HAIRSPRING_ERROR_UNSUPPORTED, __LINE__)
        IF_LISTED(HAIRSPRING_USE_AEAD, hairspring_aead_new(&aead, name, key, 32));
        IF_LISTED(HAIRSPRING_USE_PRF, hairspring_prf_new(&prf, name, key, 32));
        IF_LISTED(HAIRSPRING_USE_KEYSTREAM,
                  hairspring_keystream_new(&stream, name, key, 32, nonce, nonce_len));
        if (stream) IF_LISTED(HAIRSPRING_USE_SEEK, hairspring_keystream_seek(stream, 1));
        hairspring_aead_free(aead);
        hairspring_prf_free(prf);
        hairspring_keystream_free(stream);
    }
    HOLDS(count >= 55);
}

static void test_aead_constructors(void) {
    hairspring_aead *aead = (hairspring_aead *)&aead;

    FAILS(UNKNOWN_ALGORITHM, hairspring_aead_new(&aead, "lae4", key, 32));
    HOLDS(aead == NULL);
    FAILS(UNKNOWN_ALGORITHM, hairspring_aead_new(&aead, "\xff", key, 32));
    FAILS(NULL, hairspring_aead_new(NULL, "lae2", key, 32));
    FAILS(NULL, hairspring_aead_new(&aead, NULL, key, 32));
    FAILS(NULL, hairspring_aead_new(&aead, "lae2", NULL, 32));
    FAILS(KEY_LENGTH, hairspring_aead_new(&aead, "lae2", NULL, 0));
    FAILS(KEY_LENGTH, hairspring_aead_new(&aead, "lae2", key, 16));
    FAILS(TOO_LONG, hairspring_aead_new(&aead, "lae2", key, SIZE_MAX));
    FAILS(TAG_LENGTH, hairspring_aead_new_with_tag_len(&aead, "lae2", key, 32, 11));
    FAILS(TAG_LENGTH, hairspring_aead_new_with_tag_len(&aead, "lae-rs", key, 32, 12));
    HOLDS(hairspring_aead_tag_len(NULL) == 0);
    WORKS(hairspring_aead_new_with_tag_len(&aead, "lae2", key, 32, 12));
    HOLDS(hairspring_aead_tag_len(aead) == 12);
    hairspring_aead_free(aead);
}

static void test_aead(const char *name) {
    hairspring_aead *aead;
    uint8_t out[256], sealed[80], tag[16];
    size_t len;

    WORKS(hairspring_aead_new(&aead, name, key, 32));
    WORKS(hairspring_aead_encrypt(aead, sealed, 80, &len, nonce, 12, message, 64, NULL, 0));
    memset(out, 7, sizeof out);

#define ENCRYPT hairspring_aead_encrypt
    FAILS(NULL, ENCRYPT(NULL, out, 80, &len, nonce, 12, message, 64, NULL, 0));
    HOLDS(len == 0);
    FAILS(NULL, ENCRYPT(aead, NULL, 80, &len, nonce, 12, message, 64, NULL, 0));
    FAILS(NULL, ENCRYPT(aead, out, 80, NULL, nonce, 12, message, 64, NULL, 0));
    FAILS(NULL, ENCRYPT(aead, out, 80, &len, NULL, 12, message, 64, NULL, 0));
    FAILS(NULL, ENCRYPT(aead, out, 80, &len, nonce, 12, NULL, 64, NULL, 0));
    FAILS(NULL, ENCRYPT(aead, out, 80, &len, nonce, 12, message, 64, NULL, 1));
    FAILS(NONCE_LENGTH, ENCRYPT(aead, out, 80, &len, nonce, 11, message, 64, NULL, 0));
    FAILS(SHORT_BUFFER, ENCRYPT(aead, out, 79, &len, nonce, 12, message, 64, NULL, 0));
    FAILS(SHORT_BUFFER, ENCRYPT(aead, NULL, 0, &len, nonce, 12, NULL, 0, NULL, 0));
    FAILS(TOO_LONG, ENCRYPT(aead, out, 80, &len, nonce, 12, message, SIZE_MAX - 8, NULL, 0));
    FAILS(TOO_LONG, ENCRYPT(aead, out, SIZE_MAX, &len, nonce, 12, message, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT(aead, out + 1, 80, &len, nonce, 12, out, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT(aead, out, 80, &len, nonce, 12, out + 1, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT(aead, out, 80, &len, nonce, 12, out + 79, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT(aead, out, 80, &len, out, 12, message, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT(aead, out, 80, &len, nonce, 12, message, 64, out + 79, 1));

#define DECRYPT hairspring_aead_decrypt
    FAILS(NULL, DECRYPT(NULL, out, 64, &len, nonce, 12, sealed, 80, NULL, 0));
    FAILS(NULL, DECRYPT(aead, NULL, 64, &len, nonce, 12, sealed, 80, NULL, 0));
    FAILS(NULL, DECRYPT(aead, out, 64, &len, nonce, 12, NULL, 80, NULL, 0));
    FAILS(SHORT_BUFFER, DECRYPT(aead, out, 63, &len, nonce, 12, sealed, 80, NULL, 0));
    FAILS(INVALID_TAG, DECRYPT(aead, out, 64, &len, nonce, 12, sealed, 15, NULL, 0));
    FAILS(INVALID_TAG, DECRYPT(aead, out, 64, &len, nonce, 12, NULL, 0, NULL, 0));
    FAILS(OVERLAP, DECRYPT(aead, out + 70, 64, &len, nonce, 12, out, 80, NULL, 0));

#define ENCRYPT_APART hairspring_aead_encrypt_detached
#define DECRYPT_APART hairspring_aead_decrypt_detached
    FAILS(NULL, ENCRYPT_APART(NULL, out, 64, tag, 16, nonce, 12, message, 64, NULL, 0));
    FAILS(NULL, ENCRYPT_APART(aead, out, 64, NULL, 16, nonce, 12, message, 64, NULL, 0));
    FAILS(TAG_LENGTH, ENCRYPT_APART(aead, out, 64, tag, 12, nonce, 12, message, 64, NULL, 0));
    FAILS(SHORT_BUFFER, ENCRYPT_APART(aead, out, 63, tag, 16, nonce, 12, message, 64, NULL, 0));
    FAILS(OVERLAP, ENCRYPT_APART(aead, out, 64, out + 63, 16, nonce, 12, message, 64, NULL, 0));
    FAILS(NULL, DECRYPT_APART(NULL, out, 64, sealed + 64, 16, nonce, 12, sealed, 64, NULL, 0));
    FAILS(TAG_LENGTH, DECRYPT_APART(aead, out, 64, NULL, 0, nonce, 12, sealed, 64, NULL, 0));
    HOLDS(is_all(out, sizeof out, 7));

    FAILS(INVALID_TAG, DECRYPT(aead, out, 64, &len, nonce, 12, sealed, 80, key, 1));
    HOLDS(is_all(out, 64, 7) || is_all(out, 64, 0));

    // A packet of header, nonce and message, in place: buffers may touch, and spare capacity is unused.
    memcpy(out + 1, nonce, 12);
    memcpy(out + 13, message, 64);
    WORKS(ENCRYPT(aead, out + 13, 243, &len, out + 1, 12, out + 13, 64, out + 20, 0));
    HOLDS(len == 80 && !memcmp(out + 13, sealed, 80) && is_all(out + 93, 163, 7));
    WORKS(DECRYPT(aead, out + 13, 243, &len, out + 1, 12, out + 13, 80, NULL, 0));
    HOLDS(len == 64 && !memcmp(out + 13, message, 64));
    hairspring_aead_free(aead);
}

static void test_prf(void) {
    hairspring_prf *prf;
    uint8_t out[65], one[16];

    FAILS(UNSUPPORTED, hairspring_prf_new_with_matrix_seed(&prf, "spring-crt-64", key, 32, key, 32));
    FAILS(SEED_LENGTH, hairspring_prf_new_with_matrix_seed(&prf, "ggm-mlwr", key, 32, key, 31));
    FAILS(NULL, hairspring_prf_new(NULL, "ggm-mlwr", key, 32));
    HOLDS(!hairspring_prf_input_len(NULL) && !hairspring_prf_output_len(NULL));
    HOLDS(!hairspring_prf_output_bits(NULL));

    WORKS(hairspring_prf_new(&prf, "spring-crt-64", key, 32));
    HOLDS(hairspring_prf_input_len(prf) == 8 && hairspring_prf_output_bits(prf) == 127);
    memset(out, 7, sizeof out);
    FAILS(NULL, hairspring_prf_evaluate(NULL, out, 16, message, 8));
    FAILS(NULL, hairspring_prf_evaluate_secret(prf, NULL, 16, message, 8));
    FAILS(NULL, hairspring_prf_evaluate_many(NULL, out, 16, message, 8));
    FAILS(INPUT_LENGTH, hairspring_prf_evaluate(prf, out, 64, message, 16));
    FAILS(INPUT_LENGTH, hairspring_prf_evaluate_many(prf, out, 64, message, 17));
    FAILS(SHORT_BUFFER, hairspring_prf_evaluate(prf, out, 15, message, 8));
    FAILS(SHORT_BUFFER, hairspring_prf_evaluate_many(prf, out, 63, message, 32));
    FAILS(OVERLAP, hairspring_prf_evaluate(prf, out, 16, out, 8));
    WORKS(hairspring_prf_evaluate_many(prf, NULL, 0, NULL, 0));
    HOLDS(is_all(out, sizeof out, 7));
    WORKS(hairspring_prf_evaluate_many(prf, out, 65, message, 32));
    WORKS(hairspring_prf_evaluate(prf, one, 16, message + 24, 8));
    HOLDS(!memcmp(out + 48, one, 16) && out[64] == 7);
    hairspring_prf_free(prf);

    // The length of the outputs would wrap round.
    WORKS(hairspring_prf_new(&prf, "ggm-mlwr", key, 32));
    FAILS(TOO_LONG, hairspring_prf_evaluate_many(prf, out, 64, message, SIZE_MAX / 4 + 1));
    hairspring_prf_free(prf);
}

static void test_keystream(void) {
    const uint64_t end = (uint64_t)8 << 32;
    hairspring_keystream *stream;
    uint8_t out[65], expected[64];

    FAILS(NONCE_LENGTH, hairspring_keystream_new(&stream, "spring-bch-64", key, 32, nonce, 12));
    FAILS(NONCE_LENGTH, hairspring_keystream_new(&stream, "spring-bch-128", key, 32, NULL, 0));
    FAILS(NULL, hairspring_keystream_fill(NULL, out, 1));
    FAILS(NULL, hairspring_keystream_apply(NULL, out, 1, out, 1));
    FAILS(NULL, hairspring_keystream_seek(NULL, 0));
    FAILS(NULL, hairspring_keystream_restart(NULL, nonce, 12));

    WORKS(hairspring_keystream_new(&stream, "spring-bch-128", key, 32, nonce, 12));
    memset(out, 7, sizeof out);
    WORKS(hairspring_keystream_fill(stream, NULL, 0));
    WORKS(hairspring_keystream_apply(stream, NULL, 0, NULL, 0));
    FAILS(NULL, hairspring_keystream_fill(stream, NULL, 1));
    FAILS(TOO_LONG, hairspring_keystream_fill(stream, out, SIZE_MAX));
    FAILS(SHORT_BUFFER, hairspring_keystream_apply(stream, out, 63, message, 64));
    FAILS(OVERLAP, hairspring_keystream_apply(stream, out + 1, 64, out, 64));
    FAILS(NONCE_LENGTH, hairspring_keystream_restart(stream, nonce, 8));
    FAILS(EXHAUSTED, hairspring_keystream_seek(stream, end + 1));
    WORKS(hairspring_keystream_seek(stream, end - 3));
    FAILS(EXHAUSTED, hairspring_keystream_fill(stream, out, 4));
    FAILS(EXHAUSTED, hairspring_keystream_apply(stream, out, 4, message, 4));
    HOLDS(is_all(out, sizeof out, 7));
    WORKS(hairspring_keystream_fill(stream, out, 3));
    hairspring_keystream_free(stream);

    // A keystream starts with its PRF's value at the nonce and a zero counter.
    static uint8_t block[6144], input[16];
    hairspring_prf *prf;
    memcpy(input, nonce, 12);
    WORKS(hairspring_prf_new_with_matrix_seed(&prf, "ggm-mlwr", key, 32, message, 32));
    WORKS(hairspring_prf_evaluate(prf, block, sizeof block, input, 16));
    for (int i = 0; i < 64; i++) expected[i] = block[i] ^ message[i];
    WORKS(hairspring_keystream_new_with_matrix_seed(&stream, "ggm-mlwr", key, 32, nonce, 12,
                                                    message, 32));
    WORKS(hairspring_keystream_apply(stream, out, 65, message, 64));
    HOLDS(!memcmp(out, expected, 64) && out[64] == 7);
    hairspring_prf_free(prf);
    hairspring_keystream_free(stream);
}

int main(void) {
    const char *schemes[] = {"lae1", "lae2", "lae3", "lae-rs", "lae-mlwr"};

    test_library();
    test_every_algorithm_has_the_uses_that_it_lists();
    test_aead_constructors();
    for (int i = 0; i < 5; i++) test_aead(schemes[i]);
    test_prf();
    test_keystream();
    printf("misuse: %d passed, %d failed\n", passed, failed);
    return failed > 0;
}
