@ The twin of the portable `add_row`, for one channel whose bytes lie `apart` from each other.
@
@ r0 sums, r1 their end, r2 pixels, r3 the `Across`, r4 a target's sum, r5 the last pixel read,
@ r6 the unused length of that pixel, r7 scratch, r8 a pixel's length, r9 the row's height,
@ r10 the shift, r11 the share of the unused length, r12 code skipped, lr the bytes of a run.

.set .Lwhole, 0
.set .Lremainder, 4
.set .Llength, 8
.set .Lheight, 12

@ Takes one more pixel when the remainders have added up to one.
.macro plr_start_target apart
3:  movs r4, #0
    ldr r7, [r3, #.Lremainder]
    subs r6, r6, r7
    bpl 4f
    add r6, r8
    .if .Lm0
        ldrb r4, [r2]
        adds r2, #\apart
    .else
        ldrb r4, [r2], #\apart
    .endif
4:
.endm

@ Adds the pixels' sum to the target, less the last pixel's unused part, which the next one gets.
.macro plr_finish_target
    .if .Lm0
        mov r7, r8
        muls r4, r7, r4
        add r4, r11
        muls r5, r6, r5
        mov r11, r5
        subs r4, r4, r5
        mov r7, r10
        lsrs r4, r7
        mov r7, r9
        muls r4, r7, r4
        ldr r7, [r0]
        adds r7, r4
    .else
        mla r4, r4, r8, r11
        mul r11, r5, r6
        sub r4, r4, r11
        lsr r4, r4, r10
        ldr r7, [r0]
        mla r7, r4, r9, r7
    .endif
    stm r0!, {r7}
    cmp r0, r1
    bne 3b
.endm

.macro plr_open_row name
    plr_function \name
    .if .Lm0
        plr_save_all
    .else
        push {r4-r11, lr}
    .endif
    ldr r4, [r3, #.Llength]
    ldr r5, [r3, #.Lheight]
    ldr r6, [r3, #.Lheight + 4]
    ldr r7, [r3, #.Lwhole]
    mov r8, r4
    mov r9, r5
    mov r10, r6
    movs r6, #0
    mov r11, r6
.endm

.macro plr_close_row name
    .if .Lm0
        plr_restore_all
    .else
        pop {r4-r11, pc}
    .endif
    plr_end \name
.endm

@ A pixel at a time, for runs of at least one.
.macro plr_add_pixels name, apart, round
    plr_open_row \name
    movs r5, #\apart
    movs r4, r7
    muls r4, r5, r4
    mov lr, r4
    plr_skipped r7, r4, \round
    .if .Lm0
        @ Loads count from the start of the round, so each run starts that far back.
        muls r5, r7, r5
        push {r5}
    .endif
    plr_code_skipped r7, r4, \round
    mov r12, r7
    plr_start_target \apart
    .if .Lm0
        mov r7, lr
        adds r7, r2
        ldr r5, [sp]
        subs r2, r2, r5
    .else
        add r7, r2, lr
    .endif
    plr_jump r12
    .set .Lat, 0
1:  .rept \round
        .if .Lm0
            ldrb r5, [r2, #.Lat]
        .else
            ldrb r5, [r2], #\apart
        .endif
        adds r4, r5
        .set .Lat, .Lat + \apart
    .endr
2:  .if .Lm0
        adds r2, #.Lat
    .endif
    cmp r2, r7
    bne 1b
    plr_finish_target
    .if .Lm0
        add sp, #4
    .endif
    plr_close_row \name
.endm

plr_add_pixels add_grey, 1, 16
plr_add_pixels add_y, 2, 16

@ Adds the pixels of the word r5 to r4: four of grey, or the two Ys whose first is byte `first`.
.macro plr_add_word apart, first
    .if \apart == 1
        usada8 r4, r5, r3, r4
    .else
        uxtab16 r4, r4, r5, ror #8 * \first
    .endif
.endm

@ A word at a time, at any address, for runs of at least one word. Runs of Y have at most 256 pixels.
@ A run's first word is masked down to the pixels that fill no word, with the one more if it is due.
@ Here lr is the bytes of the whole words, r3 is zero, and the stack holds the remainder, and the
@ first word's mask and bytes twice.
.macro plr_add_words name, apart, first
    plr_open_row \name
    ldr r3, [r3, #.Lremainder]
    lsls r7, r7, #\apart - 1
    bic lr, r7, #3
    and r5, r7, #3
    lsls r7, r5, #3
    movs r4, #1
    lsls r4, r7
    subs r4, #1
    movw r7, #(1 << (8 * \apart)) - 1
    orr r7, r7, r4, lsl #8 * \apart
    add r12, r5, #\apart
    push {r3-r5, r7, r12}
    mov r7, lr
    plr_skipped r7, r4, 16
    plr_code_skipped r7, r4, 16
    mov r12, r7
    movs r3, #0
3:  ldm sp, {r4, r5, r7}
    subs r6, r6, r4
    bpl 4f
    add r6, r8
    ldrd r5, r7, [sp, #12]
4:  ldr r4, [r2]
    add r2, r7
    ands r4, r5
    .if \apart == 1
        usad8 r4, r4, r3
    .else
        uxtb16 r4, r4, ror #8 * \first
    .endif
    add r7, r2, lr
    plr_jump r12
1:  .rept 4
        ldr r5, [r2], #4
        plr_add_word \apart, \first
    .endr
2:  cmp r2, r7
    bne 1b
    .if \apart == 2
        add r4, r4, r4, lsl #16
        lsrs r4, r4, #16
    .endif
    ubfx r5, r5, #8 * (4 - \apart + \first), #8
    plr_finish_target
    add sp, #20
    plr_close_row \name
.endm

.if .Ldsp
    plr_add_words add_grey_words, 1, 0
    plr_add_words add_first_y_words, 2, 0
    plr_add_words add_second_y_words, 2, 1
.endif
