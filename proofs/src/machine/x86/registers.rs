//! The registers and the conditions by their x86 names.

use anyhow::{Result, bail};
use iced_x86::{ConditionCode, Register};

use crate::machine::{Cpu, Flags};
use crate::term::{Sign, Term};

impl Flags {
    pub fn condition(self, code: ConditionCode) -> Result<Term> {
        use ConditionCode as C;
        let either = |less: Option<Term>, equal: Option<Term>| Some(less?.or_equal(equal?));
        let flag = match code {
            C::e | C::ne => self.zero,
            C::b | C::ae => self.carry,
            C::s | C::ns => self.sign,
            C::l | C::ge => self.less,
            C::be | C::a => either(self.carry, self.zero),
            C::le | C::g => either(self.less, self.zero),
            C::o | C::no => self.less.zip(self.sign).map(|(less, sign)| less ^ sign),
            _ => None,
        };
        let Some(flag) = flag else { bail!("the model does not know the flags for {code:?} here") };
        Ok(if matches!(code, C::ne | C::ae | C::ns | C::ge | C::a | C::g | C::no) { !flag } else { flag })
    }
}

fn lowest_bit(register: Register) -> u32 {
    if matches!(register, Register::AH | Register::BH | Register::CH | Register::DH) { 8 } else { 0 }
}

impl Cpu {
    pub fn integer(&self, register: Register) -> Term {
        self.integers[register.full_register().number()]
            .slice(lowest_bit(register), 8 * register.size() as u32)
    }

    pub fn set_integer(&mut self, register: Register, value: Term) {
        assert_eq!(value.width(), 8 * register.size() as u32);
        let whole = &mut self.integers[register.full_register().number()];
        *whole = if value.width() >= 32 {
            value.extend(Sign::Unsigned, 64)
        } else {
            let (low, high) = (lowest_bit(register), lowest_bit(register) + value.width());
            let below = (low > 0).then(|| whole.slice(0, low));
            Term::concat(below.into_iter().chain([value, whole.slice(high, 64 - high)]))
        };
    }
}
