/* Starts a C program on any Cortex-M under QEMU, with newlib's semihosting for its output. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char data_image[], data_start[], data_end[], end[], stack_top[];
void initialise_monitor_handles(void);
int main(void);

void _fini(void) {}

void reset(void) {
#ifdef __ARM_FP
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* CPACR: switch the FPU on */
#endif
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(end - data_end));
    initialise_monitor_handles();
    exit(main());
}

static void fault(void) { _Exit(99); }

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
