@ The twin of the portable `pool_row` for Helium, which takes up to 16 of a cell's columns at once.
@
@ Saturating differences split each gradient into its parts to the right, left, down and up. Every
@ direction's strength is then one more operation, and VMLAV weighs it and adds it up.
@
@ r1 the row above, r3 the middle row, r5 the row below, r7 a column, r8 the cell's weights,
@ r9 sums, r10 and r11 the row's two weights, r12 columns left, lr spans,
@ r0, r2, r4 and r6 four directions' sums across; q4, q0, q5 and q2 the four parts, q1 and q3 the
@ run and the rise, q7 the columns' weights.

.macro plr_direction add, sum, spare, operation, first, second
    \operation\().u8 \spare, \first, \second
    \add\().u8 \sum, \spare, q7
.endm

.macro plr_gather_sums across
    vmov \across[2], \across[0], r0, r4
    vmov \across[3], \across[1], r2, r6
.endm

.macro plr_pool_down across
    vld20.32 {q0, q1}, [r9]
    vld21.32 {q0, q1}, [r9]
    vmla.u32 q0, \across, r10
    vmla.u32 q1, \across, r11
    vst20.32 {q0, q1}, [r9]
    vst21.32 {q0, q1}, [r9]!
.endm

.macro plr_pool_row directions, add
    plr_function pool_row_\directions
    push {r4-r11, lr}
    ldm r3, {r3, r9-r12, lr}
    vpush {d8-d15}
    @ r12 is the spans' end, and lr the width. Cells take the two rows of weights in turn.
    add r8, r12, #2
    add r4, r8, lr
    eor r4, r4, r8
    push {r4, r12, lr}
    mov lr, r3
    mov r3, r2
    mov r5, r0
2:  ldrb r7, [lr], #1
    ldrb r12, [lr], #1
1:  vctp.8 r12
    adds r0, r3, r7
    adds r2, r1, r7
    adds r4, r5, r7
    add r6, r8, r7
    vpstttt
    vldrbt.u8 q0, [r0]
    vldrbt.u8 q1, [r0, #2]
    vldrbt.u8 q2, [r2]
    vldrbt.u8 q3, [r4]
    vpst
    vldrbt.u8 q7, [r6]
    vqsub.u8 q4, q1, q0
    vqsub.u8 q0, q0, q1
    vqsub.u8 q5, q3, q2
    vqsub.u8 q2, q2, q3
    vorr q1, q4, q0
    vorr q3, q5, q2
    plr_direction vmlav, r0, q6, vqsub, q4, q3
    plr_direction vmlav, r2, q6, vmin, q4, q5
    plr_direction vmlav, r4, q6, vqsub, q5, q1
    plr_direction vmlav, r6, q6, vmin, q0, q5
    .if \directions == 8
        plr_gather_sums q5
    .endif
    plr_direction \add, r0, q6, vqsub, q0, q3
    plr_direction \add, r2, q6, vmin, q0, q2
    plr_direction \add, r4, q6, vqsub, q2, q1
    plr_direction \add, r6, q6, vmin, q4, q2
    plr_gather_sums q6
    .if \directions == 8
        plr_pool_down q5
    .endif
    plr_pool_down q6
    subs r12, r12, #16
    ble 3f
    adds r7, #16
    sub r9, r9, #8 * \directions
    b 1b
3:  ldrd r0, r2, [sp]
    eor r8, r8, r0
    cmp lr, r2
    bne 2b
    pop {r0, r2, r4}
    dlstp.8 lr, r4
4:  vldrb.u8 q0, [r5], #16
    vstrb.8 q0, [r1], #16
    letp lr, 4b
    vpop {d8-d15}
    pop {r4-r11, pc}
    plr_end pool_row_\directions
.endm

plr_pool_row 4, vmlava
plr_pool_row 8, vmlav
