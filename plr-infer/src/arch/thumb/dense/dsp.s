@ The kernel for cores with the DSP extension: Cortex-M4, M7 and M33. It reads Order::Dsp.
@
@ SMLAD multiplies two halfwords of weights by two features. A halfword holds the codes of several
@ units for one feature. They are multiplied while still packed, and the sums are parted afterwards.
@ A code at the top of a halfword is stored signed, and its unit gets the features' total back.
@
@ r0 weights, r1 features, r2 and r3 words of weights, r4 to r11 sums, r12 and lr features.
@ .Lat counts the bits of a halfword of weights that the step has used.

.set .Lsums, 0
.set .Lend, 36
.set .Ltotal, 44

.macro plr_open name
    plr_function \name
    add r12, r1, r2
    push {r3-r12, lr}
.endm

.macro plr_close name
    pop {r3-r12, pc}
    plr_end \name
.endm

@ Features 0 and 2 go to r12, and features 1 and 3 to lr. It may overwrite r3.
.macro plr_four_features
    .if .Lstrict
        .irp features, r12, lr
            ldrb r3, [r1, #2]
            ldrb \features, [r1], #1
            orr \features, \features, r3, lsl #16
        .endr
        adds r1, #2
    .else
        ldr lr, [r1], #4
        uxtb16 r12, lr
        uxtb16 lr, lr, ror #8
    .endif
.endm

.macro plr_repeat_to_end
2:  ldr r2, [sp, #.Lend]
    cmp r1, r2
    bne 1b
.endm

@ Peeling, for 8 and 4 bits. Each sum takes the halfword with one more code peeled off its bottom,
@ so a unit's share is the difference of two neighbouring sums. They may wrap.
.macro plr_peel_code word, features, sum
    .if .Lat % 16 == 8
        sxtb16 \word, \word, ror #8
    .elseif .Lat % 8 == 4
        bic \word, \word, #0x000F000F
    .endif
    smlad \sum, \word, \features, \sum
.endm

.macro plr_part_peeled_8 low, high, rest:vararg
    sub \low, \low, \high, lsl #8
    add \high, \high, r2
    .ifnb \rest
        plr_part_peeled_8 \rest
    .endif
.endm

.macro plr_part_peeled_4 first, second, third, top, rest:vararg
    sub \first, \first, \second
    sub \second, \second, \third, lsl #8
    lsr \second, \second, #4
    sub \third, \third, \top
    add \top, r2, \top, asr #4
    .ifnb \rest
        plr_part_peeled_4 \rest
    .endif
.endm

.macro plr_peeled bits, units, round, sums:vararg
    plr_open project_\bits\()_\units
    plr_clear \sums
    plr_enter r2, r3, \round
1:  .rept \round / 4
        plr_four_features
        .set .Lat, 0
        .irp features, r12, lr
            .irp sum, \sums
                .if .Lat % 32 == 0
                    ldm r0!, {r2, r3}
                .endif
                .if .Lat % 32 < 16
                    plr_peel_code r2, \features, \sum
                .else
                    plr_peel_code r3, \features, \sum
                .endif
                .set .Lat, .Lat + \bits
            .endr
        .endr
    .endr
    plr_repeat_to_end
    ldr r2, [sp, #.Ltotal]
    ldr r3, [sp, #.Lsums]
    lsls r2, r2, #\bits - 1
    plr_part_peeled_\bits \sums
    stm r3, {\sums}
    plr_close project_\bits\()_\units
.endm

@ Lanes, for 2 bits. A mask keeps one code at each end of a halfword, so one SMLAD makes four
@ products, and a sum holds two units 14 bits apart. Every 16 features, before the low lane can
@ overflow, the whole sum and its high lane are added to memory.
@ r8 mask, r9 masked codes, r10 the fifth sum's address, r11 the features' end.
.macro plr_lane_codes word, features, sum
    and r9, r8, \word, ror #.Lat % 16
    .if .Lfresh
        smuad \sum, r9, \features
    .else
        smlad \sum, r9, \features, \sum
    .endif
.endm

.macro plr_spill side, first, second
    ldm\side r10, {r2, r3, r12, lr}
    add r2, \first
    add r3, r3, \first, asr #14
    add r12, \second
    add lr, lr, \second, asr #14
    stm\side r10, {r2, r3, r12, lr}
.endm

.macro plr_part_lanes side
    ldm\side r10, {r2, r3, r12, lr}
    sub r2, r2, r3, lsl #14
    add r3, r3, r4, lsl #1
    sub r12, r12, lr, lsl #14
    add lr, lr, r4, lsl #1
    stm\side r10, {r2, r3, r12, lr}
.endm

.macro plr_lanes units, sums:vararg
    plr_open project_2_\units
    mov r11, r12
    add r10, r3, #16
    ldr r8, =0xC003C003
    plr_clear r4, r5, r6, r7
    .rept \units / 4
        stm r3!, {r4-r7}
    .endr
    plr_enter r2, r3, 16
    .set .Lfresh, 1
1:  .rept 4
        plr_four_features
        .if \units == 8
            ldm r0!, {r2, r3}
        .else
            ldm r0!, {r2}
        .endif
        .set .Lat, 0
        .irp features, r12, lr
            .irp sum, \sums
                .if .Lat < 16
                    plr_lane_codes r2, \features, \sum
                .else
                    plr_lane_codes r3, \features, \sum
                .endif
                .set .Lat, .Lat + 4
            .endr
            .set .Lfresh, 0
        .endr
    .endr
2:  plr_spill db, r4, r5
    .if \units == 8
        plr_spill ia, r6, r7
    .endif
    cmp r1, r11
    bne 1b
    ldr r4, [sp, #.Ltotal]
    plr_part_lanes db
    .if \units == 8
        plr_part_lanes ia
    .endif
    plr_close project_2_\units
.endm

@ Masking, for the last few units: one code a halfword. r6 mask.
.macro plr_masked bits, units, round, sums:vararg
    plr_open project_\bits\()_\units
    plr_clear \sums
    mov r6, #0x00010001 * ((1 << \bits) - 1)
    plr_enter r2, r3, \round
    .set .Lat, 0
1:  .rept \round / 4
        .if .Lat % 16 == 0
            ldr r2, [r0], #4
        .endif
        plr_four_features
        .irp features, r12, lr
            .irp sum, \sums
                and r3, r6, r2, lsr #.Lat % 16
                smlad \sum, r3, \features, \sum
                .set .Lat, .Lat + \bits
            .endr
        .endr
    .endr
    plr_repeat_to_end
    ldr r3, [sp, #.Lsums]
    stm r3!, {\sums}
    plr_close project_\bits\()_\units
.endm

plr_peeled 8, 8, 32, r4, r5, r6, r7, r8, r9, r10, r11
plr_peeled 8, 4, 8, r4, r5, r6, r7
plr_peeled 8, 2, 8, r4, r5
plr_masked 8, 1, 8, r4
plr_peeled 4, 8, 16, r4, r5, r6, r7, r8, r9, r10, r11
plr_peeled 4, 4, 8, r4, r5, r6, r7
plr_masked 4, 2, 8, r4, r5
plr_masked 4, 1, 8, r4
plr_lanes 8, r4, r5, r6, r7
plr_lanes 4, r4, r5
plr_masked 2, 2, 8, r4, r5
plr_masked 2, 1, 16, r4

@ r0 features, r1 their count; r2 total, r3 scratch, r12 their end.
plr_function total
    add r12, r0, r1
    movs r2, #0
    b 4f
3:  ldrb r3, [r0], #1
    add r2, r3
    subs r1, #1
    .if .Lstrict
4:      cbz r1, 5f
        orr r3, r0, r1
        lsls r3, r3, #30
        bne 3b
    .else
4:      lsls r3, r1, #30
        bne 3b
        cbz r1, 5f
    .endif
    plr_skipped r1, r3, 32
    plr_code_skipped r1, r3, 32
    movs r3, #0
    plr_jump r1
1:  .rept 8
        ldr r1, [r0], #4
        usada8 r2, r1, r3, r2
    .endr
2:  cmp r0, r12
    bne 1b
5:  mov r0, r2
    bx lr
plr_end total

@ r0 entries, r1 hidden values, r2 units, r3 scores, r4 score, r5 and r6 two hidden values each,
@ r7 four entries, r8 outputs left, r9 the scores so far, r10 code skipped, r12 a cursor.
plr_function classify
    push {r4-r10, lr}
    ldrd r8, r9, [sp, #32]
    @ Pack the hidden values into halfwords, paired as SXTB16 pairs the entries.
    add r10, r1, r2, lsl #2
    mov r12, r1
    mov lr, r1
3:  ldm r12!, {r4-r7}
    pkhbt r4, r4, r6, lsl #16
    pkhbt r5, r5, r7, lsl #16
    stm lr!, {r4, r5}
    cmp r12, r10
    blo 3b
    negs r4, r2
    and r4, r4, #28
    subs r0, r0, r4
    plr_code_skipped r4, r5, 32
    mov r10, r4
4:  ldr r4, [r9], #4
    mov r12, r1
    plr_jump r10
    .set .Lat, 0
1:  .rept 8
        .if .Lstrict
            ldm r12!, {r5, r6}
            .irp hidden, r5, r6
                ldrsb.w r7, [r0, #.Lat]
                ldrsb.w lr, [r0, #.Lat + 2]
                pkhbt r7, r7, lr, lsl #16
                smlad r4, r7, \hidden, r4
                .set .Lat, .Lat + 1
            .endr
            .set .Lat, .Lat + 2
        .else
            ldr r7, [r0, #.Lat]
            ldm r12!, {r5, r6}
            sxtb16 lr, r7
            smlad r4, lr, r5, r4
            sxtb16 r7, r7, ror #8
            smlad r4, r7, r6, r4
            .set .Lat, .Lat + 4
        .endif
    .endr
2:  stm r3!, {r4}
    add r0, r2
    subs r8, #1
    bne 4b
    pop {r4-r10, pc}
plr_end classify
