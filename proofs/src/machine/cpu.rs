//! The registers and the flags, as many and as wide as any architecture has.

use std::array::from_fn;

use crate::term::{Byte, Term, spread};

#[derive(Clone)]
pub struct Cpu {
    pub integers: [Term; 32],
    pub vectors: [[Byte; 64]; 32],
    pub masks: [Term; 8],
    pub flags: Flags,
}

/// A flag is `None` where the manual leaves it undefined or the model does not compute it.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub zero: Option<Term>,
    /// After a subtraction, the borrow.
    pub carry: Option<Term>,
    pub sign: Option<Term>,
    /// Whether the sign differs from the overflow.
    pub less: Option<Term>,
}

impl Flags {
    /// For a result that neither carried nor overflowed.
    pub fn of_logic(result: Term) -> Self {
        let sign = Some(result.top_bit());
        Self {
            zero: Some(result.equals(result.like(0))),
            carry: Some(Term::constant(0, 1)),
            sign,
            less: sign,
        }
    }
}

impl Cpu {
    pub fn unknown() -> Self {
        let vector = |_| spread([(); 8].map(|()| Term::unknown(64))).try_into().expect("eight words");
        Self {
            integers: from_fn(|_| Term::unknown(64)),
            vectors: from_fn(vector),
            masks: from_fn(|_| Term::unknown(64)),
            flags: Flags::default(),
        }
    }
}
