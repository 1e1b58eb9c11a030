// Keccak-f[1600] on one state in the integer registers ("x1"), on four interleaved states in the
// AVX2 registers ("x4"), or on both at once. Intel syntax, System V calling convention.
//
//   rdi  the single state          rdx  scratch: 800 bytes for x4, then 200 for x1
//   rsi  the four states           rcx  128 bytes of constants per pair of rounds
//
// A round reads the state from one buffer and writes it to the other, a row at a time, so each word
// is loaded and stored once. The names are those of FIPS 202: C is the parity of a column, D what
// theta adds to it, and B a row after rho and pi.
//
// The declarations and the argument for soundness are in src/backend/x86_64/asm/mod.rs.

.ifndef MLDSA_KECCAK_MACROS
.set MLDSA_KECCAK_MACROS, 1

// The order of the rows, and of the steps within one, came from a search that scored each
// candidate on a Zen 3 and in llvm-mca's Skylake model.
.set MLDSA_FIRST_ROW, 3
.set MLDSA_LAST_ROW, 4

// ---- Four states: 184 vector operations and 25 stores a round ----------------------------------
// C is in ymm0-4, D in ymm5-9, B in ymm10-14, and ymm15 is a temporary.

.macro x4_parity c, x
    vmovdqa \c, [rsi + 32 * \x]
    .irp y, 1, 2, 3, 4
        vpxor \c, \c, [rsi + 32 * (\x + 5 * \y)]
    .endr
.endm

// d = left ^ (right <<< 1). Adding spares the shift ports.
.macro x4_theta d, left, right
    vpsrlq ymm15, \right, 63
    vpaddq \d, \right, \right
    vpxor \d, \d, \left
    vpxor \d, \d, ymm15
.endm

// b = (from[word] ^ D[word mod 5]) <<< bits
.macro x4_rho b, from, word, bits
    .if \word % 5 == 0
        vpxor \b, ymm5, [\from + 32 * \word]
    .elseif \word % 5 == 1
        vpxor \b, ymm6, [\from + 32 * \word]
    .elseif \word % 5 == 2
        vpxor \b, ymm7, [\from + 32 * \word]
    .elseif \word % 5 == 3
        vpxor \b, ymm8, [\from + 32 * \word]
    .else
        vpxor \b, ymm9, [\from + 32 * \word]
    .endif
    .if \bits == 8
        vpshufb \b, \b, [rcx + 64]
    .elseif \bits == 56
        vpshufb \b, \b, [rcx + 96]
    .elseif \bits != 0
        .if \bits == 1
            vpaddq ymm15, \b, \b
        .else
            vpsllq ymm15, \b, \bits
        .endif
        vpsrlq \b, \b, 64 - \bits
        vpor \b, \b, ymm15
    .endif
.endm

// to[word] = b0 ^ (~b1 & b2), which also goes into the next round's parity c.
.macro x4_chi to, word, c, b0, b1, b2, iota
    .if \word / 5 == MLDSA_FIRST_ROW
        vpandn \c, \b1, \b2
        vpxor \c, \c, \b0
        vmovdqa [\to + 32 * (\word)], \c
    .else
        vpandn ymm15, \b1, \b2
        vpxor ymm15, ymm15, \b0
        .if \word == 0
            vpxor ymm15, ymm15, [rcx + \iota]
        .endif
        vmovdqa [\to + 32 * (\word)], ymm15
        vpxor \c, \c, ymm15
    .endif
.endm

.macro x4_row from, to, iota, y, w0, r0, w1, r1, w2, r2, w3, r3, w4, r4
    .if \y == MLDSA_FIRST_ROW
        x4_theta ymm5, ymm4, ymm1
        x4_theta ymm6, ymm0, ymm2
        x4_theta ymm8, ymm2, ymm4
        x4_theta ymm9, ymm3, ymm0
        x4_theta ymm7, ymm1, ymm3
    .endif
    x4_rho ymm11, \from, \w1, \r1
    x4_rho ymm14, \from, \w4, \r4
    x4_rho ymm10, \from, \w0, \r0
    x4_rho ymm12, \from, \w2, \r2
    x4_rho ymm13, \from, \w3, \r3
    x4_chi \to, (5*\y+4), ymm4, ymm14, ymm10, ymm11, \iota
    x4_chi \to, (5*\y+1), ymm1, ymm11, ymm12, ymm13, \iota
    x4_chi \to, (5*\y+2), ymm2, ymm12, ymm13, ymm14, \iota
    x4_chi \to, (5*\y+0), ymm0, ymm10, ymm11, ymm12, \iota
    x4_chi \to, (5*\y+3), ymm3, ymm13, ymm14, ymm10, \iota
.endm

// ---- One state: 175 instructions a round -------------------------------------------------------
// D is in r8-r12, B in rax, rbx, rbp, r13 and r14, and r15 is a temporary. Between rounds the
// registers of B hold the last row, and become C.

.macro x1_parity from, y
    xor rax, [\from + 8 * (5 * \y + 0)]
    xor rbp, [\from + 8 * (5 * \y + 2)]
    xor r14, [\from + 8 * (5 * \y + 4)]
    xor r13, [\from + 8 * (5 * \y + 3)]
    xor rbx, [\from + 8 * (5 * \y + 1)]
.endm

.macro x1_theta d, left, right
    rorx \d, \right, 63
    xor \d, \left
.endm

.macro x1_rho b, from, word, bits
    mov \b, [\from + 8 * \word]
    .if \word % 5 == 0
        xor \b, r8
    .elseif \word % 5 == 1
        xor \b, r9
    .elseif \word % 5 == 2
        xor \b, r10
    .elseif \word % 5 == 3
        xor \b, r11
    .else
        xor \b, r12
    .endif
    .if \bits != 0
        rorx \b, \b, 64 - \bits
    .endif
.endm

// The last row is the last use of D, so it can be built in the registers of D.
.macro x1_rho_in_place d, from, word, bits
    xor \d, [\from + 8 * \word]
    rorx \d, \d, 64 - \bits
.endm

.macro x1_chi to, word, out, b0, b1, b2, iota
    andn \out, \b1, \b2
    xor \out, \b0
    .if \word == 0
        xor \out, [rcx + \iota]
    .endif
    mov [\to + 8 * (\word)], \out
.endm

.macro x1_row from, to, iota, y, w0, r0, w1, r1, w2, r2, w3, r3, w4, r4
    .if \y == MLDSA_FIRST_ROW
        .irp stored, 3, 0, 2, 1
            x1_parity \from, \stored
        .endr
        x1_theta r12, r13, rax
        x1_theta r10, rbx, r13
        x1_theta r8, r14, rbx
        x1_theta r11, rbp, r14
        x1_theta r9, rax, rbp
    .endif
    .if \y != MLDSA_LAST_ROW
        x1_rho rax, \from, \w0, \r0
        x1_rho rbx, \from, \w1, \r1
        x1_rho r13, \from, \w3, \r3
        x1_rho r14, \from, \w4, \r4
        x1_chi \to, (5*\y+4), r15, r14, rax, rbx, \iota
        x1_rho rbp, \from, \w2, \r2
        x1_chi \to, (5*\y+2), r15, rbp, r13, r14, \iota
        x1_chi \to, (5*\y+0), r15, rax, rbx, rbp, \iota
        x1_chi \to, (5*\y+1), r15, rbx, rbp, r13, \iota
        x1_chi \to, (5*\y+3), r15, r13, r14, rax, \iota
    .else
        x1_rho_in_place r9, \from, \w4, \r4
        x1_rho_in_place r10, \from, \w0, \r0
        x1_rho_in_place r12, \from, \w2, \r2
        x1_rho_in_place r8, \from, \w3, \r3
        x1_rho_in_place r11, \from, \w1, \r1
        x1_chi \to, (5*\y+4), r14, r9, r10, r11, \iota
        x1_chi \to, (5*\y+1), rbx, r11, r12, r8, \iota
        x1_chi \to, (5*\y+0), rax, r10, r11, r12, \iota
        x1_chi \to, (5*\y+3), r13, r8, r9, r10, \iota
        x1_chi \to, (5*\y+2), rbp, r12, r8, r9, \iota
    .endif
.endm

// ---- The permutation ---------------------------------------------------------------------------

// rdi and rdx are moved so that every word of the single state is within a one-byte displacement.
.macro keccak_row x1, x4, odd, row:vararg
    .if \x4 && \odd
        x4_row rdx-896, rsi, 32, \row
    .elseif \x4
        x4_row rsi, rdx-896, 0, \row
    .endif
    .if \x1 && \odd
        x1_row rdx-96, rdi-96, 32, \row
    .elseif \x1
        x1_row rdi-96, rdx-96, 0, \row
    .endif
.endm

// Each row of the output, then the five words that pi moves into it, each with its rotation.
.macro keccak_round x1, x4, odd
    keccak_row \x1, \x4, \odd, 3,   4, 27,   5, 36,  11, 10,  17, 15,  23, 56
    keccak_row \x1, \x4, \odd, 0,   0,  0,   6, 44,  12, 43,  18, 21,  24, 14
    keccak_row \x1, \x4, \odd, 2,   1,  1,   7,  6,  13, 25,  19,  8,  20, 18
    keccak_row \x1, \x4, \odd, 1,   3, 28,   9, 20,  10,  3,  16, 45,  22, 61
    keccak_row \x1, \x4, \odd, 4,   2, 62,   8, 55,  14, 39,  15, 41,  21,  2
.endm

.macro keccak_kernel x1, x4
    .if \x1
        .irp saved, rbx, rbp, r12, r13, r14, r15
            push \saved
        .endr
        mov rax, [rdi + 8 * (5 * MLDSA_LAST_ROW + 0)]
        mov rbx, [rdi + 8 * (5 * MLDSA_LAST_ROW + 1)]
        mov rbp, [rdi + 8 * (5 * MLDSA_LAST_ROW + 2)]
        mov r13, [rdi + 8 * (5 * MLDSA_LAST_ROW + 3)]
        mov r14, [rdi + 8 * (5 * MLDSA_LAST_ROW + 4)]
        add rdi, 96
    .endif
    .if \x4
        .irp x, 0, 1, 2, 3, 4
            x4_parity ymm\x, \x
        .endr
    .endif
    add rdx, 896

    .p2align 5
2:
    keccak_round \x1, \x4, 0
    keccak_round \x1, \x4, 1
    sub rcx, -128
    cmp qword ptr [rcx], 0
    jne 2b

    .if \x4
        vzeroupper
    .endif
    .if \x1
        .irp saved, r15, r14, r13, r12, rbp, rbx
            pop \saved
        .endr
    .endif
    ret
.endm

.endif
