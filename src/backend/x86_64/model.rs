//! Which core this is, for choices between kernels that are all correct on it.

use core::arch::x86_64::__cpuid;
use core::sync::atomic::{AtomicU8, Ordering};

/// Zen 5 dispatches eight instructions a cycle, enough to feed its integer and vector units at once.
pub(super) fn is_zen_5_or_later() -> bool {
    const UNKNOWN: u8 = 2;
    // CPUID takes microseconds in a virtual machine.
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);
    if ANSWER.load(Ordering::Relaxed) == UNKNOWN {
        ANSWER.store(amd_family().is_some_and(|family| family >= 0x1a).into(), Ordering::Relaxed);
    }
    ANSWER.load(Ordering::Relaxed) == 1
}

fn amd_family() -> Option<u32> {
    if cfg!(any(miri, target_env = "sgx")) {
        return None;
    }
    #[allow(unused_unsafe, reason = "newer compilers make `__cpuid` safe")]
    // SAFETY: outside an SGX enclave, every x86-64 CPU answers these two leaves.
    let (vendor, version) = unsafe { (__cpuid(0).ebx, __cpuid(1).eax) };
    (vendor.to_le_bytes() == *b"Auth").then_some((version >> 8 & 0xf) + (version >> 20 & 0xff))
}
