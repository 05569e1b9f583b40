/* Runs an exported example with its printing left out, and prints the bytes of stack that it took. */
#include <stdio.h>

static int quiet(const char *format, ...) { return *format; }

#define main run_example
#define printf quiet
#include "example.c"
#undef main
#undef printf

int main(void) {
    enum { WORDS = 1024, PAINT = 0x5AA55AA5 };
    volatile uint32_t *top;
    int (*volatile call)(void) = run_example;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (int below = 1; below <= WORDS; below++) {
        top[-below] = PAINT;
    }
    int status = call(), used = WORDS;
    while (top[-used] == PAINT) {
        used--;
    }
    printf("%d", 4 * used);
    return status;
}
