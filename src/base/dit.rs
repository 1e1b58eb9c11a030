//! Arm's DIT bit. Only while it is set does the architecture promise that arithmetic takes the same time
//! for all operands. On some of Apple's cores it also stops a prefetcher that follows the data.

use core::arch::asm;

const DIT: u64 = 1 << 24;

/// The register by its number, which assemblers take whatever the target's features.
macro_rules! register {
    () => {
        "s3_3_c4_c2_5"
    };
}

/// While this lives, the bit is set on this thread.
pub(super) struct DataIndependentTiming {
    callers: u64,
}

impl DataIndependentTiming {
    #[inline(always)]
    pub(super) fn where_available() -> Option<Self> {
        cpufeatures::new!(dit, "dit");
        if !dit::get() {
            return None;
        }
        let callers: u64;
        // SAFETY: the CPU has the register, and it changes nothing but timing. The barriers keep later
        // instructions from running ahead of it. Without `nomem`, no work on memory moves across the block.
        unsafe {
            asm!(
                concat!("mrs {}, ", register!()), concat!("msr ", register!(), ", {}"), "dsb nsh", "isb",
                out(reg) callers, in(reg) DIT,
                options(nostack, preserves_flags),
            );
        }
        Some(Self { callers })
    }
}

impl Drop for DataIndependentTiming {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe {
            asm!(concat!("msr ", register!(), ", {}"), in(reg) self.callers, options(nostack, preserves_flags))
        };
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::base::wiping_stack;

    fn bit() -> u64 {
        let value: u64;
        // SAFETY: the caller found the feature.
        unsafe { asm!(concat!("mrs {}, ", register!()), out(reg) value, options(nostack)) };
        value
    }

    #[test]
    fn an_operation_on_secrets_sets_the_bit_and_restores_the_callers() {
        if !std::arch::is_aarch64_feature_detected!("dit") {
            assert!(DataIndependentTiming::where_available().is_none());
            return writeln!(std::io::stderr(), "this CPU has no DIT bit to set").unwrap();
        }
        assert_eq!([bit(), wiping_stack(bit), bit()], [0, DIT, 0]);
        let _callers = DataIndependentTiming::where_available();
        assert_eq!([wiping_stack(bit), bit()], [DIT; 2]);
    }
}
