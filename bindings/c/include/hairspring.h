// Hairspring: symmetric cryptography from lattice problems.
// None of these algorithms is standardised, and this code is unaudited.
//
// Generated from bindings/c/src by scripts/c-header. Do not edit.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// The rules of every function:
//
// - A buffer is a pointer and a length in bytes, at any alignment. The pointer may be NULL if the
//   length is 0. Any other NULL is HAIRSPRING_ERROR_NULL.
// - A `capacity` may be more than is needed. A `len` is exact.
// - An output may start exactly where the message does, where the function says "in place".
//   Any other overlap between an output and another buffer is HAIRSPRING_ERROR_OVERLAP.
// - A name is a string that ends with a zero byte.
// - A constructor that fails sets its handle to NULL. It copies what it needs from its arguments.
// - Strings that are returned are static.

#ifndef HAIRSPRING_H
#define HAIRSPRING_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define HAIRSPRING_MUST_CHECK __attribute__((warn_unused_result))
#elif defined(__cplusplus) && __cplusplus >= 201703L
#define HAIRSPRING_MUST_CHECK [[nodiscard]]
#elif defined(_MSC_VER)
#include <sal.h>
#define HAIRSPRING_MUST_CHECK _Check_return_
#else
#define HAIRSPRING_MUST_CHECK
#endif

// The length of every key, for sizing arrays.
#define HAIRSPRING_KEY_LEN 32

// The length of a nonce, for the algorithms that take one.
#define HAIRSPRING_NONCE_LEN 12

// The length of a full tag.
#define HAIRSPRING_TAG_LEN 16

// A bit of `hairspring_algorithm_uses`: `hairspring_aead_new` takes the algorithm.
#define HAIRSPRING_USE_AEAD 1

// `hairspring_prf_new` takes it.
#define HAIRSPRING_USE_PRF 2

// `hairspring_keystream_new` takes it.
#define HAIRSPRING_USE_KEYSTREAM 4

// `hairspring_keystream_seek` works on it.
#define HAIRSPRING_USE_SEEK 8

// What a call returns. The numbers never change, and later releases may add more.
typedef enum hairspring_status {
  HAIRSPRING_OK = 0,
  HAIRSPRING_ERROR_INVALID_TAG = 1,
  HAIRSPRING_ERROR_NULL = 2,
  HAIRSPRING_ERROR_UNKNOWN_ALGORITHM = 3,
  HAIRSPRING_ERROR_UNSUPPORTED = 4,
  HAIRSPRING_ERROR_KEY_LENGTH = 5,
  HAIRSPRING_ERROR_NONCE_LENGTH = 6,
  HAIRSPRING_ERROR_TAG_LENGTH = 7,
  HAIRSPRING_ERROR_INPUT_LENGTH = 8,
  HAIRSPRING_ERROR_SEED_LENGTH = 9,
  HAIRSPRING_ERROR_SHORT_BUFFER = 10,
  HAIRSPRING_ERROR_OVERLAP = 11,
  HAIRSPRING_ERROR_TOO_LONG = 12,
  HAIRSPRING_ERROR_EXHAUSTED = 13,
  HAIRSPRING_ERROR_BACKEND = 14,
  HAIRSPRING_ERROR_RANDOM = 15,
  HAIRSPRING_ERROR_INTERNAL = 16,
} hairspring_status;

// An authenticated cipher with its key. Threads may share one.
typedef struct hairspring_aead hairspring_aead;

// A keystream with its key and position, for one thread at a time. It does not authenticate.
typedef struct hairspring_keystream hairspring_keystream;

// A pseudorandom function with its key. Threads may share one.
typedef struct hairspring_prf hairspring_prf;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Sets `*aead` to the scheme `name` under a 32-byte key, with 16-byte tags.
// The schemes are "lae-mlwr", "lae-rs", "lae1", "lae2" and "lae3".
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_new(struct hairspring_aead **aead,
                                           const char *name,
                                           const uint8_t *key,
                                           size_t key_len);

// The same, with tags of `tag_len` bytes. "lae1", "lae2" and "lae3" allow 12 to 16.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_new_with_tag_len(struct hairspring_aead **aead,
                                                        const char *name,
                                                        const uint8_t *key,
                                                        size_t key_len,
                                                        size_t tag_len);

// Wipes the key and frees the handle. NULL is ignored.
void hairspring_aead_free(struct hairspring_aead *aead);

// The length of this handle's tags, or 0 for NULL.
size_t hairspring_aead_tag_len(const struct hairspring_aead *aead);

// Writes the ciphertext and then the tag to `out`, which may be in place, and their length to
// `*out_len`. That is `plaintext_len` plus the tag's length, or 0 after an error.
//
// The nonce is 12 bytes. Never use one twice with a key: that exposes plaintext and allows forgery.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_encrypt(const struct hairspring_aead *aead,
                                               uint8_t *out,
                                               size_t out_capacity,
                                               size_t *out_len,
                                               const uint8_t *nonce,
                                               size_t nonce_len,
                                               const uint8_t *plaintext,
                                               size_t plaintext_len,
                                               const uint8_t *associated,
                                               size_t associated_len);

// Checks what `hairspring_aead_encrypt` wrote. Writes the plaintext to `out`, which may be in
// place, and its length to `*out_len`. That is `sealed_len` less the tag's length, or 0 after an
// error.
//
// A forgery, or a message shorter than a tag, is HAIRSPRING_ERROR_INVALID_TAG. `out` then holds no
// plaintext: "lae1" and "lae3" put zeros where it would be, and the others leave `out` as it was.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_decrypt(const struct hairspring_aead *aead,
                                               uint8_t *out,
                                               size_t out_capacity,
                                               size_t *out_len,
                                               const uint8_t *nonce,
                                               size_t nonce_len,
                                               const uint8_t *sealed,
                                               size_t sealed_len,
                                               const uint8_t *associated,
                                               size_t associated_len);

// Like `hairspring_aead_encrypt`, but writes `plaintext_len` bytes to `out` and the tag to `tag`.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_encrypt_detached(const struct hairspring_aead *aead,
                                                        uint8_t *out,
                                                        size_t out_capacity,
                                                        uint8_t *tag,
                                                        size_t tag_len,
                                                        const uint8_t *nonce,
                                                        size_t nonce_len,
                                                        const uint8_t *plaintext,
                                                        size_t plaintext_len,
                                                        const uint8_t *associated,
                                                        size_t associated_len);

// Like `hairspring_aead_decrypt`, with the tag apart. Writes `ciphertext_len` bytes to `out`.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_aead_decrypt_detached(const struct hairspring_aead *aead,
                                                        uint8_t *out,
                                                        size_t out_capacity,
                                                        const uint8_t *tag,
                                                        size_t tag_len,
                                                        const uint8_t *nonce,
                                                        size_t nonce_len,
                                                        const uint8_t *ciphertext,
                                                        size_t ciphertext_len,
                                                        const uint8_t *associated,
                                                        size_t associated_len);

// Sets `*stream` to the start of the keystream `name`, such as "ggm-mlwr", under a 32-byte key.
//
// The nonce is 12 bytes, or empty for the SPRING variants with a 64-bit input. A key and nonce must
// encrypt only one message.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_new(struct hairspring_keystream **stream,
                                                const char *name,
                                                const uint8_t *key,
                                                size_t key_len,
                                                const uint8_t *nonce,
                                                size_t nonce_len);

// The same for a GGM keystream whose public matrix comes from a 32-byte seed, rather than from zeros.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_new_with_matrix_seed(struct hairspring_keystream **stream,
                                                                 const char *name,
                                                                 const uint8_t *key,
                                                                 size_t key_len,
                                                                 const uint8_t *nonce,
                                                                 size_t nonce_len,
                                                                 const uint8_t *seed,
                                                                 size_t seed_len);

// Wipes the key and frees the handle. NULL is ignored.
void hairspring_keystream_free(struct hairspring_keystream *stream);

// Writes the next `out_len` bytes of keystream to `out`.
//
// If fewer are left, that is HAIRSPRING_ERROR_EXHAUSTED, and neither `out` nor the position changes.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_fill(struct hairspring_keystream *stream,
                                                 uint8_t *out,
                                                 size_t out_len);

// Writes `data` XOR the next `data_len` bytes of keystream to `out`, which may be in place.
// It ends as `hairspring_keystream_fill` does.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_apply(struct hairspring_keystream *stream,
                                                  uint8_t *out,
                                                  size_t out_capacity,
                                                  const uint8_t *data,
                                                  size_t data_len);

// Moves to byte `position`. SPRING-RS cannot, since its blocks vary in length: that is
// HAIRSPRING_ERROR_UNSUPPORTED.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_seek(struct hairspring_keystream *stream,
                                                 uint64_t position);

// Moves to the start of the keystream for `nonce`, without setting the key up again.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_keystream_restart(struct hairspring_keystream *stream,
                                                    const uint8_t *nonce,
                                                    size_t nonce_len);

// The release of the library, such as "0.1.0".
const char *hairspring_version(void);

// Sets `*name` to the back end in use, such as "avx2".
//
// That is the fastest, unless the environment variable HAIRSPRING_BACKEND names another. If that
// one cannot run, this and every constructor return HAIRSPRING_ERROR_BACKEND.
enum hairspring_status hairspring_backend(const char **name);

// HAIRSPRING_KEY_LEN, for callers that cannot read macros.
size_t hairspring_key_len(void);

// HAIRSPRING_NONCE_LEN.
size_t hairspring_nonce_len(void);

// HAIRSPRING_TAG_LEN.
size_t hairspring_tag_len(void);

// Fills `key`, which is 32 bytes, from the system's random source.
HAIRSPRING_MUST_CHECK enum hairspring_status hairspring_generate_key(uint8_t *key, size_t key_len);

// The full name of algorithm number `index`, from 0, or NULL after the last.
// The order may change between releases.
const char *hairspring_algorithm_name(size_t index);

// Sets `*uses` to the HAIRSPRING_USE_ bits of the algorithm `name`.
enum hairspring_status hairspring_algorithm_uses(unsigned int *uses, const char *name);

// Sets `*nonce_len` to 12, or to 0 if the algorithm `name` takes no nonce.
enum hairspring_status hairspring_algorithm_nonce_len(size_t *nonce_len, const char *name);

// Sets `*prf` to the PRF `name`, such as "ggm-mlwr" or "spring-crt-128", under a 32-byte key.
//
// An algorithm's keystream is its PRF at a run of inputs, so use a key for only one of the two.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_prf_new(struct hairspring_prf **prf,
                                          const char *name,
                                          const uint8_t *key,
                                          size_t key_len);

// The same for a GGM PRF whose public matrix comes from a 32-byte seed, rather than from zeros.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_prf_new_with_matrix_seed(struct hairspring_prf **prf,
                                                           const char *name,
                                                           const uint8_t *key,
                                                           size_t key_len,
                                                           const uint8_t *seed,
                                                           size_t seed_len);

// Wipes the key and frees the handle. NULL is ignored.
void hairspring_prf_free(struct hairspring_prf *prf);

// The length of an input, or 0 for NULL.
size_t hairspring_prf_input_len(const struct hairspring_prf *prf);

// The length of an output, or 0 for NULL.
size_t hairspring_prf_output_len(const struct hairspring_prf *prf);

// The bits in an output, or 0 for NULL. Spare bits at the end of its last byte are zero.
size_t hairspring_prf_output_bits(const struct hairspring_prf *prf);

// Writes the value at `input` to `out`. A GGM PRF treats the input as public.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_prf_evaluate(const struct hairspring_prf *prf,
                                               uint8_t *out,
                                               size_t out_capacity,
                                               const uint8_t *input,
                                               size_t input_len);

// The same value, with no branch or address that depends on the input. Slower for a GGM PRF.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_prf_evaluate_secret(const struct hairspring_prf *prf,
                                                      uint8_t *out,
                                                      size_t out_capacity,
                                                      const uint8_t *input,
                                                      size_t input_len);

// `hairspring_prf_evaluate` for inputs laid end to end, `inputs_len` bytes in all. The outputs are
// laid end to end too.
HAIRSPRING_MUST_CHECK
enum hairspring_status hairspring_prf_evaluate_many(const struct hairspring_prf *prf,
                                                    uint8_t *out,
                                                    size_t out_capacity,
                                                    const uint8_t *inputs,
                                                    size_t inputs_len);

// A sentence in English for a status. Never NULL, even for a number that is no status.
const char *hairspring_status_text(int status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HAIRSPRING_H */
