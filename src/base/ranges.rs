//! The parameters that kernels specialise on, and the ranges that they give the coefficients.

use super::{N, Q};

/// Bits dropped from t.
pub(crate) const D: u32 = 13;
/// Bytes in one packed polynomial of t1.
pub(crate) const T1_BYTES: usize = packed_len(10);
/// Bytes in one packed polynomial of t0.
pub(crate) const T0_BYTES: usize = packed_len(D as usize);

/// Bounds ‖c·s‖∞ in every parameter set.
pub(crate) const MAX_BETA: i32 = 196;

const fn packed_len(bits: usize) -> usize {
    N * bits / 8
}

/// η: s1 and s2 lie in [−η, η].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Eta {
    Two = 2,
    Four = 4,
}

impl Eta {
    pub(crate) const fn value(self) -> i32 {
        self as i32
    }

    pub(crate) const fn packed_len(self) -> usize {
        match self {
            Self::Two => packed_len(3),
            Self::Four => packed_len(4),
        }
    }

    /// CoeffFromHalfByte (Algorithm 15): the first draw that it discards, and its value for the
    /// others. The table is for a shuffle within a register, so that no address depends on a draw.
    #[cfg(vector_backends)]
    pub(crate) const fn half_byte_table(self) -> (i8, &'static [i8; 16]) {
        match self {
            Self::Two => (15, &[2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 0]),
            Self::Four => (9, &[4, 3, 2, 1, 0, -1, -2, -3, -4, 0, 0, 0, 0, 0, 0, 0]),
        }
    }

    /// How many values in [−η, η] can be added up in an `i8`.
    pub(crate) const fn terms_per_byte(self) -> usize {
        match self {
            Self::Two => 127 / 2,
            Self::Four => 127 / 4,
        }
    }
}

/// γ1: y lies in (−γ1, γ1].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gamma1 {
    Pow17 = 1 << 17,
    Pow19 = 1 << 19,
}

impl Gamma1 {
    pub(crate) const fn value(self) -> i32 {
        self as i32
    }

    pub(crate) const fn packed_len(self) -> usize {
        match self {
            Self::Pow17 => packed_len(18),
            Self::Pow19 => packed_len(20),
        }
    }
}

/// γ2, a fraction of q − 1: low bits lie in [−γ2, γ2].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gamma2 {
    Over88 = (Q as isize - 1) / 88,
    Over32 = (Q as isize - 1) / 32,
}

impl Gamma2 {
    pub(crate) const fn value(self) -> i32 {
        self as i32
    }

    /// Bytes in one packed polynomial of w1.
    pub(crate) const fn packed_len(self) -> usize {
        match self {
            Self::Over88 => packed_len(6),
            Self::Over32 => packed_len(4),
        }
    }

    pub(crate) const fn divider(self) -> Divider {
        match self {
            Self::Over88 => const { Divider::new(Self::Over88, 8) },
            Self::Over32 => const { Divider::new(Self::Over32, 9) },
        }
    }
}

/// Computes ⌈r / γ2⌉ for r in [−β, q + β) with a 16-bit multiplication, as
/// `((r + γ2 − 1) >> 8) · multiplier >> (16 + shift)`.
///
/// Half of that quotient is HighBits(r), with `modulus` standing for 0, and for r in [0, q) its
/// lowest bit tells whether LowBits(r) is positive.
#[derive(Clone, Copy)]
pub(crate) struct Divider {
    pub(crate) gamma2: i32,
    pub(crate) multiplier: u16,
    pub(crate) shift: i32,
    /// (q − 1) / 2γ2, the number of values that the high bits take.
    pub(crate) modulus: i32,
}

impl Divider {
    const fn new(gamma2: Gamma2, shift: i32) -> Self {
        let gamma2 = gamma2.value();
        let (divisor, scale) = (gamma2 >> 8, 1 << (16 + shift));
        let multiplier = scale / divisor + 1;
        let largest = (Q + MAX_BETA + gamma2 - 2) >> 8;
        assert!(divisor << 8 == gamma2 && largest < 1 << 16 && multiplier < 1 << 16);
        assert!(largest * (multiplier * divisor - scale) < scale, "the quotient must be exact");
        Self { gamma2, multiplier: multiplier as u16, shift, modulus: (Q - 1) / (2 * gamma2) }
    }
}
