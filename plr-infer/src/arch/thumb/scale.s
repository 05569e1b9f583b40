@ Turns one channel's values into levels, as arch/operands/scaler.rs does.
@
@ r0 values, r1 the scaler, r2 levels, r3 their end, and on the stack the bytes from one value to the
@ next. Each function returns the place after the last level that is out of range, or else the first place.

.if .Lm0
@ Turns r6, a product in half levels, into a level, and ends the loop. r3 is the values' stride, r12
@ the levels' end, and the result is on top of the stack.
.macro plr_finish_value
    ldr r7, [r1, #8]
    adds r6, r7
    asrs r6, #1
    ldr r7, [r1, #16]
    adds r4, r6, r7
    adds r7, r7
    cmp r4, r7
    bhi 4f
3:  sxth r4, r6
    cmp r4, r6
    bne 6f
5:  strh r4, [r2]
    adds r2, #2
    adds r0, r3
    cmp r2, r12
    bne 1b
    pop {r0, r4-r7, pc}
4:  adds r4, r2, #2
    str r4, [sp]
    b 3b
6:  asrs r6, #31
    ldr r4, =0x7FFF
    eors r4, r6
    b 5b
.endm

.macro plr_start_run
    push {r2, r4-r7, lr}
    mov r12, r3
    ldr r3, [sp, #24]
.endm

@ r4 the float, r5 factor and then shift. The mantissa is multiplied in three parts: its low 9 bits,
@ the 14 above them, and the leading one.
plr_function scale_floats
    plr_start_run
1:  ldr r4, [r0]
    ldr r5, [r1]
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
    ldr r5, [r1, #4]
    subs r5, r5, r4
    adds r5, #141
    bmi 2f
    asrs r6, r5
2:  plr_finish_value
plr_end scale_floats

plr_function scale_integers
    plr_start_run
1:  ldrh r6, [r0]
    sxth r6, r6
    ldr r4, [r1]
    ldr r5, [r1, #4]
    asrs r4, #16
    muls r6, r4, r6
    asrs r6, r5
    plr_finish_value
plr_end scale_integers

.else
@ r1 the result, r4 factor, r5 shift, r6 bias, r8 fence, r9 the values' stride.
.macro plr_start_run
    push {r4-r11, lr}
    ldm r1, {r4-r8}
    ldr r9, [sp, #36]
    mov r1, r2
.endm

@ Turns r12, a product in half levels, into a level, and ends the loop.
.macro plr_finish_value
    add r12, r6
    add lr, r8, r12, asr #1
    ssat r12, #16, r12, asr #1
    strh r12, [r2], #2
    cmp lr, r8, lsl #1
    bhi 4f
3:  add r0, r9
    cmp r2, r3
    bne 1b
    mov r0, r1
    pop {r4-r11, pc}
4:  mov r1, r2
    b 3b
.endm

@ The mantissa fills the top 24 bits of a word, which so reads as 2^32 less than it is. Adding the
@ factor to the top half of their product makes that good. r7 the leading one, r10 the signed factor.
plr_function scale_floats
    plr_start_run
    asrs r4, #1
    adds r5, #141
    mov r7, #1 << 31
1:  ldr lr, [r0]
    eor r10, r4, lr, asr #31
    add r10, r10, lr, lsr #31
    orr r12, r7, lr, lsl #8
    ubfx lr, lr, #23, #8
    .if .Ldsp
        smmla r12, r12, r10, r10
    .else
        smull r11, r12, r12, r10
        add r12, r10
    .endif
    sub lr, r5, lr
    usat lr, #8, lr
    asr r12, r12, lr
    plr_finish_value
plr_end scale_floats

plr_function scale_integers
    plr_start_run
    asrs r4, #16
1:  ldrsh r12, [r0]
    mul r12, r12, r4
    asr r12, r12, r5
    plr_finish_value
plr_end scale_integers
.endif

.ifdef .Lhelium
@ Four values at once, by `level` from q0 into q1. If any is out of range or saturates, the scalar loop
@ starts over. r4 factor, r5 shift, r6 bias, r7 the largest size of a level, r8 fence, r12 the values'
@ stride, q4 their offsets.
.macro plr_scale_vectors name, level, bytes, load
    plr_function scale_vectors_of_\name
    push {r0-r8, lr}
    vpush {d8-d9}
    ldm r1, {r4-r8}
    ldr r12, [sp, #56]
    \level\()_constants
    usat r8, #15, r8
    subs r3, r2
    lsrs r3, #1
    cmp r12, #\bytes
    bne 2f
    dlstp.32 lr, r3
1:  \load q0, [r0], #4 * \bytes
    plr_store_levels \level
    letp lr, 1b
    b 4f
2:  mov r1, r4
    movs r4, #0
    vidup.u32 q4, r4, #1
    mov r4, r1
    vmul.i32 q4, q4, r12
    dlstp.32 lr, r3
3:  \load q0, [r0, q4]
    add r0, r0, r12, lsl #2
    plr_store_levels \level
    letp lr, 3b
4:  vpop {d8-d9}
    cmp r7, r8
    pop {r0-r8, lr}
    bls 5f
    b.w plr_infer_scale_\name
5:  mov r0, r2
    bx lr
    plr_end scale_vectors_of_\name
.endm

.macro plr_store_levels level
    \level
    vhadd.s32 q1, q1, r6
    vmaxav.s32 r7, q1
    vstrh.32 q1, [r2], #8
.endm

@ VSHL reads the low byte of a lane. Saturating there turns the exponent into the shift, of at most -1,
@ for a product that has one bit more than the portable loop's. The shift of a tiny value wraps to the
@ left, which gives the same level if it is 32 or more. Scalers for which it may be less take the scalar loop.
.macro plr_floats_constants
    rsb r5, r5, #255 - 141
    vmov.i32 q3, #1
    movs r7, #0
    cmp r5, #32
    it lt
    mvnlt r7, r7
.endm

.macro plr_floats
    vshl.i32 q1, q0, #7
    vsli.32 q1, q3, #30
    vpt.s32 lt, q0, zr
    vnegt.s32 q1, q1
    vqdmulh.s32 q1, q1, r4
    vshr.u32 q0, q0, #23
    vqadd.u8 q0, q0, r5
    vshl.s32 q1, q1, q0
.endm

.macro plr_integers_constants
    asrs r4, #16
    negs r5, r5
    movs r7, #0
.endm

.macro plr_integers
    vmul.i32 q1, q0, r4
    vshl.s32 q1, r5
.endm

plr_scale_vectors floats, plr_floats, 4, vldrw.u32
plr_scale_vectors integers, plr_integers, 2, vldrh.s32
.endif
