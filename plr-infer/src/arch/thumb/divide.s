@ Long division for the M0, a tenth of the size of the compiler's.
@
@ r0 the dividend and r1 the divisor, both below 2^31; r2 a bit of the quotient, r3 the quotient.

plr_function divide
    movs r2, #2
    lsls r1, r1, #1
    lsrs r3, r0, #1
    b 2f
1:  lsls r1, r1, #2
    lsls r2, r2, #2
2:  cmp r1, r3
    bls 1b
    movs r3, #0
3:  cmp r0, r1
    blo 4f
    subs r0, r0, r1
    adds r3, r2
4:  lsrs r1, r1, #1
    lsrs r2, r2, #1
    bne 3b
    movs r0, r3
    bx lr
plr_end divide
