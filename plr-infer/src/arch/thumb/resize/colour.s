@ The twin of the portable `add_row` for three channels and no shift, a pixel at a time. It uses
@ only the M0's instructions, and no load that is wider than a pixel's own alignment.
@
@ Lengths are multiplied by the row's height beforehand. An RGB565 pixel is copied to both halves of
@ a word, where one mask leaves each channel with room above it, and another the channel's top bits.
@
@ r0 sums, r2 pixels, r3 to r5 a round's sums (for RGB565 r3 and r4, with the masks in r5 and r6
@ and 0x10001 in r1), r7 scratch, r8 a pixel's weight, r9 the unused part of the last pixel's,
@ r10 to r12 what the target gains in each channel, lr the end of the run.

.set .Lremainder_weight, 0
.set .Lrun_bytes, 4
.set .Lbytes_skipped, 8
.set .Lcode_skipped, 12
.set .Lsums_end, 16

.macro plr_load_565 at, swapped
    ldrh r7, [r2, #\at]
    .if \swapped
        rev16 r7, r7
    .endif
.endm

.macro plr_add_colour apart, swapped, at
    .if \apart == 2
        plr_load_565 \at, \swapped
        muls r7, r1, r7
        ands r7, r5
        adds r3, r7
        ands r7, r6
        adds r4, r7
    .else
        ldrb r7, [r2, #\at]
        adds r3, r7
        ldrb r7, [r2, #\at + 1]
        adds r4, r7
        ldrb r7, [r2, #\at + 2]
        adds r5, r7
    .endif
.endm

@ Adds the weight r5 times the sum of a channel that has `bits`, and starts at bit `at` of r3.
@ Its top bits start at `top` in r4. Both sums lie below bit `end`.
.macro plr_gain_565 gain, bits, at, top, end
    .if \end < 32
        lsls r7, r3, #32 - \end
        lsrs r7, r7, #32 - \end + \at
        lsls r6, r4, #32 - \end
        lsrs r6, r6, #32 - \end + \top
    .else
        lsrs r7, r3, #\at
        lsrs r6, r4, #\top
    .endif
    lsls r7, r7, #8 - \bits
    adds r7, r6
    muls r7, r5, r7
    add \gain, r7
.endm

.macro plr_gain_round apart
    .if \apart == 2
        mov r5, r8
        plr_gain_565 r10, 5, 11, 13, 21
        plr_gain_565 r11, 6, 21, 25, 32
        plr_gain_565 r12, 5, 0, 2, 11
    .else
        mov r7, r8
        muls r3, r7, r3
        muls r4, r7, r4
        muls r5, r7, r5
        add r10, r3
        add r11, r4
        add r12, r5
    .endif
.endm

@ Leaves r3 to be cleared.
.macro plr_start_round apart
    movs r4, #0
    .if \apart == 2
        ldr r5, =0x07E0F81F
        ldr r6, =0x0600E01C
    .else
        movs r5, #0
    .endif
.endm

@ Loads the channels of the pixel before r2 into r3 to r5.
.macro plr_last_colour apart, swapped
    subs r7, r2, #\apart
    .if \apart == 2
        ldrh r7, [r7]
        .if \swapped
            rev16 r7, r7
        .endif
        movs r6, #33
        lsrs r3, r7, #11
        muls r3, r6, r3
        lsrs r3, r3, #2
        movs r5, #31
        ands r5, r7
        muls r5, r6, r5
        lsrs r5, r5, #2
        lsls r7, r7, #21
        lsrs r4, r7, #26
        lsrs r7, r7, #30
        lsls r4, r4, #2
        adds r4, r7
    .else
        ldrb r3, [r7]
        ldrb r4, [r7, #1]
        ldrb r5, [r7, #2]
    .endif
.endm

@ Adds the gain to the target's sum, less the last pixel's unused part, which starts the next gain.
.macro plr_hand_on gain, last
    muls \last, r6, \last
    ldr r7, [r0]
    add r7, \gain
    subs r7, r7, \last
    stm r0!, {r7}
    mov \gain, \last
.endm

.macro plr_add_colours name, apart, swapped, round
    plr_function \name
    plr_save_all
    push {r1}
    ldm r3, {r3-r6}
    muls r4, r6, r4
    muls r5, r6, r5
    mov r8, r5
    movs r1, #\apart
    movs r5, r3
    muls r5, r1, r5
    plr_skipped r3, r7, \round
    movs r6, r3
    muls r6, r1, r6
    plr_code_skipped r3, r7, \round
    movs r7, r3
    push {r4-r7}
    movs r7, #0
    .irp register, r9, r10, r11, r12
        mov \register, r7
    .endr
    ldr r1, =0x10001
3:  mov r7, r9
    plr_start_round \apart
    ldr r3, [sp, #.Lremainder_weight]
    subs r7, r7, r3
    movs r3, #0
    mov r9, r7
    bcs 4f
    add r9, r8
    plr_add_colour \apart, \swapped, 0
    adds r2, #\apart
4:  ldr r7, [sp, #.Lrun_bytes]
    adds r7, r2
    mov lr, r7
    ldr r7, [sp, #.Lbytes_skipped]
    subs r2, r2, r7
    ldr r7, [sp, #.Lcode_skipped]
    plr_jump r7
    .set .Lat, 0
1:  .rept \round
        plr_add_colour \apart, \swapped, .Lat
        .set .Lat, .Lat + \apart
    .endr
2:  adds r2, #.Lat
    plr_gain_round \apart
    cmp r2, lr
    beq 5f
    plr_start_round \apart
    movs r3, #0
    b 1b
5:  plr_last_colour \apart, \swapped
    mov r6, r9
    plr_hand_on r10, r3
    plr_hand_on r11, r4
    plr_hand_on r12, r5
    ldr r7, [sp, #.Lsums_end]
    cmp r0, r7
    beq 6f
    b 3b
6:  add sp, #20
    plr_restore_all
    plr_end \name
.endm

plr_add_colours add_triples, 3, 0, 8
plr_add_colours add_565, 2, 0, 16
plr_add_colours add_565_swapped, 2, 1, 16
