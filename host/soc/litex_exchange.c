/* An ML-KEM-768 exchange on litex_system.py. The last job waits for the core's interrupt line. */
#include "board.h"
#include "kyanite_schemes.h"
#include "generated/mem.h"
#include "generated/soc.h"

static kyanite_core core;

/* Repeatable, so that the results can be checked. A product takes these from its random source. */
static struct {
    uint8_t d[KYANITE_SEED_BYTES], z[KYANITE_SEED_BYTES], m[KYANITE_SEED_BYTES];
} given;

static uint8_t ek[KYANITE_ML_KEM_768_EK_BYTES], dk[KYANITE_ML_KEM_768_DK_BYTES];
static uint8_t c[KYANITE_ML_KEM_768_C_BYTES];
static uint8_t sent[KYANITE_SHARED_KEY_BYTES], received[KYANITE_SHARED_KEY_BYTES];

static void require_success(kyanite_result result) {
    if (result == KYANITE_OK) return;
    print(core.message, 0);
    print("\n", 0);
    board_finish(1);
}

/* VexRiscv's CSR 0xbc0 selects interrupt lines, and 0xfc0 shows those of them that are high. */
static void wait_for_interrupt(void) {
    uint32_t lines = UINT32_C(1) << KYANITE_INTERRUPT;
    __asm__ volatile("csrw 0xbc0, %0" : : "r"(lines));
    do {
        __asm__ volatile("csrr %0, 0xfc0" : "=r"(lines));
    } while (lines == 0);
}

static kyanite_result decapsulate_by_interrupts(void) {
    static kyanite_argument arguments[] = {KYANITE_INPUT("dk", dk, sizeof dk),
                                           KYANITE_INPUT("c", c, sizeof c),
                                           KYANITE_OUTPUT("k", received, sizeof received)};
    kyanite_enable_interrupt(&core, true);
    kyanite_result result = kyanite_start(&core, &kyanite_image_ml_kem_768_decaps, arguments, 3);
    if (result != KYANITE_OK) return result;
    do {
        wait_for_interrupt();
        result = kyanite_poll(&core);
    } while (result == KYANITE_BUSY);
    return result;
}

int main(void) {
    static const uint8_t label[] = "Kyanite";
    require_success(kyanite_init(&core, (volatile void *)KYANITE_BASE));
    require_success(
        kyanite_shake128(&core, (uint8_t *)&given, sizeof given, label, sizeof label - 1));
    require_success(kyanite_ml_kem_768_keygen(&core, ek, dk, given.d, given.z));
    require_success(kyanite_ml_kem_768_encaps(&core, c, sent, ek, given.m));
    require_success(decapsulate_by_interrupts());
    print_bytes("sender's key", sent, sizeof sent);
    print_bytes("receiver's key", received, sizeof received);
    return 0;
}
