@ The kernel for the Cortex-M0, M0+ and M23. It reads Order::Pairs.
@
@ Only r0 to r7 can be multiplied, but anything can be added to, so most sums lie in r8 and up.
@
@ r0 weights, r1 features, r2 and r3 words of weights, r4 scratch, r5 a feature.
@ .Lfeature counts the features of a round, and .Lat the bits of weights that a step has used.

@ Enters a loop whose loads count from the start of the round.
.macro plr_enter_indexed round
    plr_skipped r2, r4, \round
    subs r1, r1, r2
    plr_code_skipped r2, r4, \round
    plr_jump r2
    .set .Lfeature, 0
    .set .Lat, 0
.endm

.macro plr_next_feature
    ldrb r5, [r1, #.Lfeature]
    .set .Lfeature, .Lfeature + 1
.endm

@ A conditional branch reaches only 256 bytes.
.macro plr_repeat_if_unequal
    beq 9f
    b 1b
9:
.endm

.macro plr_clear_high registers:vararg
    movs r4, #0
    .irp register, \registers
        mov \register, r4
    .endr
.endm

@ With 8 bits a word holds four units' codes. Four sums take the word shifted down by 24, 16, 8
@ and 0 bits, and may wrap. A unit's share is its sum less 256 times the sum before it.
.macro plr_add_bytes word, sums:vararg
    .set .Lshift, 24
    .irp sum, \sums
        .if .Lshift > 0
            lsrs r4, \word, #.Lshift
            muls r4, r5, r4
            add \sum, r4
        .else
            muls \word, r5, \word
            add \sum, \word
        .endif
        .set .Lshift, .Lshift - 8
    .endr
.endm

.macro plr_store_share sum, unit
    lsls r5, r4, #8
    mov r4, \sum
    subs r5, r4, r5
    str r5, [r3, #4 * (\unit)]
.endm

.macro plr_part_bytes first, top, second, third, bottom
    mov r4, \top
    str r4, [r3, #4 * (\first + 1)]
    plr_store_share \second, \first+3
    plr_store_share \third, \first
    plr_store_share \bottom, \first+2
.endm

.macro plr_bytes units, round
    plr_function project_8_\units
    plr_save_all
    adds r4, r1, r2
    push {r3, r4}
    plr_clear_high r6, r7, r12, lr
    .if \units == 8
        plr_clear_high r8, r9, r10, r11
    .endif
    plr_enter_indexed \round
1:  .rept \round
        plr_next_feature
        .if \units == 8
            ldm r0!, {r2, r3}
            plr_add_bytes r3, r8, r9, r10, r11
        .else
            ldm r0!, {r2}
        .endif
        plr_add_bytes r2, r6, r7, r12, lr
    .endr
2:  adds r1, #\round
    ldr r4, [sp, #4]
    cmp r1, r4
    plr_repeat_if_unequal
    pop {r3, r4}
    plr_part_bytes 0, r6, r7, r12, lr
    .if \units == 8
        plr_part_bytes 4, r8, r9, r10, r11
    .endif
    plr_restore_all
    plr_end project_8_\units
.endm

@ With fewer bits a mask keeps one code in each half of a word, so one multiplication serves a pair
@ of units. A lane holds the products of `capacity` features before it is added to memory.
@ r3 the sums' address, r6 mask, r7 features left, r8 to r11 pairs of lanes.
.macro plr_add_pair bits, pair
    .if .Lat % 16 == 0
        ldm r0!, {r2}
    .endif
    .set .Lat, .Lat + \bits
    .if .Lat % 16 > 0
        lsrs r4, r2, #-.Lat & 15
        ands r4, r6
        muls r4, r5, r4
        add \pair, r4
    .else
        ands r2, r6
        muls r2, r5, r2
        add \pair, r2
    .endif
.endm

.macro plr_lanes bits, units, round, capacity, lanes:vararg
    plr_function project_\bits\()_\units
    plr_save_all
    ldr r6, =0x00010001 * ((1 << \bits) - 1)
    movs r4, #\round - 1
    adds r7, r2, r4
    bics r7, r4
    plr_clear_high r5, \lanes
    .rept \units / 2
        stm r3!, {r4, r5}
    .endr
    subs r3, #4 * \units
    plr_enter_indexed \round
1:  .rept \round
        plr_next_feature
        .irp pair, \lanes
            plr_add_pair \bits, \pair
        .endr
    .endr
2:  adds r1, #\round
    subs r7, #\round
    .if \round < \capacity
        movs r4, #\capacity - 1
        tst r4, r7
        plr_repeat_if_unequal
    .endif
    .irp pair, \lanes
        mov r5, \pair
        ldr r4, [r3]
        uxth r2, r5
        adds r2, r4
        ldr r4, [r3, #4]
        lsrs r5, r5, #16
        adds r4, r5
        stm r3!, {r2, r4}
    .endr
    subs r3, #4 * \units
    plr_clear_high \lanes
    cmp r7, #0
    plr_repeat_if_unequal
    plr_restore_all
    plr_end project_\bits\()_\units
.endm

@ The last units take one code at a time, and a word a round. r6 and r7 sums, r12 the features' end.
.macro plr_add_code bits, at, sum
    lsls r4, r2, #32 - \bits - (\at)
    lsrs r4, r4, #32 - \bits
    muls r4, r5, r4
    adds \sum, r4
.endm

.macro plr_narrow bits, units, sums:vararg
    plr_function project_\bits\()_\units
    push {r4-r7, lr}
    adds r2, r1
    mov r12, r2
    plr_clear \sums
    .set .Lfeature, 0
1:  ldm r0!, {r2}
    .rept 32 / (\bits * \units)
        .set .Lat, .Lfeature * \bits
        plr_next_feature
        .if \units == 1
            plr_add_code \bits, .Lat, r6
        .else
            plr_add_code \bits, 8-.Lat, r6
            plr_add_code \bits, 24-.Lat, r7
        .endif
    .endr
    adds r1, #.Lfeature
    cmp r1, r12
    bne 1b
    stm r3!, {\sums}
    pop {r4-r7, pc}
    plr_end project_\bits\()_\units
.endm

plr_bytes 8, 16
plr_bytes 4, 4
plr_narrow 8, 2, r6, r7
plr_narrow 8, 1, r6
plr_lanes 4, 8, 16, 16, r8, r9, r10, r11
plr_lanes 4, 4, 8, 16, r8, r9
plr_lanes 4, 2, 8, 16, r8
plr_narrow 4, 1, r6
plr_lanes 2, 8, 8, 64, r8, r9, r10, r11
plr_lanes 2, 4, 4, 64, r8, r9
plr_lanes 2, 2, 8, 64, r8
plr_narrow 2, 1, r6

@ r0 total, r1 features, r3 their end.
plr_function total
    push {r4, r5, lr}
    movs r2, r1
    movs r1, r0
    adds r3, r1, r2
    movs r0, #0
    plr_enter_indexed 8
1:  .rept 8
        plr_next_feature
        adds r0, r5
    .endr
2:  adds r1, #8
    cmp r1, r3
    bne 1b
    pop {r4, r5, pc}
plr_end total

@ r0 entries, r1 a cursor, r2 score, r3 an entry, r4 to r7 four hidden values, r8 units,
@ r9 hidden values, r10 scores, r11 their end, r12 code skipped, lr from there to the scores so far.
plr_function classify
    plr_save_all
    mov r8, r2
    mov r9, r1
    ldr r4, [sp, #36]
    lsls r4, r4, #2
    adds r4, r3
    mov r11, r4
    ldr r4, [sp, #40]
    subs r4, r4, r3
    mov lr, r4
    plr_skipped r2, r4, 32
    lsrs r2, r2, #2
    lsls r2, r2, #2
    subs r0, r0, r2
    plr_code_skipped r2, r4, 32
    mov r12, r2
4:  mov r10, r3
    add r3, lr
    ldr r2, [r3]
    mov r1, r9
    plr_jump r12
    .set .Lat, 0
1:  .rept 8
        ldm r1!, {r4-r7}
        .irp hidden, r4, r5, r6, r7
            ldrb r3, [r0, #.Lat]
            sxtb r3, r3
            muls r3, \hidden, r3
            adds r2, r3
            .set .Lat, .Lat + 1
        .endr
    .endr
2:  add r0, r8
    mov r3, r10
    stm r3!, {r2}
    cmp r3, r11
    beq 5f
    b 4b
5:  plr_restore_all
plr_end classify
