@ The twin of `pool_row` in portable/edges.rs: pools one row's gradients into two rows of cells.
@
@ Three branches find a gradient's octant. That fixes its two directions and the signs of its two
@ strengths, so no absolute value and no address is computed. A cell's packed sums lie at sp.
@
@ r0 the row below, r1 the row above, r2 the middle row, r3 columns, r4 and r5 the gradient,
@ r6 the strength along its axis, r7 the column's weights, r8 the cell's end in the row above,
@ r9 sums, r10 and r11 the row's two weights, r12 the columns' end.
@ On the M0, whose loads cannot step a pointer, r0 counts from r1.

@ Adds strength × r7 to the register `sum`, or subtracts it if the strength is negative.
.macro plr_weigh sum, strength, negative
    .if .Lm0
        muls \strength, r7, \strength
        .if \negative
            subs \sum, \sum, \strength
        .else
            adds \sum, \strength
        .endif
    .elseif \negative
        mls \sum, \strength, r7, \sum
    .else
        mla \sum, \strength, r7, \sum
    .endif
.endm

.macro plr_add_strength direction, strength, negative, spare
    ldr \spare, [sp, #4 * (\direction)]
    plr_weigh \spare, \strength, \negative
    str \spare, [sp, #4 * (\direction)]
.endm

@ `smaller` is the gradient's smaller part, and `spare` its larger, which is no longer needed.
.macro plr_octant axis, axis_negative, smaller, smaller_negative, spare
    .set .Laxis, (\axis) % .Ldirections
    .if !.Lm0 && .Laxis + 1 == .Ldiagonal
        ldrd \spare, lr, [sp, #4 * .Laxis]
        plr_weigh \spare, r6, \axis_negative
        plr_weigh lr, \smaller, \smaller_negative
        strd \spare, lr, [sp, #4 * .Laxis]
    .elseif !.Lm0 && .Ldiagonal + 1 == .Laxis
        ldrd lr, \spare, [sp, #4 * .Ldiagonal]
        plr_weigh \spare, r6, \axis_negative
        plr_weigh lr, \smaller, \smaller_negative
        strd lr, \spare, [sp, #4 * .Ldiagonal]
    .else
        plr_add_strength .Laxis, r6, \axis_negative, \spare
        plr_add_strength .Ldiagonal, \smaller, \smaller_negative, \spare
    .endif
    cmp r1, r8
    bne 1b
    b 2f
.endm

.macro plr_quadrant leftwards, upwards
    .set .Ldiagonal, (1 + 2 * (\leftwards ^ \upwards) + 4 * \upwards) % .Ldirections
    .if \leftwards == \upwards
        subs r6, r4, r5
    .else
        adds r6, r4, r5
    .endif
    @ r6 is |r4| - |r5|, or its negative if the gradient points left.
    .if \leftwards
        bpl 5f
    .else
        bmi 5f
    .endif
    plr_octant 4*\leftwards, \leftwards, r5, \upwards, r4
5:  plr_octant 2+4*\upwards, 1-\leftwards, r4, \leftwards, r5
.endm

.macro plr_half_plane upwards
    subs r4, r7, r6
    ldm r3!, {r7}
    bmi 6f
    plr_quadrant 0, \upwards
6:  plr_quadrant 1, \upwards
.endm

@ Each packed sum's low half goes to this cell, and its high half starts the next cell.
.macro plr_finish_cell
    .set .Lat, 0
    .if .Lm0
        mov lr, r3
        mov r3, sp
        push {r0-r2}
        mov r0, r9
        mov r1, r10
        mov r2, r11
        .rept .Ldirections
            ldrh r4, [r3]
            ldrh r5, [r3, #2]
            stm r3!, {r5}
            movs r5, r4
            muls r4, r1, r4
            muls r5, r2, r5
            ldr r6, [r0]
            ldr r7, [r0, #4]
            adds r6, r4
            adds r7, r5
            stm r0!, {r6, r7}
        .endr
        mov r9, r0
        pop {r0-r2}
        mov r3, lr
    .else
        .rept .Ldirections / 2
            ldrd r4, r5, [sp, #.Lat]
            lsrs r6, r4, #16
            lsrs r7, r5, #16
            strd r6, r7, [sp, #.Lat]
            uxth r4, r4
            uxth r5, r5
            ldm r9, {r6-r8, lr}
            .if .Ldsp
                umlal r6, r7, r4, r10
                umlal r8, lr, r5, r10
            .else
                mla r6, r4, r10, r6
                mla r7, r4, r11, r7
                mla r8, r5, r10, r8
                mla lr, r5, r11, lr
            .endif
            stm r9!, {r6-r8, lr}
            .set .Lat, .Lat + 8
        .endr
    .endif
.endm

.macro plr_pool_row directions
    .set .Ldirections, \directions
    plr_function pool_row_\directions
    .if .Lm0
        plr_save_all
        ldm r3, {r3-r7}
        mov r9, r4
        mov r10, r5
        mov r11, r6
        mov r12, r7
        subs r0, r0, r1
    .else
        push {r4-r11, lr}
        ldm r3, {r3, r9-r12}
        .if .Ldsp
            add r10, r10, r11, lsl #24
        .endif
    .endif
    plr_clear r4, r5, r6, r7
    .rept \directions / 4
        push {r4-r7}
    .endr
3:  ldm r3!, {r4}
    adds r4, r1
    mov r8, r4
    cmp r1, r4
    .if .Lm0
        bne 1f
        b 2f
1:      ldrb r5, [r1, r0]
        ldrb r4, [r1]
        ldrb r6, [r2]
        ldrb r7, [r2, #2]
        strb r5, [r1]
        adds r1, #1
        adds r2, #1
    .else
        beq 2f
1:      ldrb r5, [r0], #1
        ldrb r4, [r1]
        ldrb r7, [r2, #2]
        ldrb r6, [r2], #1
        strb r5, [r1], #1
    .endif
    subs r5, r5, r4
    bmi 4f
    plr_half_plane 0
4:  plr_half_plane 1
2:  plr_finish_cell
    cmp r3, r12
    .if .Lm0
        beq 7f
        b 3b
7:      add sp, #4 * \directions
        plr_restore_all
    .else
        bne 3b
        add sp, #4 * \directions
        pop {r4-r11, pc}
    .endif
    plr_end pool_row_\directions
.endm

plr_pool_row 4
plr_pool_row 8
