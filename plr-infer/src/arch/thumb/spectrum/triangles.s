@ Sound's bands from the M3 on, as `triangles` in portable/bands.rs defines them.
@
@ Between two edges, one band falls while the next rises. r0 bin 0, r1 the edges, r2 bytes, r3 the
@ last edge, r4 and r5 the falling band, r6 and r7 the rising one, r10 their slope, r11 the logarithm's
@ offset, and on the stack the bytes' end. It stops at an edge that does not rise, or that has no bin.

.macro plr_between_edges
    ldrb r9, [r1, #1]!
    subs r8, r9, r3
    ble 9f
    cmp r9, #128
    bhi 9f
    add r12, r0, r3, lsl #2
    mov r3, r9
    mov r10, #1024
    udiv r10, r10, r8
    plr_clear r6, r7
    .ifdef .Lhelium
        mul r9, r8, r10
        vmul.i32 q2, q3, r10
        vdup.32 q1, r9
        vsub.i32 q1, q1, q2
        lsl r10, r10, #2
        dlstp.32 lr, r8
8:      vldrw.32 q0, [r12], #16
        vmlaldava.u32 r4, r5, q0, q1
        vsub.i32 q1, q1, r10
        vmlaldava.u32 r6, r7, q0, q2
        vadd.i32 q2, q2, r10
        letp lr, 8b
    .else
        mul r8, r8, r10
        mov r9, #0
8:      ldr lr, [r12], #4
        umlal r4, r5, lr, r8
        umlal r6, r7, lr, r9
        add r9, r10
        subs r8, r10
        bne 8b
    .endif
.endm

plr_function triangles
    ldr r12, [sp]
    push {r3-r11, lr}
    add r11, r12, #31 << 8
    .ifdef .Lhelium
        movs r4, #0
        vidup.u32 q3, r4, #1
    .endif
    ldrb r3, [r1]
    plr_between_edges
1:  mov r4, r6
    mov r5, r7
    plr_between_edges
    mov r8, r11
    cbz r5, 2f
    lsrs r4, #16
    orr r4, r4, r5, lsl #16
    add r8, #16 << 8
2:  orr r5, r4, #1
    clz r5, r5
    lsls r4, r5
    sub r8, r8, r5, lsl #8
    ubfx r4, r4, #23, #8
    add r8, r4
    rsb r5, r4, #256
    muls r4, r5, r4
    movs r5, #89
    muls r4, r5, r4
    add r4, r4, #1 << 15
    add r8, r8, r4, lsr #16
    @ Six steps to a doubling: half of that, with half of the rounding.
    add r8, r8, r8, lsl #1
    add r8, #64
    usat r4, #8, r8, asr #7
    strb r4, [r2], #1
    ldr r4, [sp]
    cmp r2, r4
    bne 1b
9:  pop {r3-r11, pc}
plr_end triangles
