@ The kernel for the Cortex-M3, and for ARMv8-M mainline without DSP. It reads Order::Pairs.
@
@ A mask keeps one code in each half of a word, so one multiplication serves a pair of units.
@
@ r0 weights, r1 features, r2 a word of weights, r3 scratch, r12 a feature, lr the mask.
@ .Lat counts the bits of a halfword of weights that the step has used.

.set .Lsums, 0
.set .Lend, 36

.macro plr_open name, bits
    plr_function \name
    add r12, r1, r2
    push {r3-r12, lr}
    mov lr, #0x00010001 * ((1 << \bits) - 1)
.endm

.macro plr_close name
    pop {r3-r12, pc}
    plr_end \name
.endm

@ Puts the next pair's codes in r3.
.macro plr_next_pair bits
    .if .Lat % 16 == 0
        ldr r2, [r0], #4
    .endif
    .set .Lat, .Lat + \bits
    and r3, lr, r2, lsr #-.Lat & 15
.endm

@ With 8 bits each product fills its lane. One sum takes both lanes and may wrap; another takes the
@ high lane, whose share leaves the first at the end. MLA would cost a cycle more than it saves.
.macro plr_add_bytes both, high, rest:vararg
    plr_next_pair 8
    mul r3, r12, r3
    add \both, r3
    add \high, \high, r3, lsr #16
    .ifnb \rest
        plr_add_bytes \rest
    .endif
.endm

.macro plr_part_bytes both, high, rest:vararg
    sub \both, \both, \high, lsl #16
    .ifnb \rest
        plr_part_bytes \rest
    .endif
.endm

.macro plr_bytes units, round, sums:vararg
    plr_open project_8_\units, 8
    plr_clear \sums
    plr_enter r2, r3, \round
    .set .Lat, 0
1:  .rept \round
        ldrb r12, [r1], #1
        plr_add_bytes \sums
    .endr
2:  ldr r2, [sp, #.Lend]
    cmp r1, r2
    bne 1b
    ldr r3, [sp, #.Lsums]
    plr_part_bytes \sums
    stm r3, {\sums}
    plr_close project_8_\units
.endm

@ With fewer bits a lane holds the products of `capacity` features before it is added to memory.
@ r4 to r7 pairs of lanes, r8 the sums' address, r9 features left.
.macro plr_lanes bits, units, round, capacity, lanes:vararg
    plr_open project_\bits\()_\units, \bits
    mov r8, r3
    add r9, r2, #\round - 1
    bic r9, r9, #\round - 1
    plr_clear r4, r5, r6, r7
    .rept \units / 2
        stm r3!, {r4, r5}
    .endr
    plr_enter r2, r3, \round
    .set .Lat, 0
1:  .rept \round
        ldrb r12, [r1], #1
        .irp pair, \lanes
            plr_next_pair \bits
            mla \pair, r3, r12, \pair
        .endr
    .endr
2:  sub r9, r9, #\round
    .if \round < \capacity
        tst r9, #\capacity - 1
        bne 1b
    .endif
    mov r10, r8
    .irp pair, \lanes
        ldm r10, {r2, r3}
        add r3, r3, \pair, lsr #16
        uxth \pair, \pair
        add r2, \pair
        stm r10!, {r2, r3}
        movs \pair, #0
    .endr
    cmp r9, #0
    bne 1b
    plr_close project_\bits\()_\units
.endm

@ The odd unit's codes lie side by side. r4 sum, r5 scratch, r12 the features' end, lr a feature.
.macro plr_single bits
    plr_function project_\bits\()_1
    push {r4, r5, lr}
    add r12, r1, r2
    movs r4, #0
    .set .Lat, 0
1:  ldr r2, [r0], #4
    .rept 32 / \bits
        ldrb lr, [r1], #1
        ubfx r5, r2, #.Lat, #\bits
        mla r4, r5, lr, r4
        .set .Lat, .Lat + \bits
    .endr
2:  cmp r1, r12
    bne 1b
    str r4, [r3]
    pop {r4, r5, pc}
    plr_end project_\bits\()_1
.endm

plr_bytes 8, 16, r4, r5, r6, r7, r8, r9, r10, r11
plr_bytes 4, 4, r4, r5, r6, r7
plr_bytes 2, 4, r4, r5
plr_single 8
plr_lanes 4, 8, 16, 16, r4, r5, r6, r7
plr_lanes 4, 4, 8, 16, r4, r5
plr_lanes 4, 2, 8, 16, r4
plr_single 4
plr_lanes 2, 8, 8, 64, r4, r5, r6, r7
plr_lanes 2, 4, 4, 64, r4, r5
plr_lanes 2, 2, 8, 64, r4
plr_single 2

@ r0 features, r1 their count; r2 total, r12 their end.
plr_function total
    add r12, r0, r1
    movs r2, #0
    plr_enter r1, r3, 8
1:  .rept 8
        ldrb r3, [r0], #1
        add r2, r3
    .endr
2:  cmp r0, r12
    bne 1b
    mov r0, r2
    bx lr
plr_end total

@ r0 entries, r1 hidden values, r2 units, r3 scores, r4 score, r5 to r8 four hidden values,
@ r9 and lr entries, r10 the scores so far, r11 code skipped, r12 a cursor.
plr_function classify
    push {r4-r11, lr}
    ldrd r5, r10, [sp, #36]
    add r5, r3, r5, lsl #2
    push {r5}
    negs r4, r2
    and r4, r4, #28
    subs r0, r0, r4
    plr_code_skipped r4, r5, 32
    mov r11, r4
4:  ldr r4, [r10], #4
    mov r12, r1
    plr_jump r11
    .set .Lat, 0
1:  .rept 8
        ldm r12!, {r5-r8}
        ldrsb r9, [r0, #.Lat]
        ldrsb lr, [r0, #.Lat + 1]
        mla r4, r5, r9, r4
        mla r4, r6, lr, r4
        ldrsb r9, [r0, #.Lat + 2]
        ldrsb lr, [r0, #.Lat + 3]
        mla r4, r7, r9, r4
        mla r4, r8, lr, r4
        .set .Lat, .Lat + 4
    .endr
2:  stm r3!, {r4}
    add r0, r2
    ldr r5, [sp]
    cmp r3, r5
    bne 4b
    pop {r3-r11, pc}
plr_end classify
