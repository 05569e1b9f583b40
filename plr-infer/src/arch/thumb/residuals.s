@ The residuals of a sample from a centre, for Helium: eight features a turn, in 16-bit lanes.
@
@ A difference times a scale needs 17 bits, so VQDMULH takes the difference times 2^7 and the scale
@ times 2^4, and keeps twice their product over 2^16. That is their product over 16, rounded down.
@
@ r0 features, r1 centre, r2 scales, r3 bytes, lr their number, r4 the sum of squares,
@ q2 and q3 the limits of a residual. The number and the limit come on the stack.

plr_function residuals
    push {r4, lr}
    ldr lr, [sp, #8]
    ldr r4, [sp, #12]
    vdup.16 q2, r4
    vneg.s16 q3, q2
    movs r4, #0
    mov r12, #128
    dlstp.16 lr, lr
1:  vldrb.u16 q0, [r0], #8
    vldrb.u16 q1, [r1], #8
    vsub.i16 q0, q0, q1
    vldrb.u16 q1, [r2], #8
    vshl.i16 q0, q0, #7
    vshl.i16 q1, q1, #4
    vqdmulh.s16 q0, q0, q1
    vmin.s16 q0, q0, q2
    vmax.s16 q0, q0, q3
    vmlava.s16 r4, q0, q0
    vadd.i16 q0, q0, r12
    vqmovunb.s16 q0, q0
    vstrb.16 q0, [r3], #8
    letp lr, 1b
    mov r0, r4
    pop {r4, pc}
plr_end residuals
