/* An ML-KEM-768 exchange and ML-DSA-65 signatures, timed by the CPU. oracles.py does the same. */
#include "board.h"
#include "kyanite_schemes.h"

#define MESSAGE_BYTES (20 * 1024)
#define SHORT_MESSAGE_BYTES 32
#define DIGEST_BYTES 32
#define NUMBER_COLUMNS 12

/* The driver moves aligned buffers several times faster. */
#define ALIGNED __attribute__((aligned(4)))

static kyanite_core core;

/* Repeatable, so that the results can be checked. A product takes these from its random source. */
static struct {
    uint8_t d[KYANITE_SEED_BYTES], z[KYANITE_SEED_BYTES], m[KYANITE_SEED_BYTES];
    uint8_t seed[KYANITE_SEED_BYTES], rnd[KYANITE_SEED_BYTES];
    uint8_t message[MESSAGE_BYTES];
} given ALIGNED;

static void require(kyanite_result result, kyanite_result expected) {
    if (result == expected) return;
    print("unexpected result ", 0);
    print_number(result, 0);
    print(": ", 0);
    print(core.message, 0);
    print("\n", 0);
    board_finish(1);
}

/* Makes a call twice. The first loads its image, and the second finds it in the core. */
#define TIME(name, call)                                   \
    do {                                                   \
        print(name, NAME_COLUMNS);                         \
        for (int pass = 0; pass < 2; pass++) {             \
            uint32_t before = board_cycles();              \
            kyanite_result result = (call);                \
            uint32_t cycles = board_cycles() - before;     \
            require(result, KYANITE_OK);                   \
            print_number(cycles, NUMBER_COLUMNS);          \
        }                                                  \
        print_number(core.cycles, NUMBER_COLUMNS);         \
        print("\n", 0);                                    \
    } while (0)

static void show_digest(const char *name, const uint8_t *bytes, size_t size) {
    uint8_t digest[DIGEST_BYTES];
    require(kyanite_sha3_256(&core, digest, bytes, size), KYANITE_OK);
    print_bytes(name, digest, sizeof digest);
}

static void exchange_a_key(void) {
    static uint8_t ek[KYANITE_ML_KEM_768_EK_BYTES] ALIGNED, dk[KYANITE_ML_KEM_768_DK_BYTES] ALIGNED;
    static uint8_t c[KYANITE_ML_KEM_768_C_BYTES] ALIGNED;
    static uint8_t sent[KYANITE_SHARED_KEY_BYTES] ALIGNED, received[sizeof sent] ALIGNED;

    TIME("ML-KEM-768 keygen", kyanite_ml_kem_768_keygen(&core, ek, dk, given.d, given.z));
    TIME("ML-KEM-768 encaps", kyanite_ml_kem_768_encaps(&core, c, sent, ek, given.m));
    TIME("ML-KEM-768 decaps", kyanite_ml_kem_768_decaps(&core, received, c, dk));
    show_digest("SHA3-256 of ek", ek, sizeof ek);
    show_digest("SHA3-256 of dk", dk, sizeof dk);
    show_digest("SHA3-256 of c", c, sizeof c);
    print_bytes("sender's key", sent, sizeof sent);
    print_bytes("receiver's key", received, sizeof received);
}

static uint8_t pk[KYANITE_ML_DSA_65_PK_BYTES] ALIGNED, sk[KYANITE_ML_DSA_65_SK_BYTES] ALIGNED;
static uint8_t signature[KYANITE_ML_DSA_65_SIGNATURE_BYTES] ALIGNED;

static kyanite_result sign(size_t size) {
    return kyanite_ml_dsa_65_sign(&core, signature, given.message, size, NULL, 0, sk, given.rnd);
}

static kyanite_result verify(size_t size) {
    return kyanite_ml_dsa_65_verify(&core, signature, sizeof signature, given.message, size, NULL,
                                    0, pk);
}

static void sign_messages(void) {
    TIME("ML-DSA-65 keygen", kyanite_ml_dsa_65_keygen(&core, pk, sk, given.seed));
    TIME("ML-DSA-65 sign, 32 B", sign(SHORT_MESSAGE_BYTES));
    TIME("ML-DSA-65 verify, 32 B", verify(SHORT_MESSAGE_BYTES));
    TIME("ML-DSA-65 sign, 20 KB", sign(MESSAGE_BYTES));
    TIME("ML-DSA-65 verify, 20 KB", verify(MESSAGE_BYTES));
    given.message[MESSAGE_BYTES - 1] ^= 1;
    require(verify(MESSAGE_BYTES), KYANITE_NO);
    show_digest("SHA3-256 of pk", pk, sizeof pk);
    show_digest("SHA3-256 of sk", sk, sizeof sk);
    show_digest("SHA3-256 of the signature", signature, sizeof signature);
}

int main(void) {
    static const uint8_t label[] = "Kyanite";
    require(kyanite_init(&core, BOARD_KYANITE), KYANITE_OK);
    require(kyanite_shake128(&core, (uint8_t *)&given, sizeof given, label, sizeof label - 1),
            KYANITE_OK);
    print("cycles", NAME_COLUMNS);
    print("  first call  next calls  core alone\n", 0);
    exchange_a_key();
    sign_messages();
    return 0;
}
