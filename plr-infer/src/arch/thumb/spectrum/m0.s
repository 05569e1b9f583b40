@ The spectrum on the M0, as portable/{spectrum,fft,bands}.rs define it. Compiled Rust spills most of
@ a butterfly's values, and takes twice as long.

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

@ r0 the butterfly's first value, r1 the bytes from one of its values to the next, r2 its twiddle
@ factors. At the call, r3 is the end of the values. A transform's factors take 1.5 times r1 bytes.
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

@ Windows the value at r0 plus `half`, by the weight in r4, into `product`. r3 sums the magnitudes.
.macro plr_window_value product, half
    ldrsh \product, [r0, \half]
    add \product, r8
    muls \product, r4, \product
    asrs r7, \product, #31
    eors r7, \product
    lsrs r7, #8
    adds r3, r7
.endm

@ r0 the frame, r1 a pair's place, r2 the table, r8 the negated mean, r9 the work, r10 the bytes in half
@ a frame, r11 the window's 1, r12 the end of the first half.
plr_function fft_window
    plr_save_all
    mov r9, r1
    movs r4, #1
    lsls r4, r3
    mov r10, r4
    adds r1, r0, r4
    mov r12, r1
    lsrs r5, r4, #1
    adds r6, r0, #2
    lsls r4, #1
1:  .rept 4
        subs r4, #4
        ldrsh r1, [r0, r4]
        ldrsh r7, [r6, r4]
        adds r5, r1
        adds r5, r7
    .endr
    cmp r4, #0
    bne 1b
    asrs r5, r3
    negs r5, r5
    mov r8, r5
    ldr r5, =1 << 14
    mov r11, r5
    movs r3, #0
2:  ldrh r1, [r2, #4]
    add r1, r9
    .irp part, 0, 1
        ldrh r4, [r2, #2 * \part]
        movs r5, #0
        plr_window_value r5, r5
        negs r4, r4
        add r4, r11
        mov r6, r10
        plr_window_value r6, r6
        adds r7, r5, r6
        str r7, [r1, #4 * \part]
        subs r5, r6
        str r5, [r1, #4 * \part + 8]
        adds r0, #2
    .endr
    adds r2, #6
    cmp r0, r12
    bne 2b
    movs r0, r3
    plr_restore_all
plr_end fft_window

@ Shifts the words at r0 plus these offsets by r1, and stores their sum and their difference.
.macro plr_join_words first, second
    ldr r2, [r0, #\first]
    ldr r3, [r0, #\second]
    asrs r2, r1
    asrs r3, r1
    adds r4, r2, r3
    subs r2, r3
    str r4, [r0, #\first]
    str r2, [r0, #\second]
.endm

@ Loads the complex value at r0 plus `offset`, and shifts it by r1.
.macro plr_shifted re, im, offset
    ldr \re, [r0, #\offset]
    ldr \im, [r0, #\offset + 4]
    asrs \re, r1
    asrs \im, r1
.endm

@ Turns two transforms of two values at r0 into one of four.
.macro plr_join_pairs
    plr_join_words 0, 16
    plr_join_words 4, 20
    plr_shifted r2, r3, 8
    plr_shifted r4, r5, 24
    adds r6, r2, r5
    str r6, [r0, #8]
    subs r6, r3, r4
    str r6, [r0, #12]
    subs r2, r5
    str r2, [r0, #24]
    adds r3, r4
    str r3, [r0, #28]
.endm

@ r0 the work, r1 the shift, r7 the transforms left.
plr_function fft_fours
    push {r4-r7, lr}
    movs r7, #16
1:  plr_join_pairs
    adds r0, #32
    subs r7, #1
    bne 1b
    pop {r4-r7, pc}
plr_end fft_fours

@ Turns the shifted value at r0 plus `offset` by an eighth of a turn, whose cosine is in r7.
.macro plr_eighth re, im, offset
    plr_shifted r6, \im, \offset
    adds \re, r6, \im
    subs \im, r6
    muls \re, r7, \re
    muls \im, r7, \im
    asrs \re, #12
    asrs \im, #12
.endm

@ Adds `odd` to the word at r0 plus `first`, and stores their difference at `second`.
.macro plr_mix odd, first, second
    ldr r6, [r0, #\first]
    subs r7, r6, \odd
    adds r6, \odd
    str r6, [r0, #\first]
    str r7, [r0, #\second]
.endm

@ The first two pairs of a transform are joined in memory, and the last two are then mixed in. r12 the
@ work's end, lr the cosine of an eighth of a turn.
plr_function fft_eights
    push {r4-r7, lr}
    ldr r2, =1024
    adds r2, r0
    mov r12, r2
    ldr r2, =2896
    mov lr, r2
1:  plr_join_pairs
    plr_shifted r2, r3, 32
    plr_shifted r6, r7, 48
    subs r4, r6, r2
    subs r5, r3, r7
    adds r2, r6
    adds r3, r7
    plr_mix r2, 0, 32
    plr_mix r3, 4, 36
    plr_mix r5, 16, 48
    plr_mix r4, 20, 52
    mov r7, lr
    plr_eighth r2, r3, 40
    plr_eighth r4, r5, 56
    @ The fourth value turns a quarter further, to r5 and the negative of r4.
    subs r6, r5, r2
    adds r2, r5
    adds r5, r3, r4
    subs r3, r4
    movs r4, r6
    plr_mix r2, 8, 40
    plr_mix r3, 12, 44
    plr_mix r5, 24, 56
    plr_mix r4, 28, 60
    adds r0, #64
    cmp r0, r12
    beq 2f
    b 1b
2:  pop {r4-r7, pc}
plr_end fft_eights

@ Leaves the power of a bin with these parts in `re`.
.macro plr_power re, im
    asrs \re, #16
    asrs \im, #16
    muls \re, \re, \re
    muls \im, \im, \im
    adds \re, \im
.endm

@ r0 the bytes from the middle to each power, r1 the factors, r8 and r9 the even part, r12 the middle,
@ lr the factors' end.
plr_function fft_powers
    plr_save_all
    mov r12, r0
    lsls r2, #2
    adds r2, r1
    mov lr, r2
    movs r0, #0
1:  mov r2, r12
    lsls r3, r0, #1
    adds r4, r2, r3
    subs r2, r3
    ldm r4, {r4, r5}
    ldm r2, {r2, r3}
    adds r6, r2, r4
    subs r7, r3, r5
    lsls r6, #11
    lsls r7, #11
    mov r8, r6
    mov r9, r7
    adds r3, r5
    subs r4, r2
    @ These factors are never negative.
    ldrh r5, [r1]
    ldrh r6, [r1, #2]
    adds r1, #4
    movs r2, r3
    muls r2, r6, r2
    muls r3, r5, r3
    muls r6, r4, r6
    muls r4, r5, r4
    adds r3, r6
    subs r4, r2
    mov r2, r8
    subs r2, r3
    subs r7, r4
    plr_power r2, r7
    mov r5, r12
    str r2, [r5, r0]
    add r3, r8
    add r4, r9
    plr_power r3, r4
    subs r5, r0
    str r3, [r5]
    adds r0, #4
    cmp r1, lr
    bne 1b
    plr_restore_all
plr_end fft_powers

@ r0 powers, r1 the shift to the left, r2 and r3 a band's words, r4 the shift to the right, r5 the shift
@ for the high word, r12 the low words' end, lr the number of a band's powers after its first.
plr_function add_powers
    plr_save_all
    ldr r4, [sp, #36]
    subs r4, #1
    mov lr, r4
    lsls r3, #2
    adds r3, r2
    mov r12, r3
    movs r5, #24
    subs r5, r1
    negs r4, r1
    bmi 1f
    movs r1, #0
    b 2f
1:  movs r4, #0
2:  ldm r0!, {r6}
    mov r7, lr
    cmp r7, #1
    blo 4f
    beq 3f
    .rept 2
        ldm r0!, {r7}
        adds r6, r7
    .endr
3:  ldm r0!, {r7}
    adds r6, r7
4:  mov r8, r6
    lsrs r6, r5
    ldr r7, [r3]
    adds r7, r6
    stm r3!, {r7}
    mov r6, r8
    lsrs r6, r4
    lsls r6, r1
    ldr r7, [r2]
    adds r7, r6
    stm r2!, {r7}
    cmp r2, r12
    bne 2b
    plr_restore_all
plr_end add_powers
