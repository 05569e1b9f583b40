@ The spectrum on Helium, as portable/{spectrum,fft,bands}.rs define it.
@
@ A vector holds two complex values. VQDMLADH and VQDMLSDHX turn both by their twiddle factors, and
@ keep the top half of the doubled products. With factors at 31 bits, that is the portable shift by 12.
@ A factor of 1 does not fit 31 bits, so where one may occur the values are doubled and the factors halved.

.macro plr_turn turned, value, factor
    vqdmladh.s32 \turned, \value, \factor
    vqdmlsdhx.s32 \turned, \value, \factor
.endm

@ Leaves the sum of two vectors in `sum`, and their difference in `first`.
.macro plr_cross sum, first, second
    vadd.i32 \sum, \first, \second
    vsub.i32 \first, \first, \second
.endm

@ Turns r4, a sum of magnitudes, into its bound, whose leading zeros go to r5 and whose shift to r3.
.macro plr_shift_for
    add r4, r4, r4, lsr #6
    add r4, r2
    clz r5, r4
    rsb r3, r5, #40 - 19
    usat r3, #5, r3
.endm

@ Returns the shift in its low byte, and the mean above that. The sizes of the windowed values are
@ summed unrounded, which is quicker and gives at most 1 more for each. Where that could decide the
@ shift, a second loop rounds them. r0 the frame, r1 the weights, r2 their length, r12 the mean.
plr_function fft_measure
    push {r4, r5, lr}
    lsrs r4, r2, #1
    mov r12, r0
    lsr lr, r2, #7
1:  .rept 16
        vldrh.16 q0, [r12], #16
        vaddva.s16 r4, q0
    .endr
    le lr, 1b
    lsrs r3, r2, #8
    adds r3, #7
    asr r12, r4, r3
    vdup.16 q2, r12
    plr_clear r4, r5
    lsr lr, r2, #6
2:  .rept 8
        vldrh.16 q0, [r0], #16
        vabd.s16 q0, q0, q2
        vldrh.16 q1, [r1], #16
        vmlaldava.u16 r4, r5, q0, q1
    .endr
    le lr, 2b
    lsrl r4, r5, #8
    plr_shift_for
    subs r4, #256 + 4
    lsls r4, r5
    bpl 4f
3:  orr r0, r3, r12, lsl #8
    pop {r4, r5, pc}
4:  cmp r3, #0
    beq 3b
    movs r4, #0
    lsr lr, r2, #2
5:  vldrh.s32 q0, [r0, #-8]!
    vsub.i32 q0, q0, r12
    vldrh.s32 q1, [r1, #-8]!
    vmul.i32 q0, q0, q1
    vshr.s32 q1, q0, #31
    veor q0, q0, q1
    vshr.u32 q0, q0, #8
    vaddva.u32 r4, q0
    le lr, 5b
    plr_shift_for
    b 3b
plr_end fft_measure

@ r0 the frame, r1 the weights, r3 the shift to the left, r4 the leaps, r12 the mean, q7 the places
@ of two neighbouring pairs of values: the second lies half a transform on.
.macro plr_start_window length
    push {r4, r5, lr}
    vpush {d8-d15}
    asr r12, r3, #8
    negs r3, r3
    add r4, r1, #2 * \length
    add r5, r2, #2 * \length
    vmov q7[2], q7[0], r2, r5
    add lr, r2, #4
    adds r5, #4
    vmov q7[3], q7[1], lr, r5
.endm

@ Windows four values and those half a frame on, joins them, and shifts the results. The arguments are
@ the addresses of the early values and weights, and of the late ones.
.macro plr_window_pairs sum, difference, early, early_weights, late, late_weights
    vldrh.s32 \difference, \early
    vsub.i32 \difference, \difference, r12
    vldrh.s32 q5, \early_weights
    vmul.i32 \difference, \difference, q5
    vldrh.s32 q4, \late
    vsub.i32 q4, q4, r12
    vldrh.s32 q5, \late_weights
    vmul.i32 q4, q4, q5
    plr_cross \sum, \difference, q4
    vshl.s32 \sum, r3
    vshl.s32 \difference, r3
.endm

.macro plr_leap
    ldrsh r5, [r4], #2
    vadd.i32 q7, q7, r5
.endm

plr_function fft_fours
    plr_start_window 128
    adds r0, #128
    adds r1, #128
    mov lr, #8
1:  plr_window_pairs q2, q3, "[r0, #-64]", "[r1, #-64]", "[r0, #64]", "[r1, #64]"
    plr_window_pairs q0, q1, "[r0, #-128]", "[r1, #-128]", "[r0], #8", "[r1], #8"
    vadd.i32 q4, q0, q2
    vstrw.32 q4, [q7]
    vcadd.i32 q4, q1, q3, #270
    vstrw.32 q4, [q7, #8]
    vsub.i32 q4, q0, q2
    vstrw.32 q4, [q7, #16]
    vcadd.i32 q4, q1, q3, #90
    vstrw.32 q4, [q7, #24]
    plr_leap
    le lr, 1b
    vpop {d8-d15}
    pop {r4, r5, pc}
plr_end fft_fours

@ Ends a butterfly whose odd sum and difference lie on the stack at `odd`, and stores it at `place`.
.macro plr_scatter_butterfly even_sum, even_difference, odd, place
    vldrw.32 q2, [sp, #\odd]
    plr_cross q5, \even_sum, q2
    vstrw.32 q5, [q7, #\place]
    vstrw.32 \even_sum, [q7, #\place + 32]
    vldrw.32 q2, [sp, #\odd + 16]
    vcadd.i32 q5, \even_difference, q2, #270
    vstrw.32 q5, [q7, #\place + 16]
    vcadd.i32 q5, \even_difference, q2, #90
    vstrw.32 q5, [q7, #\place + 48]
.endm

@ Eight values do not fit the registers, so the last four wait on the stack. q6 holds the cosine and the
@ sine of an eighth of a turn. Both pointers stand where every offset is within reach.
plr_function fft_eights
    plr_start_window 256
    sub sp, #64
    adds r0, #192
    adds r1, #192
    ldr r5, =2896 << 19
    vdup.32 q6, r5
    mov lr, #8
1:  plr_window_pairs q2, q3, "[r0], #8", "[r1], #8", "[r0, #248]", "[r1, #248]"
    plr_window_pairs q0, q1, "[r0, #-136]", "[r1, #-136]", "[r0, #120]", "[r1, #120]"
    plr_cross q4, q0, q2
    vstrw.32 q4, [sp]
    vstrw.32 q0, [sp, #16]
    plr_turn q0, q1, q6
    plr_turn q2, q3, q6
    vcadd.i32 q4, q0, q2, #270
    vstrw.32 q4, [sp, #32]
    vcadd.i32 q4, q0, q2, #90
    vstrw.32 q4, [sp, #48]
    plr_window_pairs q2, q3, "[r0, #-72]", "[r1, #-72]", "[r0, #184]", "[r1, #184]"
    plr_window_pairs q0, q1, "[r0, #-200]", "[r1, #-200]", "[r0, #56]", "[r1, #56]"
    plr_cross q4, q0, q2
    plr_scatter_butterfly q4, q0, 0, 0
    vcadd.i32 q4, q1, q3, #270
    vcadd.i32 q0, q1, q3, #90
    plr_scatter_butterfly q4, q0, 32, 8
    plr_leap
    le lr, 1b
    add sp, #64
    vpop {d8-d15}
    pop {r4, r5, pc}
plr_end fft_eights

@ Four groups, of which each pair of butterflies shares its factors in q0 to q2. r2 the pairs left.
.macro plr_short_join length
    plr_function fft_join_\length
    push {lr}
    vpush {d8-d15}
    movs r2, #\length / 2
1:  .irp factor, q0, q1, q2
        vldrw.32 \factor, [r1], #16
    .endr
    mov lr, #4
2:  vldrw.32 q3, [r0, #16 * \length]
    vadd.i32 q3, q3, q3
    plr_turn q4, q3, q0
    vldrw.32 q3, [r0, #24 * \length]
    vadd.i32 q3, q3, q3
    plr_turn q5, q3, q1
    plr_cross q3, q4, q5
    vldrw.32 q5, [r0, #8 * \length]
    vadd.i32 q5, q5, q5
    plr_turn q6, q5, q2
    vldrw.32 q5, [r0]
    plr_cross q7, q5, q6
    vcadd.i32 q6, q5, q4, #270
    vstrw.32 q6, [r0, #8 * \length]
    vsub.i32 q6, q7, q3
    vstrw.32 q6, [r0, #16 * \length]
    vcadd.i32 q6, q5, q4, #90
    vstrw.32 q6, [r0, #24 * \length]
    vadd.i32 q6, q7, q3
    vstrw.32 q6, [r0], #32 * \length
    le lr, 2b
    sub r0, r0, #128 * \length - 16
    subs r2, #1
    bne 1b
    vpop {d8-d15}
    pop {pc}
    plr_end fft_join_\length
.endm

@ r0 stands at a butterfly's third value, so that all four are within reach of an offset.
.macro plr_load_turning length
    vldrw.32 q0, [r0, #-8 * \length]
    vldrw.32 q1, [r0]
    vldrw.32 q2, [r0, #8 * \length]
.endm

@ One group. A factor of 1 comes only at the start of each half. r2 the halves left, r3 the first value.
.macro plr_long_join length
    plr_function fft_join_\length
    push {lr}
    vpush {d8-d11}
    mov r3, r0
    add r0, r0, #16 * \length
    movs r2, #2
1:  mov lr, #\length / 4
    plr_load_turning \length
    .irp value, q0, q1, q2
        vadd.i32 \value, \value, \value
    .endr
    b 3f
2:  plr_load_turning \length
3:  vldrw.32 q3, [r1], #16
    plr_turn q4, q1, q3
    vldrw.32 q3, [r1], #16
    plr_turn q5, q2, q3
    vldrw.32 q3, [r1], #16
    plr_turn q1, q0, q3
    plr_cross q3, q4, q5
    vldrw.32 q5, [r3]
    plr_cross q2, q5, q1
    vadd.i32 q0, q2, q3
    vstrw.32 q0, [r3], #16
    vcadd.i32 q0, q5, q4, #270
    vstrw.32 q0, [r0, #-8 * \length]
    vcadd.i32 q0, q5, q4, #90
    vstrw.32 q0, [r0, #8 * \length]
    vsub.i32 q0, q2, q3
    vstrw.32 q0, [r0], #16
    le lr, 2b
    subs r2, #1
    bne 1b
    vpop {d8-d11}
    pop {pc}
    plr_end fft_join_\length
.endm

plr_short_join 4
plr_short_join 8
plr_long_join 16
plr_long_join 32

@ Four pairs of bins at a time, with their real and imaginary parts in vectors of their own. r0 the
@ high bins, r1 the factors, r3 the high powers, q6 and q7 the places of the low bins and powers.
plr_function fft_powers
    push {lr}
    vpush {d8-d15}
    lsr lr, r2, #2
    mov r3, r0
    add r2, r0, #32
    vddup.u32 q6, r2, #8
    add r2, r0, #16
    vddup.u32 q7, r2, #4
1:  vld20.32 {q0, q1}, [r0]
    vld21.32 {q0, q1}, [r0]!
    vldrw.32 q2, [q6, #-32]!
    vadd.i32 q4, q2, q0
    vsub.i32 q0, q0, q2
    vldrw.32 q2, [q6, #4]
    vsub.i32 q5, q2, q1
    vadd.i32 q1, q1, q2
    @ q4 and q5 are the even part, and q1 and q0 the odd one, which becomes q3 and q0.
    vldrh.s32 q2, [r1], #16
    vmul.i32 q3, q1, q2
    vldrh.s32 q2, [r1, #-8]
    vmul.i32 q1, q1, q2
    vmul.i32 q2, q0, q2
    vadd.i32 q3, q3, q2
    vldrh.s32 q2, [r1, #-16]
    vmul.i32 q0, q0, q2
    vsub.i32 q0, q0, q1
    vshl.i32 q4, q4, #11
    plr_cross q1, q4, q3
    vshl.i32 q5, q5, #11
    plr_cross q2, q5, q0
    vmullt.s16 q4, q4, q4
    vmullt.s16 q5, q5, q5
    vadd.i32 q4, q4, q5
    vstrw.32 q4, [r3], #16
    vmullt.s16 q1, q1, q1
    vmullt.s16 q2, q2, q2
    vadd.i32 q1, q1, q2
    vstrw.32 q1, [q7, #-16]!
    le lr, 1b
    vpop {d8-d15}
    pop {pc}
plr_end fft_powers

@ Adds the powers of four bands, in q0, to their words. q2 and r12 the shifts, r2 and r3 the words.
.macro plr_add_bands
    vshl.u32 q1, q0, q2
    vldrw.32 q3, [r2]
    vadd.i32 q1, q1, q3
    vstrw.32 q1, [r2], #16
    vshl.u32 q0, r12
    vldrw.32 q1, [r3]
    vadd.i32 q0, q0, q1
    vstrw.32 q0, [r3], #16
.endm

plr_function add_powers
    push {r4, lr}
    ldr r4, [sp, #8]
    sub r12, r1, #24
    lsr lr, r3, #2
    add r3, r2, r3, lsl #2
    vdup.32 q2, r1
    cmp r4, #2
    beq 2f
    bhi 4f
    cmp r1, #0
    blt 3f
    @ With no shift to the right, a multiplication shifts and adds at once.
    movs r4, #1
    lsl r1, r4, r1
    lsls r4, r1, #7
    lsr lr, lr, #2
1:  .rept 4
        vldrw.32 q0, [r0], #16
        vldrw.32 q1, [r2]
        vmla.s32 q1, q0, r1
        vstrw.32 q1, [r2], #16
        vldrw.32 q3, [r3]
        vqdmlah.s32 q3, q0, r4
        vstrw.32 q3, [r3], #16
    .endr
    le lr, 1b
    pop {r4, pc}
3:  vldrw.32 q0, [r0], #16
    plr_add_bands
    le lr, 3b
    pop {r4, pc}
2:  vld20.32 {q0, q1}, [r0]
    vld21.32 {q0, q1}, [r0]!
    vadd.i32 q0, q0, q1
    plr_add_bands
    le lr, 2b
    pop {r4, pc}
4:  vld40.32 {q0, q1, q2, q3}, [r0]
    vld41.32 {q0, q1, q2, q3}, [r0]
    vld42.32 {q0, q1, q2, q3}, [r0]
    vld43.32 {q0, q1, q2, q3}, [r0]!
    .irp more, q1, q2, q3
        vadd.i32 q0, q0, \more
    .endr
    vdup.32 q2, r1
    plr_add_bands
    le lr, 4b
    pop {r4, pc}
plr_end add_powers

@ r0 four bands' first words, r1 the slots' end, r2 levels, r3 the bytes from a low word to its high
@ one, r4 floor, r5 31 * 256 less the floor's logarithm; q0 the low sums, q1 the high ones.
plr_function band_levels
    push {r4-r8, lr}
    ldrd r4, r5, [sp, #24]
    rsb r5, r5, #31 << 8
    lsr lr, r3, #2
    lsls r3, #2
    mvn r6, #255
    mvn r7, #89 - 1
    mov r8, #24 << 8
1:  vdup.32 q0, r4
    vmov.i32 q1, #0
    mov r12, r0
2:  .irp sums, q0, q1
        vldrw.32 q2, [r12]
        add r12, r3
        vadd.i32 \sums, \sums, q2
    .endr
    cmp r12, r1
    blo 2b
    adds r0, #16
    vshl.i32 q2, q1, #24
    vsub.i32 q2, q0, q2
    vshr.u32 q2, q2, #24
    vadd.i32 q1, q1, q2
    vdup.32 q3, r5
    vshr.u32 q2, q1, #8
    vptt.i32 ne, q2, zr
    vmovt q0, q1
    vaddt.i32 q3, q3, r8
    vclz.i32 q1, q0
    vmla.s32 q3, q1, r6
    vshl.u32 q0, q0, q1
    vshl.i32 q0, q0, #1
    vshr.u32 q0, q0, #24
    vadd.i32 q3, q3, q0
    @ The bulge is fraction * (256 - fraction) * 89, rounded.
    vadd.i32 q1, q0, r6
    vmul.i32 q0, q0, q1
    vmul.i32 q0, q0, r7
    vrshr.s32 q0, q0, #16
    vhadd.s32 q3, q3, q0
    vstrw.32 q3, [r2], #16
    le lr, 1b
    pop {r4-r8, pc}
plr_end band_levels
