@ The FFT's butterflies of four, as `portable/fft.rs` defines them. Compiled Rust spills most of a
@ butterfly's values, and takes twice as long.
@
@ r0 the butterfly's first value, r1 the bytes from one of its values to the next, r2 its twiddle
@ factors. At the call, r3 is the end of the values. A transform's factors take 1.5 times r1 bytes.

.if .Lm0

@ Turns the value at r3 by the next twiddle factor, into r3 and r4.
.macro plr_turn
    ldm r3, {r3, r4}
    ldm r2!, {r6}
    sxth r5, r6
    asrs r6, r6, #16
    movs r7, r3
    muls r7, r6, r7
    muls r3, r5, r3
    muls r6, r4, r6
    muls r4, r5, r4
    adds r3, r6
    subs r4, r7
    asrs r3, r3, #12
    asrs r4, r4, #12
.endm

@ Puts `even` plus `odd` into r4, and leaves their difference in `even`.
.macro plr_cross even, odd
    mov r4, \odd
    adds r4, \even
    adds \even, \even
    subs \even, r4
.endm

@ r8 and r9 the sum of the last two values, r10 and r11 their difference; r12 the end of the
@ twiddle factors, lr that of the values.
plr_function fft_join
    plr_save_all
    mov lr, r3
    lsrs r3, r1, #1
    adds r3, r1
    adds r3, r2
    mov r12, r3
1:  lsls r3, r1, #1
    adds r3, r0
    plr_turn
    mov r8, r3
    mov r9, r4
    lsls r3, r1, #1
    adds r3, r1
    adds r3, r0
    plr_turn
    mov r5, r8
    add r8, r3
    subs r5, r3
    mov r10, r5
    mov r5, r9
    add r9, r4
    subs r5, r4
    mov r11, r5
    adds r3, r0, r1
    plr_turn
    ldm r0!, {r5, r6}
    subs r0, #8
    subs r7, r5, r3
    adds r5, r3
    subs r3, r6, r4
    adds r6, r4
    plr_cross r5, r8
    str r4, [r0]
    plr_cross r6, r9
    str r4, [r0, #4]
    lsls r4, r1, #1
    adds r4, r0
    stm r4!, {r5, r6}
    adds r5, r0, r1
    plr_cross r7, r11
    str r4, [r5]
    plr_cross r3, r10
    str r3, [r5, #4]
    adds r5, r1
    adds r5, r1
    str r7, [r5]
    str r4, [r5, #4]
    adds r0, #8
    cmp r2, r12
    bne 1b
    lsrs r3, r1, #1
    adds r3, r1
    subs r2, r3
    adds r0, r3
    adds r0, r3
    cmp r0, lr
    bne 1b
    plr_restore_all
plr_end fft_join

.else

@ Turns the value at r12 by the next twiddle factor, and leaves the products' extra bits on.
.macro plr_turn re, im, scratch
    ldr \scratch, [r12]
    ldr \im, [r12, #4]
    ldrsh r7, [r2, #2]
    ldrsh r6, [r2], #4
    mul \re, \scratch, r6
    mla \re, \im, r7, \re
    mul \im, \im, r6
    mls \im, \scratch, r7, \im
.endm

@ Stores `first` `operation` `second` at r12 plus `offset`.
.macro plr_put operation, first, second, offset
    \operation r11, \first, \second
    str r11, [r12, #\offset]
.endm

@ r8 and r5 the sum of the last two values, r4 and r10 their difference; r6 and r7 the sum of the
@ first two, r9 and lr their difference; r3 the end of the twiddle factors.
plr_function fft_join
    push {r3-r11, lr}
    add r3, r1, r1, lsr #1
    add r3, r2
1:  add r12, r0, r1, lsl #1
    plr_turn r8, r5, r4
    add r12, r1
    plr_turn r10, r9, r4
    asr r8, r8, #12
    asrs r5, r5, #12
    sub r4, r8, r10, asr #12
    add r8, r8, r10, asr #12
    sub r10, r5, r9, asr #12
    add r5, r5, r9, asr #12
    add r12, r0, r1
    plr_turn lr, r11, r9
    ldr r6, [r0]
    ldr r7, [r0, #4]
    sub r9, r6, lr, asr #12
    add r6, r6, lr, asr #12
    sub lr, r7, r11, asr #12
    add r7, r7, r11, asr #12
    plr_put add, r9, r10, 0
    plr_put sub, lr, r4, 4
    add r12, r1
    plr_put sub, r6, r8, 0
    plr_put sub, r7, r5, 4
    add r12, r1
    plr_put sub, r9, r10, 0
    plr_put add, lr, r4, 4
    add r6, r8
    add r7, r5
    str r7, [r0, #4]
    str r6, [r0], #8
    cmp r2, r3
    bne 1b
    ldr r5, [sp]
    add r4, r1, r1, lsr #1
    subs r2, r4
    add r0, r0, r4, lsl #1
    cmp r0, r5
    bne 1b
    pop {r3-r11, pc}
plr_end fft_join

.endif
