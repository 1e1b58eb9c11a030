// Twelve rounds of Keccak-f[1600] on 16 bit-sliced states, alone or beside all 24 rounds on one state
// in the integer registers. It builds on keccak_one.s, and avx2/sliced.rs explains the slices.
//
//   rdi  the single state, then 200 bytes of scratch     rdx  scratch of the same size as the slices
//   rsi  the slices: 25 words, then the five of D         rcx  128 bytes of constants per round
//
// A round reads one buffer and writes the other, a quarter of each word at a time, and leaves the next
// round's D there too. B is in ymm0-4, and ymm5 is a temporary: the low registers make shorter
// instructions. The parities C are in ymm6-10, and ymm11-15 each hold a quarter of one column's D.

// b = quarter j of (word ^ D[word mod 5]) <<< bits. The assembler notes which quarter of D each register
// has, and so spares a third of their loads.
.macro mldsa_x16_rho b, j, word, bits
    .irp d, 11, 12, 13, 14, 15
        .if \d == 11 + \word % 5
            mldsa_x16_add_d \b, \d, \word, ((\j+64-\bits)%4)
        .endif
    .endr
    .if (\bits + 3 - \j) / 4 % 16
        vpalignr \b, \b, \b, 16 - (\bits + 3 - \j) / 4
    .endif
.endm

.macro mldsa_x16_add_d b, d, word, quarter
    .if .Lmldsa_quarter_in_ymm\d != \quarter
        vmovdqa ymm\d, [rsi + 128 * (25 + \word % 5) + 32 * \quarter]
        .set .Lmldsa_quarter_in_ymm\d, \quarter
    .endif
    vpxor \b, ymm\d, [rsi + 128 * \word + 32 * \quarter]
.endm

// Quarter j of a word becomes b0 ^ (~b1 & b2), which also goes into the next round's parity c.
.macro mldsa_x16_chi j, word, c, b0, b1, b2
    .if \word < 5
        vpandn \c, \b1, \b2
        vpxor \c, \c, \b0
        // Iota has no bit in quarter 2.
        .if \word == 0 && \j != 2
            vpxor \c, \c, [rcx + 32 * (\j - \j / 3)]
        .endif
        vmovdqa [rdx + 128 * \word + 32 * \j], \c
    .else
        vpandn ymm5, \b1, \b2
        vpxor ymm5, ymm5, \b0
        vmovdqa [rdx + 128 * \word + 32 * \j], ymm5
        vpxor \c, \c, ymm5
    .endif
.endm

// Row y of quarter j, if that is the one wanted. The single state does a round for every two quarters,
// so a row for every two rows.
.macro mldsa_x16_row x1, j, wanted, y, w0, r0, w1, r1, w2, r2, w3, r3, w4, r4
    .if \y == \wanted
        mldsa_x16_rho ymm0, \j, \w0, \r0
        mldsa_x16_rho ymm1, \j, \w1, \r1
        mldsa_x16_rho ymm2, \j, \w2, \r2
        mldsa_x16_rho ymm3, \j, \w3, \r3
        mldsa_x16_rho ymm4, \j, \w4, \r4
        mldsa_x16_chi \j, (5*\y+0), ymm6, ymm0, ymm1, ymm2
        mldsa_x16_chi \j, (5*\y+1), ymm7, ymm1, ymm2, ymm3
        mldsa_x16_chi \j, (5*\y+2), ymm8, ymm2, ymm3, ymm4
        mldsa_x16_chi \j, (5*\y+3), ymm9, ymm3, ymm4, ymm0
        mldsa_x16_chi \j, (5*\y+4), ymm10, ymm4, ymm0, ymm1
        .if \x1
            mldsa_rows mldsa_x16_beside, \j, \y
        .endif
    .endif
.endm

// Row y of the single state, if it goes after that row of quarter j.
.macro mldsa_x16_beside j, after, y, row:vararg
    .if (\j % 2 == 0 && ((\after == 0 && \y == 3) || (\after == 4 && \y == 0) || (\after == 1 && \y == 2))) || (\j % 2 == 1 && ((\after == 3 && \y == 1) || (\after == 2 && \y == 4)))
        .if \j < 2
            mldsa_x1_row rdi-200, rdi, 96, \y, \row
        .else
            mldsa_x1_row rdi, rdi-200, 104, \y, \row
        .endif
    .endif
.endm

// Quarter j of D[x] is that of C[x - 1], `left`, plus quarter j - 1 of C[x + 1], `right`, which wraps round
// with a turn. Whichever comes first waits in D's place. Quarter 0 of `right` waits as D[x + 2]'s `left`.
.macro mldsa_x16_theta j, x, left, right
    .if \j == 0
        vmovdqa [rdx + 128 * (25 + \x)], \left
    .else
        .if \j == 1
            vpxor ymm5, \left, [rdx + 128 * (25 + (\x + 2) % 5)]
        .else
            vpxor ymm5, \left, [rdx + 128 * (25 + \x) + 32 * \j]
        .endif
        vmovdqa [rdx + 128 * (25 + \x) + 32 * \j], ymm5
    .endif
    .if \j == 3
        vpalignr ymm5, \right, \right, 15
        vpxor ymm5, ymm5, [rdx + 128 * (25 + \x)]
        vmovdqa [rdx + 128 * (25 + \x)], ymm5
    .elseif \j > 0
        vmovdqa [rdx + 128 * (25 + \x) + 32 * (\j + 1)], \right
    .endif
.endm

// In this order, a row most often needs the quarters of D that the last one did.
.macro mldsa_x16_quarter x1, j
    .irp y, 0, 3, 4, 2, 1
        mldsa_rows mldsa_x16_row, \x1, \j, \y
    .endr
    mldsa_x16_theta \j, 0, ymm10, ymm7
    mldsa_x16_theta \j, 1, ymm6, ymm8
    mldsa_x16_theta \j, 2, ymm7, ymm9
    mldsa_x16_theta \j, 3, ymm8, ymm10
    mldsa_x16_theta \j, 4, ymm9, ymm6
.endm

.macro mldsa_sliced x1
    .if \x1
        mldsa_save rbx, rbp, r12, r13, r14, r15
        mldsa_x1_begin rdi
        add rdi, 200
    .else
        mldsa_save
    .endif

    .p2align 5
2:
    .irp d, 11, 12, 13, 14, 15
        .set .Lmldsa_quarter_in_ymm\d, -1
    .endr
    .irp j, 0, 1, 2, 3
        mldsa_x16_quarter \x1, \j
    .endr
    xchg rsi, rdx
    sub rcx, -128
    cmp byte ptr [rcx - 16], 0
    je 2b

    vzeroupper
    .if \x1
        mldsa_return r15, r14, r13, r12, rbp, rbx
    .else
        mldsa_return
    .endif
.endm

.macro mldsa_forget_sliced
    .irp name, x16_rho, x16_add_d, x16_chi, x16_row, x16_beside, x16_theta, x16_quarter, sliced, forget_sliced
        .purgem mldsa_\name
    .endr
.endm
