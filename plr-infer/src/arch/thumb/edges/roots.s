@ The twin of `roots` in portable/roots.rs.
@
@ r0 the gain, r4 levels, r5 features, r6 the table of roots, r7 the end of the levels that share
@ the gain. The other arguments are on the stack.

.set .Lend, 0
.set .Lgain, 4
.set .Lcell_levels, 28
.set .Lfloor, 32

plr_function roots
    push {r1, r2, r4-r7, lr}
    movs r4, r0
    movs r5, r0
    movs r6, r3
3:  ldr r0, [sp, #.Lgain]
    ldr r7, [sp, #.Lend]
    ldr r2, [sp, #.Lcell_levels]
    lsls r2, r2, #1
    beq 1f
    adds r7, r4, r2
    ldr r1, [sp, #.Lfloor]
    movs r2, r4
4:  .irp at, 0, 2, 4, 6
        ldrh r3, [r2, #\at]
        adds r1, r3
    .endr
    adds r2, #8
    cmp r2, r7
    bne 4b
    .if .Lm0
        bl plr_infer_divide
1:      ldrh r1, [r4]
        adds r4, #2
    .else
        udiv r0, r0, r1
1:      ldrh r1, [r4], #2
    .endif
    muls r1, r0, r1
    lsrs r2, r1, #20
    beq 6f
    lsrs r1, r1, #16
    .if .Lm0
        cmp r1, #255
        bls 5f
        movs r1, #255
    .else
        usat r1, #8, r1
    .endif
5:  ldrb r1, [r6, r1]
2:  .if .Lm0
        strb r1, [r5]
        adds r5, #1
    .else
        strb r1, [r5], #1
    .endif
    cmp r4, r7
    bne 1b
    ldr r1, [sp, #.Lend]
    cmp r4, r1
    bne 3b
    pop {r1, r2, r4-r7, pc}

6:  lsrs r2, r1, #16
    beq 7f
    lsrs r1, r1, #12
    ldrb r1, [r6, r1]
    lsrs r1, r1, #2
    b 2b
7:  lsrs r1, r1, #8
    ldrb r1, [r6, r1]
    lsrs r1, r1, #4
    b 2b
plr_end roots
