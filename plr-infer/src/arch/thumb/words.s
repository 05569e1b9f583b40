@ Moves, clears and compares runs of words.

.ifdef .Lhelium

@ r0 where the words go, r1 where they come from, r2 their count.
plr_function move_words
    push {lr}
    dlstp.32 lr, r2
1:  vldrw.32 q0, [r1], #16
    vstrw.32 q0, [r0], #16
    letp lr, 1b
    pop {pc}
plr_end move_words

@ r0 words, r1 their count.
plr_function clear_words
    push {lr}
    vmov.i32 q0, #0
    wlstp.32 lr, r1, 2f
1:  vstrw.32 q0, [r0], #16
    letp lr, 1b
2:  pop {pc}
plr_end clear_words

@ r0 the highest bytes so far, r1 further bytes, r2 their count in words.
plr_function keep_highest
    push {lr}
    dlstp.32 lr, r2
1:  vldrw.32 q0, [r0]
    vldrw.32 q1, [r1], #16
    vmax.u8 q0, q0, q1
    vstrw.32 q0, [r0], #16
    letp lr, 1b
    pop {pc}
plr_end keep_highest

.else

@ r0 where the words go, r1 where they come from, r2 their count. Eight go at once while they last.
plr_function move_words
    push {r4-r6, lr}
    b 2f
1:  .rept 2
        ldm r1!, {r3-r6}
        stm r0!, {r3-r6}
    .endr
2:  subs r2, #8
    bhs 1b
    lsls r2, #30
    bcc 3f
    ldm r1!, {r3-r6}
    stm r0!, {r3-r6}
3:  lsls r2, #1
    bcc 4f
    ldm r1!, {r3, r4}
    stm r0!, {r3, r4}
4:  beq 5f
    ldr r3, [r1]
    str r3, [r0]
5:  pop {r4-r6, pc}
plr_end move_words

@ r0 words, r1 their count.
plr_function clear_words
    plr_clear r2, r3
    b 2f
1:  stm r0!, {r2, r3}
    stm r0!, {r2, r3}
2:  subs r1, #4
    bhs 1b
    lsls r1, #31
    bcc 3f
    stm r0!, {r2, r3}
3:  beq 4f
    str r2, [r0]
4:  bx lr
plr_end clear_words

.if .Ldsp
@ r0 the highest bytes so far, r1 further bytes, r2 their count in words.
plr_function keep_highest
    push {r4, lr}
1:  ldr r3, [r0]
    ldr r4, [r1], #4
    usub8 r12, r3, r4
    sel r3, r3, r4
    str r3, [r0], #4
    subs r2, #1
    bne 1b
    pop {r4, pc}
plr_end keep_highest
.endif

.endif
