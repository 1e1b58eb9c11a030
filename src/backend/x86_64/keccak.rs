//! Keccak-f\[1600\] (FIPS 202, section 3), written once for any word: a `u64`, or a vector of them.

use crate::backend::State;

/// The constants of ι, from the shift register of FIPS 202's Algorithm 5.
pub(super) const ROUND_CONSTANTS: [u64; 24] = {
    let mut constants = [0; 24];
    let mut register: u8 = 1;
    let mut step = 0;
    while step < 24 * 7 {
        constants[step / 7] |= (register as u64 & 1) << ((1 << (step % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        step += 1;
    }
    constants
};

/// The body of a permutation of `$state`, an array of 25 words, from the names of five operations
/// on words. It is a macro so that it takes on the target features of the function around it.
#[rustfmt::skip]
macro_rules! permutation {
    ($state:expr, $xor:ident, $and_not:ident, $rotate:ident, $splat:ident) => {{
        // Row y of the output: θ, ρ and π on the five words that land in it, then χ.
        macro_rules! row {
            ($from:ident, $to:ident, $d:ident, $y:literal:
             $i0:literal $r0:literal, $i1:literal $r1:literal, $i2:literal $r2:literal,
             $i3:literal $r3:literal, $i4:literal $r4:literal) => {
                let b = [
                    $rotate::<$r0>($xor($from[$i0], $d[$i0 % 5])),
                    $rotate::<$r1>($xor($from[$i1], $d[$i1 % 5])),
                    $rotate::<$r2>($xor($from[$i2], $d[$i2 % 5])),
                    $rotate::<$r3>($xor($from[$i3], $d[$i3 % 5])),
                    $rotate::<$r4>($xor($from[$i4], $d[$i4 % 5])),
                ];
                for x in 0..5 {
                    $to[5 * $y + x] = $xor(b[x], $and_not(b[(x + 1) % 5], b[(x + 2) % 5]));
                }
            };
        }
        macro_rules! round {
            ($from:ident, $to:ident, $constant:expr) => {
                let mut c = [$from[0], $from[1], $from[2], $from[3], $from[4]];
                for i in 5..25 {
                    c[i % 5] = $xor(c[i % 5], $from[i]);
                }
                let mut d = c;
                for x in 0..5 {
                    d[x] = $xor(c[(x + 4) % 5], $rotate::<1>(c[(x + 1) % 5]));
                }
                row!($from, $to, d, 0:  0  0,  6 44,  12 43,  18 21,  24 14);
                row!($from, $to, d, 1:  3 28,  9 20,  10  3,  16 45,  22 61);
                row!($from, $to, d, 2:  1  1,  7  6,  13 25,  19  8,  20 18);
                row!($from, $to, d, 3:  4 27,  5 36,  11 10,  17 15,  23 56);
                row!($from, $to, d, 4:  2 62,  8 55,  14 39,  15 41,  21  2);
                $to[0] = $xor($to[0], $splat($constant));
            };
        }

        let even = $state;
        let mut odd = [$splat(0); 25];
        for &[first, second] in $crate::backend::x86_64::keccak::ROUND_CONSTANTS.as_chunks().0 {
            round!(even, odd, first);
            round!(odd, even, second);
        }
    }};
}
pub(super) use permutation;

/// One state on the integer units, where BMI gives `andn` and `rorx`.
#[cfg_attr(all(asm_kernels, not(test)), allow(dead_code))]
#[target_feature(enable = "bmi1,bmi2")]
pub(super) fn permute(state: &mut State) {
    use core::convert::identity;
    use core::ops::BitXor;

    fn and_not(a: u64, b: u64) -> u64 {
        !a & b
    }

    fn rotate<const BITS: i32>(a: u64) -> u64 {
        a.rotate_left(BITS as u32)
    }

    let xor = u64::bitxor;
    permutation!(state, xor, and_not, rotate, identity);
}
