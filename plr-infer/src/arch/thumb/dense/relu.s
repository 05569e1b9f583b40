@ Turns the sums of eight units into bytes, by ReLU.
@
@ r0 sums, r1 the units' words, r2 bytes, r3 the address of the offset and the two shifts, which go to
@ r4, r5 and r6. The other registers hold sums and words.

.macro plr_relu sum, word, at
    subs \sum, \sum, r4
    asrs \sum, r5
    .if .Lm0
        mov r12, \word
        uxtb \word, \word
        muls \sum, \word, \sum
        add \sum, r12
        asrs \sum, r6
        plr_clamp_to_byte \sum
    .else
        uxtb r12, \word
        mla \sum, \sum, r12, \word
        asrs \sum, r6
        usat \sum, #8, \sum
    .endif
    strb \sum, [r2, #\at]
.endm

plr_function relu
.if .Lm0
    push {r4-r7, lr}
    ldm r3!, {r4-r6}
    movs r3, #8
    adds r3, r2
    mov lr, r3
1:  .irp at, 0, 1, 2, 3
        ldm r0!, {r3}
        ldm r1!, {r7}
        plr_relu r3, r7, \at
    .endr
    adds r2, #4
    cmp r2, lr
    bne 1b
    pop {r4-r7, pc}
.else
    push {r4-r8, lr}
    ldm r3, {r4-r6}
    .irp at, 0, 2, 4, 6
        ldm r0!, {r3, r7}
        ldm r1!, {r8, lr}
        plr_relu r3, r8, \at
        plr_relu r7, lr, \at+1
    .endr
    pop {r4-r8, pc}
.endif
plr_end relu
