@ Turns the values of a reading into levels and bytes, as arch/operands/scaler.rs does.

.if .Lm0
@ Turns r6, a product in half levels, into a level and a byte, and ends the loop over a reading.
@ r0 values, r1 scalers, r2 levels, r3 bytes, r7 bias, r12 the bytes' end, lr the levels' stride.
@ Whether a value was out of range is on top of the stack.
.macro plr_finish_value
    adds r6, r7
    asrs r6, #1
    ldm r1!, {r5, r7}
    adds r4, r6, r7
    adds r7, r7
    cmp r4, r7
    bhi 4f
3:  sxth r4, r6
    cmp r4, r6
    bne 6f
5:  strh r4, [r2]
    add r2, lr
    muls r4, r5, r4
    asrs r4, #9
    adds r4, #1
    asrs r4, #1
    adds r4, #128
    plr_clamp_to_byte r4
    strb r4, [r3]
    adds r3, #1
    cmp r3, r12
    bne 1b
    pop {r0, r4-r7, pc}
4:  movs r4, #1
    str r4, [sp]
    b 3b
6:  asrs r6, #31
    ldr r4, =0x7FFF
    eors r4, r6
    b 5b
.endm

.macro plr_start_reading
    push {r3-r7, lr}
    movs r4, #0
    str r4, [sp]
    ldr r4, [sp, #24]
    mov lr, r4
    ldr r4, [sp, #28]
    mov r12, r4
.endm

@ r4 the float, r5 factor and then shift. The mantissa is multiplied in three parts: its low 9 bits,
@ the 14 above them, and the leading one.
plr_function scale_floats
    plr_start_reading
1:  ldm r0!, {r4}
    ldm r1!, {r5}
    asrs r5, #16
    lsls r4, #1
    bcc 2f
    negs r5, r5
2:  lsls r6, r4, #22
    lsrs r6, #23
    muls r6, r5, r6
    asrs r6, #9
    lsls r7, r4, #8
    lsrs r7, #18
    muls r7, r5, r7
    adds r6, r7
    lsls r5, #14
    adds r6, r5
    lsrs r4, #24
    ldm r1!, {r5, r7}
    subs r5, r5, r4
    adds r5, #141
    bmi 2f
    asrs r6, r5
2:  plr_finish_value
plr_end scale_floats

plr_function scale_integers
    plr_start_reading
1:  ldrh r6, [r0]
    adds r0, #2
    sxth r6, r6
    ldm r1!, {r4, r5, r7}
    asrs r4, #16
    muls r6, r4, r6
    asrs r6, r5
    plr_finish_value
plr_end scale_integers

.else
@ Turns r4, a product in half levels, into a level and a byte, and ends the loop over a reading.
@ r0 values, r1 scalers, r2 levels, r3 bytes, r6 bias, r7 gain, r8 fence, r9 the levels' stride,
@ r10 the bytes' end, r11 whether a value was out of range, lr the rounded middle of a byte.
.macro plr_finish_value
    add r4, r6
    add r5, r8, r4, asr #1
    cmp r5, r8, lsl #1
    bhi 4f
3:  ssat r4, #16, r4, asr #1
    strh r4, [r2]
    add r2, r9
    mla r4, r4, r7, lr
    usat r4, #8, r4, asr #10
    strb r4, [r3], #1
    cmp r3, r10
    bne 1b
    mov r0, r11
    pop {r4-r11, pc}
4:  mov r11, #1
    b 3b
.endm

.macro plr_start_reading
    push {r4-r11, lr}
    ldrd r9, r10, [sp, #36]
    mov r11, #0
    ldr lr, =(128 << 10) + (1 << 9)
.endm

@ r4 factor, r5 shift, r12 the float. The mantissa fills the 24 bits below the sign of a word, so the
@ top half of its product with the factor is the portable loop's product.
plr_function scale_floats
    plr_start_reading
1:  ldr r12, [r0], #4
    ldm r1!, {r4-r8}
    lsls r12, r12, #1
    it cs
    rsbcs r4, r4, #0
    sub r5, r5, r12, lsr #24
    adds r5, #141
    usat r5, #8, r5
    orr r12, r12, #1 << 24
    ubfx r12, r12, #0, #25
    lsl r12, r12, #6
    smull r12, r4, r12, r4
    asrs r4, r5
    plr_finish_value
plr_end scale_floats

plr_function scale_integers
    plr_start_reading
1:  ldrsh r12, [r0], #2
    ldm r1!, {r4-r8}
    asrs r4, #16
    mul r4, r12, r4
    asrs r4, r5
    plr_finish_value
plr_end scale_integers
.endif
