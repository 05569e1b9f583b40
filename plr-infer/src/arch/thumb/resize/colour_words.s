@ The same as colour.s, a word at a time, for cores that may load one from any address. A run's last
@ pixel is read alone, so that no load passes the row's end. RGB565 needs runs of at least three.
@
@ A word of RGB565 is masked as it is, and again with its halves exchanged. Each channel is a sum
@ over a pixel's two bytes, so high bytes that come first need only another rotation.
@
@ r0 sums, r1 a pixel's weight, r2 pixels, r3 and r4 a round's packed sums, r5 and r6 scratch,
@ r7 the unused part of the last pixel's weight, r8 to r10 the target's sums, r11 and r12 the masks,
@ lr the end of the run's words. The stack holds the remainder's weight, the first word's mask and
@ bytes twice (as in channel.s), the code skipped, the bytes of the words, and the end of the sums.

.macro plr_mask_565 whole, tops, rotation
    .if \rotation
        and \whole, r11, r5, ror #\rotation
    .else
        and \whole, r11, r5
    .endif
    and \tops, \whole, r12
.endm

.macro plr_add_565_half rotation
    .if \rotation
        and r6, r11, r5, ror #\rotation
    .else
        and r6, r11, r5
    .endif
    add r3, r6
    and r6, r6, r12
    add r4, r6
.endm

@ For triples, r3 sums the first and the third byte, and r4 whole words.
.macro plr_add_colour_word apart, swapped
    .if \apart == 2
        ldr r5, [r2], #4
        plr_add_565_half (8*\swapped)
        plr_add_565_half (8*\swapped+16)
    .else
        ldr r5, [r2], #3
        add r4, r5
        .if .Ldsp
            uxtab16 r3, r3, r5
        .else
            and r5, r5, #0x00FF00FF
            add r3, r5
        .endif
    .endif
.endm

@ Takes the pixels that fill no word, with one more when the remainders have added up to one.
.macro plr_start_words apart, swapped
    .if \apart == 2
        ldm sp, {r3-r5}
        subs r7, r7, r3
        bpl 4f
        add r7, r1
        ldrd r4, r5, [sp, #12]
4:      ldr r6, [r2]
        add r2, r5
        and r5, r6, r4
        plr_mask_565 r3, r4, (8*\swapped)
        plr_add_565_half (8*\swapped+16)
    .else
        ldr r5, [sp]
        movs r4, #0
        subs r7, r7, r5
        bpl 4f
        add r7, r1
        ldr r4, [r2], #3
4:      and r3, r4, #0x00FF00FF
    .endif
.endm

.macro plr_gain_565_words sum, bits, at, top, end
    ubfx r5, r3, #\at, #\end - \at
    ubfx r6, r4, #\top, #\end - \top
    add r5, r6, r5, lsl #8 - \bits
    mla \sum, r5, r1, \sum
.endm

.macro plr_gain_words apart
    .if \apart == 2
        plr_gain_565_words r8, 5, 11, 13, 21
        plr_gain_565_words r9, 6, 21, 25, 32
        plr_gain_565_words r10, 5, 0, 2, 11
    .else
        subs r4, r4, r3
        uxth r5, r3
        ubfx r4, r4, #8, #16
        lsrs r3, r3, #16
        mla r8, r5, r1, r8
        mla r9, r4, r1, r9
        mla r10, r3, r1, r10
    .endif
.endm

.macro plr_widen channel, at, bits
    ubfx \channel, r6, #\at, #\bits
    add \channel, \channel, \channel, lsl #\bits
    lsrs \channel, \channel, #2 * \bits - 8
.endm

.macro plr_weigh_last weight
    mla r8, r3, \weight, r8
    mla r9, r4, \weight, r9
    mla r10, r5, \weight, r10
.endm

.macro plr_add_colour_words name, apart, swapped, round
    plr_function \name
    push {r1, r4-r11, lr}
    ldm r3, {r5-r8}
    mul r3, r6, r8
    mul r1, r7, r8
    subs r6, r5, #1
    .if \apart == 2
        and r5, r6, #1
        lsrs r6, r6, #1
        rsb r4, r5, r5, lsl #16
        lsls r5, r5, #1
        movw r8, #0xFFFF
        orr r8, r8, r4, lsl #16
        add r9, r5, #2
        lsl r11, r6, #2
    .else
        add r11, r6, r6, lsl #1
    .endif
    @ With no words at all, the whole round is skipped.
    subs r6, #1
    and r10, r6, #\round - 1
    rsb r6, r10, #\round - 1
    it lo
    movlo r6, #\round
    plr_code_skipped r6, r7, \round
    mov r10, r6
    push {r3-r5, r8-r11}
    ldr r11, =0x07E0F81F
    ldr r12, =0x0600E01C
    movs r7, #0
3:  ldm r0, {r8-r10}
    plr_weigh_last r7
    plr_start_words \apart, \swapped
    ldrd r5, lr, [sp, #20]
    add lr, r2
    plr_jump r5
1:  .rept \round
        plr_add_colour_word \apart, \swapped
    .endr
2:  plr_gain_words \apart
    cmp r2, lr
    bne 5f
    .if \apart == 2
        ldrh r6, [r2], #2
        .if \swapped
            rev16 r6, r6
        .endif
        plr_widen r3, 11, 5
        plr_widen r4, 5, 6
        plr_widen r5, 0, 5
    .else
        ldrb r4, [r2, #1]
        ldrb r5, [r2, #2]
        ldrb r3, [r2], #3
    .endif
    subs r6, r1, r7
    plr_weigh_last r6
    stm r0!, {r8-r10}
    ldr r6, [sp, #28]
    cmp r0, r6
    bne 3b
    add sp, #32
    pop {r4-r11, pc}
5:  plr_clear r3, r4
    b 1b
    plr_end \name
.endm

.if !.Lm0
    plr_add_colour_words add_triple_words, 3, 0, 16
    plr_add_colour_words add_565_words, 2, 0, 8
    plr_add_colour_words add_565_swapped_words, 2, 1, 8
.endif
