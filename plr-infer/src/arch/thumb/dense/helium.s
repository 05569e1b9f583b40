@ The kernel for cores with Helium: Cortex-M52, M55 and M85. It reads Order::Helium.
@
@ VMLAVA multiplies 16 bytes of weights by 16 features and adds them to an even register. With
@ fewer than 8 bits a byte holds several units' codes: each sum takes the byte shifted down by one
@ more code, so a unit's share is its sum less the next sum, shifted back.
@
@ r1 features, r3 weights, r5 the end of the whole vectors, r7 the features after that,
@ r9 the sums' address, q0 features, q1 weights, and the even registers the sums.

.macro plr_add_vectors bits, whole
    .set .Lat, 0
    .irp sum, r0, r2, r4, r6, r8, r10, r12, lr
        .if .Lat % 8 > 0
            vshr.u8 q1, q1, #\bits
        .elseif \whole
            vldrb.u8 q1, [r3], #16
        .else
            vpst
            vldrbt.u8 q1, [r3]
            add r3, r7
        .endif
        vmlava.u8 \sum, q0, q1
        .set .Lat, .Lat + \bits
    .endr
.endm

.macro plr_part bits, sum, next, rest:vararg
    .set .Lat, .Lat + \bits
    .if .Lat % 8 > 0
        sub \sum, \sum, \next, lsl #\bits
    .endif
    .ifnb \rest
        plr_part \bits, \next, \rest
    .endif
.endm

.macro plr_group bits
    plr_function project_\bits\()_8
    push {r4-r10, lr}
    mov r9, r3
    mov r3, r0
    plr_clear r0, r4, r6, r8, r10, r12, lr
    bics r7, r2, #15
    add r5, r1, r7
    push {r2}
    beq 3f
    plr_skipped r7, r2, 64
    plr_code_skipped r7, r2, 64
    movs r2, #0
    plr_jump r7
1:  .rept 4
        vldrb.u8 q0, [r1], #16
        plr_add_vectors \bits, 1
    .endr
2:  cmp r1, r5
    bne 1b
    b 4f
3:  movs r2, #0
4:  pop {r7}
    ands r7, r7, #15
    beq 5f
    vctp.8 r7
    vpst
    vldrbt.u8 q0, [r1]
    plr_add_vectors \bits, 0
5:  .set .Lat, 0
    plr_part \bits, r0, r2, r4, r6, r8, r10, r12, lr
    stm r9, {r0, r2, r4, r6, r8, r10, r12, lr}
    mov r0, r3
    pop {r4-r10, pc}
    plr_end project_\bits\()_8
.endm

plr_group 8
plr_group 4
plr_group 2

@ One unit whose codes lie side by side: each lane gathers its byte, and shifts its code down.
@ r0 weights, r1 the first code's bit, r2 features, r3 their count, r4 sum, r5 bits,
@ q2 each lane's byte, q3 each lane's shift.
plr_function dot
    push {r4, r5, lr}
    ldr r5, [sp, #12]
    add r0, r0, r1, lsr #3
    and r1, r1, #7
    movs r4, #0
    vidup.u8 q3, r4, #1
    vmul.i8 q3, q3, r5
    vadd.i8 q3, q3, r1
    vshr.u8 q2, q3, #3
    vmov.i8 q0, #7
    vand q3, q3, q0
    vneg.s8 q3, q3
    @ The codes go to the top of the byte and back, which needs no mask.
    rsb r12, r5, #8
    vadd.i8 q3, q3, r12
    rsb r12, r12, #0
    movs r4, #0
    dlstp.8 lr, r3
1:  vldrb.u8 q0, [r2], #16
    vldrb.u8 q1, [r0, q2]
    vshl.u8 q1, q1, q3
    vshl.u8 q1, r12
    add r0, r0, r5, lsl #1
    vmlava.u8 r4, q0, q1
    letp lr, 1b
    mov r0, r4
    pop {r4, r5, pc}
plr_end dot

plr_function total
    push {lr}
    movs r2, #0
    dlstp.8 lr, r1
1:  vldrb.u8 q0, [r0], #16
    vaddva.u8 r2, q0
    letp lr, 1b
    mov r0, r2
    pop {pc}
plr_end total

@ Turns sums into hidden values, which it writes as bytes over the sums' start.
@ r0 sums, r1 the units' words, r2 units, r3 hidden values, r4 offset, r5 and r6 shifts, r7 table.
plr_function activate
    push {r4-r7, lr}
    ldm r3, {r4-r7}
    mov r3, r0
    mov r12, r0
    vmov.i32 q2, #255
    dlstp.32 lr, r2
1:  vldrw.32 q0, [r0], #16
    vsub.i32 q0, q0, r4
    vshl.s32 q0, r5
    vldrw.32 q1, [r1], #16
    vand q3, q1, q2
    vmul.i32 q0, q0, q3
    vadd.i32 q0, q0, q1
    vshl.s32 q0, r6
    vqmovunb.s32 q1, q0
    vmovlb.u16 q1, q1
    vmin.u32 q1, q1, q2
    vstrb.32 q1, [r3], #4
    letp lr, 1b
    cbz r7, 3f
    dlstp.8 lr, r2
2:  vldrb.u8 q0, [r12]
    vldrb.u8 q1, [r7, q0]
    vstrb.8 q1, [r12], #16
    letp lr, 2b
3:  pop {r4-r7, pc}
plr_end activate

@ Each row of entries is read as the 32 bytes that end with it, against hidden values that are zero
@ before the first. Entries are made unsigned by adding 128, whose share is taken back.
@ r0 the row's end, r2 units, r3 scores, r4 score, r5 the scores so far, r6 the share,
@ q0 and q1 hidden values, q2 128s, q3 entries.
plr_function classify
    push {r4-r6, lr}
    ldrd lr, r5, [sp, #16]
    add r0, r2
    add r1, r2
    movs r6, #0
    .set .Lback, 32
    .irp hidden, q0, q1
        rsb r4, r2, #.Lback
        usat r4, #5, r4
        vctp.8 r4
        vpnot
        vpst
        vldrbt.u8 \hidden, [r1, #-.Lback]
        vaddva.u8 r6, \hidden
        .set .Lback, 16
    .endr
    vmov.i8 q2, #128
1:  ldr r4, [r5], #4
    sub r4, r4, r6, lsl #7
    .set .Lback, 32
    .irp hidden, q0, q1
        vldrb.u8 q3, [r0, #-.Lback]
        veor q3, q3, q2
        vmlava.u8 r4, q3, \hidden
        .set .Lback, 16
    .endr
    add r0, r2
    stm r3!, {r4}
    le lr, 1b
    pop {r4-r6, pc}
plr_end classify
