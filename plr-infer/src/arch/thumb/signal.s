@ The loops of a signal's summaries and pairs. arch/portable/signal.rs says what each computes.

@ Reads the next level at \from. The M0 needs a zero in \zero for that.
.macro plr_next_level to, from, zero
    .if .Lm0
        ldrsh \to, [\from, \zero]
        adds \from, #2
    .else
        ldrsh \to, [\from], #2
    .endif
.endm

@ r0 levels, r1 quarters, r2 their count, r3 the results' address; r4 sum, r5 lowest, r6 highest
@ less lowest, r7 a level, r12 the levels' end. A new extreme is rare, and takes a detour.
plr_function spread_out
    push {r3-r7, lr}
    lsls r3, r2, #1
    adds r3, r0
    mov r12, r3
    plr_clear r4, r6
    ldrsh r5, [r0, r4]
    plr_enter r2, r3, 4
1:  .rept 4
        .if .Lm0
            movs r3, #0
        .endif
        plr_next_level r7, r0, r3
        adds r4, r7
        subs r3, r7, r5
        cmp r3, r6
        .if .Lm0
            bls 3f
            bl 4f
        .else
            it hi
            blhi 4f
        .endif
3:      lsls r7, #2
        stm r1!, {r7}
    .endr
2:  cmp r0, r12
    bne 1b
    adds r6, r5
    pop {r3}
    stm r3!, {r4-r6}
    pop {r4-r7, pc}
4:  cmp r3, #0
    bge 5f
    movs r5, r7
    subs r3, r6, r3
5:  movs r6, r3
    bx lr
plr_end spread_out

@ With d a fall, d ^ (d >> 31) is its size, less one for a rise. Those ones are added at the end.
.macro plr_smooth earlier, later
    subs \earlier, \earlier, \later
    add r12, r12, \earlier, lsr #31
    add \later, \later, \earlier, asr #1
    eor \earlier, \earlier, \earlier, asr #31
    add r3, \earlier
.endm

@ r0 values, r1 later values, r2 the count of changes and then the values' end, r3 sizes. It returns
@ the sizes and the rises.
plr_function compare_and_smooth
.if .Lm0
    @ r6 rises, r7 their sizes.
    push {r4-r7, lr}
    plr_clear r3, r6, r7
    movs r4, r2
    lsls r2, #2
    adds r2, r0
    plr_enter r4, r5, 4
1:  .rept 4
        ldr r4, [r0]
        ldm r1!, {r5}
        subs r4, r4, r5
        bpl 3f
        adds r6, #1
        subs r7, r7, r4
3:      adds r3, r4
        asrs r4, #1
        adds r4, r5
        stm r0!, {r4}
    .endr
2:  cmp r0, r2
    bne 1b
    adds r3, r7
    adds r0, r3, r7
    movs r1, r6
    pop {r4-r7, pc}
.else
    @ r12 rises. Single values go first, until a multiple of four is left.
    push {r4-r11, lr}
    add lr, r0, r2, lsl #2
    movs r3, #0
    mov r12, r3
    b 4f
3:  ldr r4, [r0]
    ldm r1!, {r5}
    plr_smooth r4, r5
    stm r0!, {r5}
    subs r2, #1
4:  lsls r4, r2, #30
    bne 3b
    cbz r2, 2f
1:  ldm r0, {r4-r7}
    ldm r1!, {r8-r11}
    plr_smooth r4, r8
    plr_smooth r5, r9
    plr_smooth r6, r10
    plr_smooth r7, r11
    stm r0!, {r8-r11}
    cmp r0, lr
    bne 1b
2:  add r0, r3, r12
    mov r1, r12
    pop {r4-r11, pc}
.endif
plr_end compare_and_smooth

@ Puts the next change in r4. r0 levels, r1 the lag in bytes, r6 zero on the M0.
.macro plr_next_change
    ldrsh r4, [r0, r1]
    plr_next_level r5, r0, r6
    subs r4, r4, r5
.endm

@ r2 the count of changes and then the levels' end, r3 sum.
plr_function distance
    push {r4-r6, lr}
    plr_clear r3, r6
    .if .Ldsp
        @ Where both levels of a change start words, eight changes go at once while more remain.
        orr r4, r0, r1
        lsls r4, #30
        beq 6f
        b 7f
5:      .rept 4
            ldr r4, [r0, r1]
            ldm r0!, {r5}
            ssub16 r12, r4, r5
            ssub16 r4, r5, r4
            sel r4, r4, r12
            uxtah r3, r3, r4
            add r3, r3, r4, lsr #16
        .endr
6:      subs r2, #8
        bgt 5b
        adds r2, #8
7:
    .endif
    movs r4, r2
    lsls r2, #1
    adds r2, r0
    plr_enter r4, r5, 4
1:  .rept 4
        plr_next_change
        .if .Lm0
            bpl 3f
            negs r4, r4
        .else
            it mi
            negmi r4, r4
        .endif
3:      adds r3, r4
    .endr
2:  cmp r0, r2
    bne 1b
    movs r0, r3
    pop {r4-r6, pc}
plr_end distance

@ r2 the count of changes, r3 factor, r7 bytes, r12 their end.
plr_function scale_changes
    push {r4-r7, lr}
    ldr r7, [sp, #20]
    adds r4, r7, r2
    mov r12, r4
    .if .Lm0
        movs r6, #0
    .else
        mov r6, #128 << 14
    .endif
    plr_enter r2, r5, 4
1:  .rept 4
        plr_next_change
        .if .Lm0
            muls r4, r3, r4
            asrs r4, #14
            adds r4, #128
            plr_clamp_to_byte r4
            strb r4, [r7]
            adds r7, #1
        .else
            mla r4, r4, r3, r6
            usat r4, #8, r4, asr #14
            strb r4, [r7], #1
        .endif
    .endr
2:  cmp r7, r12
    bne 1b
    pop {r4-r7, pc}
plr_end scale_changes

@ r0 and r1 the two channels' bytes, r2 their count in words, r3 the sum.
plr_function agreement
    push {r4-r6, lr}
    plr_clear r3, r6
.if .Ldsp
    @ r6 what is taken from the sum, r12 the first channel's end.
    add r12, r0, r2, lsl #2
    plr_enter r2, r4, 4
1:  .rept 4
        ldm r0!, {r4}
        ldm r1!, {r5}
        usada8 r6, r4, r5, r6
        mvns r5, r5
        usada8 r3, r4, r5, r3
    .endr
2:  cmp r0, r12
    bne 1b
    subs r0, r3, r6
.else
    .set .Lat, 0
1:  .rept 4
        ldrb r4, [r0, #.Lat]
        ldrb r5, [r1, #.Lat]
        subs r6, r4, r5
        bpl 3f
        negs r6, r6
3:      subs r3, r3, r6
        adds r4, r5
        subs r4, #255
        bpl 3f
        negs r4, r4
3:      adds r3, r4
        .set .Lat, .Lat + 1
    .endr
    adds r0, #4
    adds r1, #4
    subs r2, #1
    bne 1b
    movs r0, r3
.endif
    pop {r4-r6, pc}
plr_end agreement

.ifdef .Lhelium
@ r0 features in sixteenths, r1 a centre and a gain for each, r2 bytes, r3 their count.
plr_function stretch
    push {lr}
    mvn r12, #15
    dlstp.32 lr, r3
    movs r3, #128
1:  vldrw.32 q0, [r0], #16
    @ Each feature's centre and gain lie side by side, at any address.
    vldrb.u16 q1, [r1], #8
    vmovlb.u16 q2, q1
    vmla.s32 q0, q2, r12
    vmovlt.u16 q1, q1
    vmul.i32 q0, q0, q1
    vrshr.s32 q0, q0, #8
    @ The low byte of each lane saturates, and then moves from signed to unsigned.
    vqshl.s32 q0, q0, #24
    vshr.u32 q0, q0, #24
    vadd.i32 q0, q0, r3
    vstrb.32 q0, [r2], #4
    letp lr, 1b
    pop {pc}
plr_end stretch
.endif
