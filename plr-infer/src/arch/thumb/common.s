@ Macros for all assembly in this crate. Their names start with plr_, because link-time
@ optimization puts them in one scope with the firmware's own assembly.

.syntax unified
.thumb

@ Starts a function, in a section of its own so that the linker drops it when it is not called.
.macro plr_function name
    .pushsection .text.plr_infer_\name, "ax", %progbits
    .global plr_infer_\name
    .hidden plr_infer_\name
    .type plr_infer_\name, %function
    .p2align 2
    .thumb_func
plr_infer_\name:
.endm

.macro plr_end name
    .ltorg
    .size plr_infer_\name, . - plr_infer_\name
    .popsection
.endm

@ An unrolled loop lies between the labels 1 and 2, and takes `round` items (a power of two) in
@ steps of equal size. Its first round is entered part-way, so no second loop takes the remainder.

@ Turns a count of items into the number that the first round skips.
.macro plr_skipped count, scratch, round
    negs \count, \count
    movs \scratch, #\round - 1
    ands \count, \scratch
.endm

@ Turns the items skipped into the bytes of code skipped.
.macro plr_code_skipped skipped, scratch, round
    ldr \scratch, =(2f - 1f) * (64 / \round)
    muls \skipped, \scratch, \skipped
    lsrs \skipped, \skipped, #6
.endm

@ Jumps that many bytes into the loop, which must follow.
.macro plr_jump bytes
    add pc, \bytes
    nop
.endm

.macro plr_enter count, scratch, round
    plr_skipped \count, \scratch, \round
    plr_code_skipped \count, \scratch, \round
    plr_jump \count
.endm

.macro plr_clear registers:vararg
    .irp register, \registers
        movs \register, #0
    .endr
.endm

@ ARMv6-M can push only the low registers. These two save and restore r4 to r11, and return.
.macro plr_save_all
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r4-r7}
.endm

.macro plr_restore_all
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
.endm

@ Leaves a value in the low byte that is 0 if it was negative, and 255 if it was above that.
.macro plr_clamp_to_byte value
    cmp \value, #255
    bls 8f
    asrs \value, #31
    mvns \value, \value
8:
.endm
