/* Runs two models' self-tests with no C library, on Arm or on RISC-V, and exits by semihosting. */
#include "digits.h"
#include "listener.h"

extern char data_end[], end[], stack_top[];

static void stop(int status) {
    /* SYS_EXIT, for which QEMU gives 0 only after ADP_Stopped_ApplicationExit. */
    const uint32_t call = 0x18, reason = status == 0 ? 0x20026 : 0x20023;
#ifdef __riscv
    __asm__ volatile("mv a0, %0\n mv a1, %1\n .balign 16\n .option push\n .option norvc\n"
                     "slli x0, x0, 31\n ebreak\n srai x0, x0, 7\n .option pop"
                     : : "r"(call), "r"(reason) : "a0", "a1");
#else
    __asm__ volatile("mov r0, %0\n mov r1, %1\n bkpt 0xAB" : : "r"(call), "r"(reason) : "r0", "r1");
#endif
}

__attribute__((aligned(4))) static void fault(void) { stop(1); }

/* With this name, traces measure it. */
__attribute__((noinline)) int plr_classify(void) {
    return digits_self_test() | listener_self_test();
}

void start(void) {
    for (volatile char *byte = data_end; byte < end; byte++) {
        *byte = 0;
    }
#ifdef __riscv
    __asm__ volatile("csrw mtvec, %0" : : "r"(fault));
#elif defined(__ARM_FP)
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* CPACR: switch the FPU on */
#endif
    stop(plr_classify());
}

#ifdef __riscv
__asm__(".section .vectors, \"ax\"\n .global reset\n reset: la sp, stack_top\n j start");
#else
void reset(void) __attribute__((alias("start")));

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {start, fault, fault}};
#endif
