#include "board.h"

#define CONSOLE (*(volatile uint32_t *)0x20000000u)

uint32_t board_cycles(void) {
    uint32_t cycles;
    __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
    return cycles;
}

void print(const char *text, size_t width) {
    size_t length = 0;
    while (text[length] != '\0') CONSOLE = (uint8_t)text[length++];
    for (; length < width; length++) CONSOLE = ' ';
}

void print_number(uint32_t number, size_t width) {
    if (number >= 10) {
        print_number(number / 10, width > 0 ? width - 1 : 0);
    } else if (width > 0) {
        print("", width - 1);
    }
    CONSOLE = '0' + number % 10;
}

void print_hex(uint32_t number, unsigned digits) {
    while (digits-- > 0) CONSOLE = (uint8_t)"0123456789abcdef"[number >> 4 * digits & 0xf];
}

void print_bytes(const char *name, const uint8_t *bytes, size_t size) {
    print(name, NAME_COLUMNS);
    for (size_t i = 0; i < size; i++) print_hex(bytes[i], 2);
    print("\n", 0);
}
