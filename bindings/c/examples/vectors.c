// Runs the known answers that the C interface can reach. It compiles as C99 and as C++.
//
//     cc vectors.c $(pkg-config --cflags --libs hairspring libcrypto) && ./a.out path/to/vectors
//
// OpenSSL supplies the SHA3-256 by which long answers are given. Every buffer is allocated at its
// exact size, so that AddressSanitizer watches both ends.

#include <hairspring.h>
#include <inttypes.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint8_t *data;
    size_t len;
} bytes;

// The case being run, and what has been allocated for it.
static char line[1 << 16], path[4096];
static int line_number;
static void *allocations[32];
static size_t allocated;

static void require(int holds, const char *otherwise) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", path, line_number, otherwise);
        exit(1);
    }
}

static void check(hairspring_status status) {
    require(status == HAIRSPRING_OK, hairspring_status_text(status));
}

// An empty buffer is NULL, which the interface allows.
static bytes allocate(size_t len) {
    bytes made = {len ? (uint8_t *)malloc(len) : NULL, len};
    require((made.data || !len) && allocated < 32, "out of memory");
    allocations[allocated++] = made.data;
    return made;
}

static int same(bytes a, bytes b) {
    return a.len == b.len && (!a.len || !memcmp(a.data, b.data, a.len));
}

// The start of a field's value, past any quote, or NULL. The files are flat and evenly spaced.
static const char *find(const char *field) {
    char label[64];
    int len = snprintf(label, sizeof label, "\"%s\": ", field);
    const char *found = strstr(line, label);
    return found ? found + len + (found[len] == '"') : NULL;
}

static const char *value(const char *field) {
    require(find(field) != NULL, "a field is missing");
    return find(field);
}

static uint64_t number(const char *field) { return strtoull(value(field), NULL, 10); }

static const char *algorithm(void) {
    static char name[64];
    require(sscanf(value("algorithm"), "%63[^\"]", name) == 1, "no algorithm");
    return name;
}

static bytes hex(const char *field) {
    const char *digits = value(field);
    bytes decoded = allocate(strcspn(digits, "\"") / 2);
    for (size_t i = 0; i < decoded.len; i++) {
        char pair[3] = {digits[2 * i], digits[2 * i + 1], 0};
        decoded.data[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return decoded;
}

static bytes pattern(const char *length_field) {
    bytes made = allocate(number(length_field));
    for (size_t i = 0; i < made.len; i++) made.data[i] = (uint8_t)(i % 251);
    return made;
}

static void check_output(bytes output) {
    if (find("output")) {
        require(same(output, hex("output")), "wrong output");
        return;
    }
    bytes digest = allocate(32);
    require(EVP_Digest(output.data, output.len, digest.data, NULL, EVP_sha3_256(), NULL), "no SHA3");
    require(same(digest, hex("output_sha3_256")), "wrong output");
}

// Each of these runs the current case, and returns 0 if the interface cannot reach it.

static int run_aead(void) {
    bytes key = hex("key"), nonce = hex("nonce");
    bytes message = pattern("message_length"), associated = pattern("associated_length");
    bytes sealed = allocate(message.len + hairspring_tag_len()), opened = allocate(message.len);
    bytes tag = allocate(hairspring_tag_len());
    hairspring_aead *aead;

    check(hairspring_aead_new(&aead, algorithm(), key.data, key.len));
    check(hairspring_aead_encrypt(aead, sealed.data, sealed.len, &sealed.len, nonce.data, nonce.len,
                                  message.data, message.len, associated.data, associated.len));
    check_output(sealed);
    check(hairspring_aead_decrypt(aead, opened.data, opened.len, &opened.len, nonce.data, nonce.len,
                                  sealed.data, sealed.len, associated.data, associated.len));
    require(same(opened, message), "wrong plaintext");

    // Again, in place and with the tag apart.
    bytes ciphertext = {sealed.data, message.len};
    check(hairspring_aead_encrypt_detached(aead, opened.data, opened.len, tag.data, tag.len,
                                           nonce.data, nonce.len, opened.data, opened.len,
                                           associated.data, associated.len));
    require(same(opened, ciphertext), "wrong ciphertext in place");
    require(!memcmp(tag.data, sealed.data + message.len, tag.len), "wrong tag in place");
    check(hairspring_aead_decrypt_detached(aead, opened.data, opened.len, tag.data, tag.len,
                                           nonce.data, nonce.len, opened.data, opened.len,
                                           associated.data, associated.len));
    require(same(opened, message), "wrong plaintext in place");
    hairspring_aead_free(aead);
    return 1;
}

static int run_aead_invalid(void) {
    bytes key = hex("key"), nonce = hex("nonce"), associated = hex("associated");
    bytes sealed = hex("sealed"), opened = allocate(sealed.len);
    hairspring_aead *aead;

    check(hairspring_aead_new_with_tag_len(&aead, algorithm(), key.data, key.len,
                                           number("tag_length")));
    hairspring_status status =
        hairspring_aead_decrypt(aead, opened.data, opened.len, &opened.len, nonce.data, nonce.len,
                                sealed.data, sealed.len, associated.data, associated.len);
    require(status == HAIRSPRING_ERROR_INVALID_TAG && !opened.len, "a forgery was not refused");
    hairspring_aead_free(aead);
    return 1;
}

static int run_prf(void) {
    if (!find("key")) return 0;
    bytes key = hex("key"), input = hex("input");
    hairspring_prf *prf;

    if (find("matrix_seed")) {
        bytes seed = hex("matrix_seed");
        check(hairspring_prf_new_with_matrix_seed(&prf, algorithm(), key.data, key.len, seed.data,
                                                  seed.len));
    } else {
        check(hairspring_prf_new(&prf, algorithm(), key.data, key.len));
    }
    size_t len = hairspring_prf_output_len(prf);
    bytes output = allocate(len), secret = allocate(len), batch = allocate(len);
    check(hairspring_prf_evaluate(prf, output.data, len, input.data, input.len));
    check(hairspring_prf_evaluate_secret(prf, secret.data, len, input.data, input.len));
    check(hairspring_prf_evaluate_many(prf, batch.data, len, input.data, input.len));
    check_output(output);
    require(same(secret, output) && same(batch, output), "the three evaluations differ");
    hairspring_prf_free(prf);
    return 1;
}

// Where the case's first block starts, if that is on a byte that a seek can name.
static int find_start(bytes key, uint64_t *position) {
    uint64_t block = number("first_block");
    unsigned uses;
    hairspring_prf *prf;

    *position = 0;
    check(hairspring_algorithm_uses(&uses, algorithm()));
    if (!block || !(uses & HAIRSPRING_USE_SEEK)) return !block;
    check(hairspring_prf_new(&prf, algorithm(), key.data, key.len));
    uint64_t bits = hairspring_prf_output_bits(prf);
    hairspring_prf_free(prf);
    *position = block * bits / 8;
    return block <= UINT64_MAX / bits && block * bits % 8 == 0;
}

static int run_keystream(void) {
    if (!find("key")) return 0;
    bytes key = hex("key"), nonce = hex("nonce"), output = allocate(number("length"));
    uint64_t position;
    hairspring_keystream *stream;

    if (!find_start(key, &position)) return 0;
    check(hairspring_keystream_new(&stream, algorithm(), key.data, key.len, nonce.data, nonce.len));
    if (position) check(hairspring_keystream_seek(stream, position));
    check(hairspring_keystream_fill(stream, output.data, output.len));
    check_output(output);

    check(hairspring_keystream_restart(stream, nonce.data, nonce.len));
    if (position) check(hairspring_keystream_seek(stream, position));
    check(hairspring_keystream_apply(stream, output.data, output.len, output.data, output.len));
    for (size_t i = 0; i < output.len; i++) require(!output.data[i], "XOR does not undo itself");
    hairspring_keystream_free(stream);
    return 1;
}

static void run_file(const char *folder, const char *name, int (*run)(void)) {
    int passed = 0;
    snprintf(path, sizeof path, "%s/%s.jsonl", folder, name);
    line_number = 0;
    FILE *file = fopen(path, "r");
    require(file != NULL, "cannot open it");
    while (fgets(line, sizeof line, file)) {
        line_number++;
        passed += run();
        while (allocated) free(allocations[--allocated]);
    }
    fclose(file);
    require(passed > 0, "no case was run");
    printf("%s: %d of %d cases are within reach, and pass\n", name, passed, line_number);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: %s VECTORS_FOLDER\n", arguments[0]);
        return 2;
    }
    run_file(arguments[1], "aead", run_aead);
    run_file(arguments[1], "aead-invalid", run_aead_invalid);
    run_file(arguments[1], "prf", run_prf);
    run_file(arguments[1], "keystream", run_keystream);
    return 0;
}
