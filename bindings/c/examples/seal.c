// Encrypts a message, and decrypts it in place.
//
//     cc seal.c $(pkg-config --cflags --libs hairspring)

#include <hairspring.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hairspring_status status) {
    if (status != HAIRSPRING_OK) {
        fprintf(stderr, "hairspring: %s\n", hairspring_status_text(status));
        exit(1);
    }
}

int main(void) {
    const uint8_t message[] = "attack at dawn";
    const uint8_t nonce[HAIRSPRING_NONCE_LEN] = {0}; // The key's first message. Count up from here.
    uint8_t key[HAIRSPRING_KEY_LEN], buffer[sizeof message + HAIRSPRING_TAG_LEN];
    size_t sealed_len, opened_len;
    hairspring_aead *aead;

    check(hairspring_generate_key(key, sizeof key));
    check(hairspring_aead_new(&aead, "lae-mlwr", key, sizeof key));
    check(hairspring_aead_encrypt(aead, buffer, sizeof buffer, &sealed_len, nonce, sizeof nonce,
                                  message, sizeof message, NULL, 0));
    check(hairspring_aead_decrypt(aead, buffer, sizeof buffer, &opened_len, nonce, sizeof nonce,
                                  buffer, sealed_len, NULL, 0));
    printf("%s\n", (const char *)buffer);

    hairspring_aead_free(aead);
    return 0;
}
