/* Seeds as private keys, and the check of a private key, in the manner of kyanite_schemes.h.
 *
 * A function that ends in _seed takes the seed of key generation in place of the private key. One
 * that ends in _check gives the public key, or KYANITE_NO if the private key disagrees with itself.
 */
#ifndef KYANITE_KEYS_H
#define KYANITE_KEYS_H

#include "kyanite_schemes.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KYANITE_ML_KEM_SEED_BYTES = 2 * KYANITE_SEED_BYTES /* d, then z */ };

#define KYANITE_ML_KEM_KEYS_(set)                                                                 \
    extern const kyanite_image kyanite_image_ml_kem_##set##_decaps_seed;                          \
    extern const kyanite_image kyanite_image_ml_kem_##set##_check;                                \
                                                                                                  \
    KYANITE_INLINE kyanite_result kyanite_ml_kem_##set##_decaps_seed(                             \
        kyanite_core *core, uint8_t *k, const uint8_t *c, const uint8_t *seed) {                  \
        KYANITE_RETURN_RUN_(kyanite_image_ml_kem_##set##_decaps_seed,                             \
                            KYANITE_INPUT("seed", seed, KYANITE_ML_KEM_SEED_BYTES),               \
                            KYANITE_INPUT("c", c, KYANITE_ML_KEM_##set##_C_BYTES),                \
                            KYANITE_OUTPUT("k", k, KYANITE_SHARED_KEY_BYTES));                    \
    }                                                                                             \
                                                                                                  \
    KYANITE_INLINE kyanite_result kyanite_ml_kem_##set##_check(kyanite_core *core, uint8_t *ek,   \
                                                               const uint8_t *dk) {               \
        KYANITE_RETURN_RUN_(kyanite_image_ml_kem_##set##_check,                                   \
                            KYANITE_INPUT("dk", dk, KYANITE_ML_KEM_##set##_DK_BYTES),             \
                            KYANITE_OUTPUT("ek", ek, KYANITE_ML_KEM_##set##_EK_BYTES));           \
    }

#define KYANITE_ML_DSA_KEYS_(set)                                                                 \
    extern const kyanite_image kyanite_image_ml_dsa_##set##_sign_seed;                            \
    extern const kyanite_image kyanite_image_ml_dsa_##set##_check;                                \
                                                                                                  \
    KYANITE_INLINE kyanite_result kyanite_ml_dsa_##set##_sign_seed(                               \
        kyanite_core *core, uint8_t *signature, const uint8_t *message, size_t message_size,      \
        const uint8_t *context, size_t context_size, const uint8_t *seed, const uint8_t *rnd) {   \
        KYANITE_RETURN_RUN_(                                                                      \
            kyanite_image_ml_dsa_##set##_sign_seed,                                               \
            KYANITE_INPUT("seed", seed, KYANITE_SEED_BYTES),                                      \
            KYANITE_INPUT("message", message, message_size),                                      \
            KYANITE_INPUT("context", context, context_size),                                      \
            KYANITE_INPUT("rnd", rnd, KYANITE_SEED_BYTES),                                        \
            KYANITE_OUTPUT("signature", signature, KYANITE_ML_DSA_##set##_SIGNATURE_BYTES));      \
    }                                                                                             \
                                                                                                  \
    KYANITE_INLINE kyanite_result kyanite_ml_dsa_##set##_check(kyanite_core *core, uint8_t *pk,   \
                                                               const uint8_t *sk) {               \
        KYANITE_RETURN_RUN_(kyanite_image_ml_dsa_##set##_check,                                   \
                            KYANITE_INPUT("sk", sk, KYANITE_ML_DSA_##set##_SK_BYTES),             \
                            KYANITE_OUTPUT("pk", pk, KYANITE_ML_DSA_##set##_PK_BYTES));           \
    }

KYANITE_ML_KEM_KEYS_(512)
KYANITE_ML_KEM_KEYS_(768)
KYANITE_ML_KEM_KEYS_(1024)
KYANITE_ML_DSA_KEYS_(44)
KYANITE_ML_DSA_KEYS_(65)
KYANITE_ML_DSA_KEYS_(87)

#ifdef __cplusplus
}
#endif

#endif
