@ The spectrum from the M3 on, as portable/{spectrum,fft,bands}.rs define it. The DSP extension takes
@ two values of a frame at once, and squares a bin's parts without shifting them.

@ Windows the centred value in `value` by the weight in `weight`. r3 sums the magnitudes.
.macro plr_window_value value, weight
    mul \value, \value, \weight
    eor r10, \value, \value, asr #31
    add r3, r3, r10, lsr #8
.endm

@ Puts the next two values at `from` into `first` and `second`, less the mean.
.macro plr_centred first, second, from
    .if .Ldsp && !.Lstrict
        ldr \second, [\from], #4
        sxtah \first, r12, \second
        sxtah \second, r12, \second, ror #16
    .else
        ldrsh \second, [\from, #2]
        ldrsh \first, [\from], #4
        add \first, r12
        add \second, r12
    .endif
.endm

@ r0 and r11 the halves of the frame, r1 the work, r2 the table, r8 and r9 weights, r12 the negated
@ mean, lr the end of the first half.
plr_function fft_window
    push {r4-r11, lr}
    movs r4, #1
    lsls r4, r3
    add r11, r0, r4
    add lr, r11, r4
    lsr r12, r4, #1
    mov r10, r0
    .if .Ldsp
        tst r0, #2
        bne 2f
        mov r8, #0x00010001
1:      .rept 4
            ldm r10!, {r4-r7}
            .irp values, r4, r5, r6, r7
                smlad r12, \values, r8, r12
            .endr
        .endr
        cmp r10, lr
        bne 1b
        b 3f
    .endif
2:  .rept 4
        ldrsh r5, [r10, #2]
        ldrsh r4, [r10], #4
        add r12, r4
        add r12, r5
    .endr
    cmp r10, lr
    bne 2b
3:  asr r12, r12, r3
    rsb r12, r12, #0
    movs r3, #0
    mov lr, r11
4:  .rept 2
        plr_centred r4, r5, r0
        plr_centred r6, r7, r11
        ldrh r9, [r2, #2]
        ldrh r8, [r2], #6
        plr_window_value r4, r8
        plr_window_value r5, r9
        rsb r8, r8, #1 << 14
        rsb r9, r9, #1 << 14
        plr_window_value r6, r8
        plr_window_value r7, r9
        ldrh r10, [r2, #-2]
        sub r8, r4, r6
        sub r9, r5, r7
        add r4, r6
        add r5, r7
        add r10, r1
        stm r10, {r4, r5, r8, r9}
    .endr
    cmp r0, lr
    bne 4b
    mov r0, r3
    pop {r4-r11, pc}
plr_end fft_window

@ Turns `first` into its sum with `second`, and `second` into their difference.
.macro plr_cross first, second
    add \first, \second
    sub \second, \first, \second, lsl #1
.endm

@ r0 the work, r1 the shift, r12 the work's end.
plr_function fft_fours
    push {r4-r10, lr}
    add r12, r0, #512
1:  ldm r0, {r2-r7, r10, lr}
    .irp part, r2, r3, r4, r5, r6, r7, r10, lr
        asr \part, \part, r1
    .endr
    plr_cross r2, r6
    plr_cross r3, r7
    sub r8, r4, lr
    add r9, r5, r10
    add r4, lr
    sub r5, r5, r10
    stm r0!, {r2-r9}
    cmp r0, r12
    bne 1b
    pop {r4-r10, pc}
plr_end fft_fours

@ Adds `second`, shifted right, to `first`, and leaves their difference in `difference`.
.macro plr_sum_and_difference difference, first, second, shift
    .if \shift
        sub \difference, \first, \second, asr #\shift
        add \first, \first, \second, asr #\shift
    .else
        sub \difference, \first, \second
        add \first, \second
    .endif
.endm

@ Ends a butterfly whose values lie `apart` bytes from each other at r0, and moves r0 on by `step`. r10
@ and r11 hold the first value, r8 and r9 the second, r4 and r5 the third, and r6 and r7 the fourth. The
@ second and the fourth still need the right `shift`.
.macro plr_butterfly apart, step, shift=0
    plr_sum_and_difference r12, r10, r8, \shift
    plr_sum_and_difference lr, r11, r9, \shift
    plr_sum_and_difference r8, r4, r6, \shift
    plr_sum_and_difference r9, r5, r7, \shift
    add r6, r12, r9
    sub r7, lr, r8
    strd r6, r7, [r0, #\apart]
    sub r6, r10, r4
    sub r7, r11, r5
    strd r6, r7, [r0, #2 * \apart]
    sub r6, r12, r9
    add r7, lr, r8
    strd r6, r7, [r0, #3 * \apart]
    add r4, r10
    add r5, r11
    strd r4, r5, [r0], #\step
.endm

@ Loads the complex value at r0 plus `offset`, and shifts it by r1.
.macro plr_shifted re, im, offset
    ldrd \re, \im, [r0, #\offset]
    asr \re, \re, r1
    asr \im, \im, r1
.endm

@ r0 the work, r1 the shift, r2 the work's end, r3 the cosine of an eighth of a turn.
plr_function fft_eights
    push {r4-r11, lr}
    add r2, r0, #1024
    movw r3, #2896
1:  plr_shifted r10, r11, 0
    plr_shifted r8, r9, 16
    plr_shifted r4, r5, 32
    plr_shifted r6, r7, 48
    plr_butterfly 16, 8
    plr_shifted r10, r11, 32
    add r4, r11, r10
    sub r5, r11, r10
    plr_shifted r10, r11, 48
    add r7, r11, r10
    sub r6, r11, r10
    .irp part, r4, r5, r6, r7
        muls \part, r3, \part
        asrs \part, #12
    .endr
    negs r7, r7
    plr_shifted r9, r8, 16
    rsb r9, r9, #0
    plr_shifted r10, r11, 0
    plr_butterfly 16, 56
    cmp r0, r2
    bne 1b
    pop {r4-r11, pc}
plr_end fft_eights

@ Turns the value at r0 plus `offset` by the next twiddle factor, and leaves the products' extra bits on.
.macro plr_turn re, im, offset
    ldrd r10, r11, [r0, #\offset]
    ldrd r12, lr, [r1], #8
    mul \re, r10, r12
    mla \re, r11, lr, \re
    mul \im, r11, r12
    mls \im, r10, lr, \im
.endm

@ r0 a butterfly's first value, r1 its factors, r2 the end of the factors, r3 the groups left.
.macro plr_join length, groups
    plr_function fft_join_\length
    push {r4-r11, lr}
    add r2, r1, #24 * \length
    movs r3, #\groups
1:  plr_turn r4, r5, 16*\length
    plr_turn r6, r7, 24*\length
    plr_turn r8, r9, 8*\length
    ldrd r10, r11, [r0]
    asrs r4, #12
    asrs r5, #12
    plr_butterfly 8*\length, 8, 12
    cmp r1, r2
    bne 1b
    .if \groups > 1
        subs r1, #24 * \length
        adds r0, #24 * \length
        subs r3, #1
        bne 1b
    .endif
    pop {r4-r11, pc}
    plr_end fft_join_\length
.endm

plr_join 4, 4
plr_join 8, 4
plr_join 16, 1
plr_join 32, 1

@ Leaves the power of a bin with these parts in `re`.
.macro plr_power re, im
    .if .Ldsp
        smultt \re, \re, \re
        smlatt \re, \im, \im, \re
    .else
        asr \re, \re, #16
        asr \im, \im, #16
        mul \re, \re, \re
        mla \re, \im, \im, \re
    .endif
.endm

@ r0 the low bin, r1 the factors, r2 their end, r3 the high bin, r10 and r11 the even part, r12 the low
@ power's place, lr the high one's.
plr_function fft_powers
    push {r4-r11, lr}
    add r2, r1, r2, lsl #2
    .irp place, r3, r12, lr
        mov \place, r0
    .endr
1:  .rept 2
        ldrd r4, r5, [r0], #-8
        ldm r3!, {r6, r7}
        add r10, r4, r6
        sub r11, r5, r7
        add r5, r7
        subs r6, r4
        ldrsh r9, [r1, #2]
        ldrsh r8, [r1], #4
        mul r4, r5, r8
        mla r4, r6, r9, r4
        mul r6, r6, r8
        mls r6, r5, r9, r6
        rsb r5, r4, r10, lsl #11
        rsb r7, r6, r11, lsl #11
        plr_power r5, r7
        str r5, [lr], #4
        add r4, r4, r10, lsl #11
        add r6, r6, r11, lsl #11
        plr_power r4, r6
        str r4, [r12], #-4
    .endr
    cmp r1, r2
    bne 1b
    pop {r4-r11, pc}
plr_end fft_powers

@ Adds a band's `power` to its words.
.macro plr_add_band power, low, high
    lsr r8, \power, r12
    add \high, r8
    lsr \power, \power, lr
    mla \low, \power, r1, \low
.endm

@ Two bands at a time, from r4 and r5. r0 powers, r1 the factor that shifts to the left, r2 and r3 the
@ bands' words, r9 the low words' end, r12 the shift for the high word, lr the shift to the right.
.macro plr_add_bands
    ldrd r6, r7, [r2]
    ldrd r10, r11, [r3]
    plr_add_band r4, r6, r10
    plr_add_band r5, r7, r11
    stm r2!, {r6, r7}
    stm r3!, {r10, r11}
.endm

.macro plr_add_products multiply, factor
    \multiply r8, r4, \factor, r8
    \multiply r10, r5, \factor, r10
    \multiply r11, r6, \factor, r11
    \multiply lr, r7, \factor, lr
.endm

plr_function add_powers
    add r3, r2, r3, lsl #2
    push {r4-r11, lr}
    ldr r4, [sp, #36]
    mov r9, r3
    rsb r12, r1, #24
    rsb lr, r1, #0
    usat lr, #5, lr
    usat r5, #5, r1
    movs r1, #1
    lsls r1, r5
    cmp r4, #2
    beq 2f
    bhi 4f
    .if .Ldsp
        @ With no shift to the right, one multiplication shifts and adds, for four bands at a time.
        cmp lr, #0
        bne 1f
        lsl r12, r1, #8
3:      ldm r0!, {r4-r7}
        ldm r2, {r8, r10, r11, lr}
        plr_add_products mla, r1
        stm r2!, {r8, r10, r11, lr}
        ldm r3, {r8, r10, r11, lr}
        plr_add_products smmla, r12
        stm r3!, {r8, r10, r11, lr}
        cmp r2, r9
        bne 3b
        pop {r4-r11, pc}
    .endif
1:  ldm r0!, {r4, r5}
    plr_add_bands
    cmp r2, r9
    bne 1b
    pop {r4-r11, pc}
2:  ldm r0!, {r4-r7}
    add r4, r5
    adds r5, r6, r7
    plr_add_bands
    cmp r2, r9
    bne 2b
    pop {r4-r11, pc}
4:  .irp band, r4, r5
        ldm r0!, {\band, r6-r8}
        .irp more, r6, r7, r8
            add \band, \more
        .endr
    .endr
    plr_add_bands
    cmp r2, r9
    bne 4b
    pop {r4-r11, pc}
plr_end add_powers
