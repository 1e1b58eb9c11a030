//! Which Keccak kernels this core has, and which suit it. NEON itself is a feature of the target.

/// Its field is private, so only the detection in this file can claim the SHA-3 instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Neon(Sha3);

/// How much of Keccak goes to the SHA-3 instructions. Each but `Absent` proves that the CPU has them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sha3 {
    Absent,
    /// Neoverse V1 and V2 have them on one of their four vector units, so the other three do the logic.
    ForRotations,
    ForAll,
}

impl Neon {
    pub(crate) fn detect() -> Self {
        cpufeatures::new!(features, "sha3");
        Self(match features::get() {
            false => Sha3::Absent,
            true if is_neoverse_v1_or_v2() => Sha3::ForRotations,
            true => Sha3::ForAll,
        })
    }

    pub(super) fn sha3(self) -> Sha3 {
        self.0
    }

    #[cfg(any(test, feature = "_internals"))]
    pub(crate) fn tunings() -> impl Iterator<Item = Self> {
        let count = if Self::detect().0 == Sha3::Absent { 1 } else { usize::MAX };
        [Sha3::Absent, Sha3::ForRotations, Sha3::ForAll].into_iter().take(count).map(Self)
    }
}

#[cfg(all(target_os = "linux", not(miri)))]
fn is_neoverse_v1_or_v2() -> bool {
    use core::sync::atomic::{AtomicU64, Ordering};

    const UNKNOWN: u64 = u64::MAX;
    // Reading the register traps to the kernel.
    static MAIN_ID: AtomicU64 = AtomicU64::new(UNKNOWN);
    let mut id = MAIN_ID.load(Ordering::Relaxed);
    if id == UNKNOWN {
        id = 0;
        // SAFETY: `getauxval` takes any key, and with that bit Linux promises to answer the instruction.
        unsafe {
            if libc::getauxval(libc::AT_HWCAP) & libc::HWCAP_CPUID != 0 {
                core::arch::asm!("mrs {}, midr_el1", out(reg) id, options(nomem, nostack, preserves_flags));
            }
        }
        MAIN_ID.store(id, Ordering::Relaxed);
    }
    let (implementer, part) = (id >> 24 & 0xff, id >> 4 & 0xfff);
    implementer == u64::from(b'A') && matches!(part, 0xd40 | 0xd4f)
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn is_neoverse_v1_or_v2() -> bool {
    false
}
