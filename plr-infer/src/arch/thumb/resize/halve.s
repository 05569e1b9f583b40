@ Halves a whole grey picture both ways, two blocks at a time: one in each half of a word.
@
@ r0 the upper row, r1 the width of a halved row, r2 means, r3 their end, r4 the table of roots,
@ r5 and r6 scratch, r7 the sums, r12 what rounds them, lr the end of the halved row.

.macro plr_halve name, roots
    plr_function \name
    push {r4-r7, lr}
    ldr r4, [sp, #20]
    mov r12, #0x00020002
1:  add lr, r2, r1
2:  ldr r6, [r0, r1, lsl #1]
    ldr r5, [r0], #4
    uxtab16 r7, r12, r5
    uxtab16 r7, r7, r5, ror #8
    uxtab16 r7, r7, r6
    uxtab16 r7, r7, r6, ror #8
    ubfx r5, r7, #2, #8
    lsrs r6, r7, #18
    .if \roots
        ldrb r5, [r4, r5]
        ldrb r6, [r4, r6]
    .endif
    strb r6, [r2, #1]
    strb r5, [r2], #2
    cmp r2, lr
    bne 2b
    add r0, r0, r1, lsl #1
    cmp r2, r3
    bne 1b
    pop {r4-r7, pc}
    plr_end \name
.endm

.if .Ldsp
    plr_halve halve, 0
    plr_halve halve_roots, 1
.endif
