@ The twin of the portable `add_row` for Helium, with no shift, at most 256 targets, runs of 1 to
@ 127 pixels and a row below 64 kB.
@
@ Each of eight lanes is a target, and gathers its run from the last pixel back to the first. The
@ runs' sums, and the unused parts of their last pixels, go to the stack in the order of the sums.
@ A second loop widens and weighs them.
@
@ r0 sums, r1 the offset of the pixel before the first, r2 pixels, r3 scratch, r4 to r7 the
@ `Across`, r8 the next target from 1, r9 sums left, r10 the bytes of a pixel, r11 and r12 the
@ packing's own; q0 offsets, q2 to q4 the runs' sums, q1 and q5 to q7 scratch.

.set .Lhanded, 56
.set .Lunused, 104
.set .Lplaces, 120
.set .Lframe, 136

@ An instruction that only the longer runs take part in, while they take their one pixel more.
.macro plr_in_lanes operation, type, operands:vararg
    .if .Lonly_longer
        vpst
        \operation\()t.\type \operands
    .else
        \operation\().\type \operands
    .endif
.endm

.macro plr_prepare_bytes channels
    .if \channels == 3
        add r11, r2, #1
        add r12, r2, #2
    .endif
.endm

.macro plr_gather_bytes channels, variant
    vldrb.u16 q7, [r2, q0]
    plr_in_lanes vadd, i16, q2, q2, q7
    .if \channels == 3
        vldrb.u16 q7, [r11, q0]
        plr_in_lanes vadd, i16, q3, q3, q7
        vldrb.u16 q7, [r12, q0]
        plr_in_lanes vadd, i16, q4, q4, q7
    .endif
.endm

@ A channel of five bits becomes a byte by a factor of 8.25, and one of six by 4.0625.
.macro plr_prepare_565 channels
    mov r11, #0x07E0
    vdup.16 q6, r11
    mov r11, #33 * 8
    mov r12, #65 * 64
.endm

.macro plr_gather_565 channels, swapped
    vldrh.u16 q7, [r2, q0]
    .if \swapped
        vrev16.8 q7, q7
    .endif
    vshr.u16 q1, q7, #11
    vshl.i16 q1, q1, #10
    plr_in_lanes vqdmlah, s16, q2, q1, r11
    vand q1, q7, q6
    plr_in_lanes vqdmlah, s16, q3, q1, r12
    vshl.i16 q1, q7, #11
    vshr.u16 q1, q1, #1
    plr_in_lanes vqdmlah, s16, q4, q1, r11
.endm

.macro plr_prepare_yuv channels
    mov r11, #128
.endm

@ Adds Y and the tint q1 to a sum, within 0 to 255.
.macro plr_add_tinted sum
    vadd.i16 q1, q1, q7
    vqmovunb.s16 q1, q1
    vbic.i16 q1, #0xFF00
    plr_in_lanes vadd, i16, \sum, \sum, q1
.endm

@ 256 is taken out of each factor that would not fit a lane.
.macro plr_gather_yuv channels, first
    vldrb.u16 q7, [r2, q0]
    vmov q1, q0
    vbic.i16 q1, #3
    .if \first == 0
        vorr.i16 q1, #1
    .endif
    vldrb.u16 q5, [r2, q1]
    vorr.i16 q1, #2
    vldrb.u16 q6, [r2, q1]
    vsub.i16 q5, q5, r11
    vsub.i16 q6, q6, r11
    movw r12, #(359 - 256) * 128
    vqrdmulh.s16 q1, q6, r12
    vadd.i16 q1, q1, q6
    plr_add_tinted q2
    mvn r12, #88 - 1
    vmul.i16 q1, q5, r12
    mov r12, #256 - 183
    vmla.u16 q1, q6, r12
    vrshr.s16 q1, q1, #8
    vsub.i16 q1, q1, q6
    plr_add_tinted q3
    movw r12, #(454 - 256) * 128
    vqrdmulh.s16 q1, q5, r12
    vadd.i16 q1, q1, q5
    plr_add_tinted q4
.endm

@ Puts one channel of the eight targets on the stack, at the places in q5 if there are three.
.macro plr_put_channel channels, values, at
    .if \channels == 1
        vstrh.16 \values, [sp, #\at]
    .else
        add r3, sp, #\at
        vstrh.16 \values, [r3, q5]
    .endif
.endm

@ Gives q0 the offsets of the runs' last pixels, the stack their unused lengths, and the predicate
@ the longer runs. A quotient by the reciprocal may be one too small, which is then made good.
.macro plr_find_runs
    vidup.u16 q0, r8, #1
    vdup.16 q1, r6
    vmin.u16 q0, q0, q1
    vmul.i16 q2, q0, r5
    subs r3, r6, #1
    vadd.i16 q3, q2, r3
    movw r3, #0xFFFF
    udiv r3, r3, r6
    vdup.16 q4, r3
    vmulh.u16 q3, q3, q4
    vmul.i16 q4, q3, r6
    vsub.i16 q4, q4, q2
    movs r3, #1
    vptt.s16 lt, q4, zr
    vaddt.i16 q4, q4, r6
    vaddt.i16 q3, q3, r3
    vmla.u16 q3, q0, r4
    vdup.16 q0, r1
    vmla.u16 q0, q3, r10
    vstrh.16 q4, [sp, #.Lunused]
    subs r3, r6, r5
    vcmp.u16 cs, q4, r3
.endm

.macro plr_add_lanes name, packing, apart, channels, variant
    plr_function \name
    push {r4-r11, lr}
    vpush {d8-d15}
    sub sp, #.Lframe
    ldm r3, {r4-r7}
    mov r8, #0
    strd r8, r8, [sp, #.Lhanded - 8]
    .if \channels == 3
        vidup.u16 q0, r8, #2
        movs r3, #3
        vmul.i16 q0, q0, r3
        vstrh.16 q0, [sp, #.Lplaces]
        add r9, r6, r6, lsl #1
    .else
        mov r9, r6
    .endif
    mov r8, #1
    mov r10, #\apart
    subs r1, #\apart
    plr_prepare_\packing \channels
1:  plr_find_runs
    .set .Lonly_longer, 0
    vmov.i16 q2, #0
    .if \channels == 3
        vmov.i16 q3, #0
        vmov.i16 q4, #0
    .endif
    plr_gather_\packing \channels, \variant
    vldrh.u16 q1, [sp, #.Lunused]
    vmul.i16 q7, q2, q1
    .if \channels == 3
        vldrh.u16 q5, [sp, #.Lplaces]
        plr_put_channel 3, q7, .Lhanded
        vmul.i16 q7, q3, q1
        plr_put_channel 3, q7, .Lhanded+2
        vmul.i16 q7, q4, q1
        plr_put_channel 3, q7, .Lhanded+4
    .else
        plr_put_channel 1, q7, .Lhanded
    .endif
    subs r3, r4, #1
    wls lr, r3, 3f
2:  vsub.i16 q0, q0, r10
    plr_gather_\packing \channels, \variant
    le lr, 2b
3:  .set .Lonly_longer, 1
    plr_in_lanes vsub, i16, q0, q0, r10
    plr_gather_\packing \channels, \variant
    .if \channels == 3
        vldrh.u16 q5, [sp, #.Lplaces]
        plr_put_channel 3, q3, 2
        plr_put_channel 3, q4, 4
    .endif
    plr_put_channel \channels, q2, 0
    mov lr, r9
    subs r9, r9, #8 * \channels
    it gt
    movgt lr, #8 * \channels
    mov r3, sp
    dlstp.32 lr, lr
4:  vldrh.u32 q1, [r3, #.Lhanded - 2 * \channels]
    vldrh.u32 q2, [r3, #.Lhanded]
    vldrh.u32 q0, [r3], #8
    vmla.u32 q1, q0, r6
    vsub.i32 q1, q1, q2
    vldrw.u32 q0, [r0]
    vmla.u32 q0, q1, r7
    vstrw.32 q0, [r0], #16
    letp lr, 4b
    @ The last target's unused parts go before the next one's.
    ldrd r3, lr, [sp, #.Lhanded + 16 * \channels - 8]
    strd r3, lr, [sp, #.Lhanded - 8]
    bgt 1b
    add sp, #.Lframe
    vpop {d8-d15}
    pop {r4-r11, pc}
    plr_end \name
.endm

.ifdef .Lhelium
    plr_add_lanes gather_grey, bytes, 1, 1, 0
    plr_add_lanes gather_y, bytes, 2, 1, 0
    plr_add_lanes gather_triples, bytes, 3, 3, 0
    plr_add_lanes gather_565, 565, 2, 3, 0
    plr_add_lanes gather_565_swapped, 565, 2, 3, 1
    plr_add_lanes gather_yuyv, yuv, 2, 3, 0
    plr_add_lanes gather_uyvy, yuv, 2, 3, 1
.endif
