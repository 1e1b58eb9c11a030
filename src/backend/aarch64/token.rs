//! Which Keccak kernels this core has, and which suit it. NEON itself is a feature of the target.

/// Its field is private, so only the detection in this file can claim the SHA-3 instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Neon(Permutations);

/// How two states are permuted. The last two prove that the CPU has the SHA-3 instructions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Permutations {
    /// One after the other. Neoverse N1 and V2 have three integer units for every two vector units.
    Scalar,
    Plain,
    /// Neoverse V1 has SHA-3 on one of its four vector units, so the other three do the logic.
    Sha3Rotations,
    Sha3,
}

// Arm's numbers for its cores.
const NEOVERSE_N1: u64 = 0xd0c;
const NEOVERSE_V1: u64 = 0xd40;
const NEOVERSE_V2: u64 = 0xd4f;

impl Neon {
    pub(crate) fn detect() -> Self {
        Self::for_core(has_sha3(), main_id())
    }

    fn for_core(has_sha3: bool, main_id: u64) -> Self {
        let (implementer, part) = ((main_id >> 24) as u8, main_id >> 4 & 0xfff);
        Self(match (has_sha3, implementer, part) {
            (_, b'A', NEOVERSE_N1 | NEOVERSE_V2) => Permutations::Scalar,
            (false, ..) => Permutations::Plain,
            (true, b'A', NEOVERSE_V1) => Permutations::Sha3Rotations,
            (true, ..) => Permutations::Sha3,
        })
    }

    pub(super) fn permutations(self) -> Permutations {
        self.0
    }

    #[cfg(any(test, feature = "_internals"))]
    pub(crate) fn tunings() -> impl Iterator<Item = Self> {
        use Permutations::*;
        let count = if has_sha3() { 4 } else { 2 };
        [Scalar, Plain, Sha3Rotations, Sha3].into_iter().take(count).map(Self)
    }
}

fn has_sha3() -> bool {
    cpufeatures::new!(features, "sha3");
    features::get()
}

/// The register MIDR_EL1, or 0 where it cannot be read.
#[cfg(all(target_os = "linux", not(miri)))]
fn main_id() -> u64 {
    use core::sync::atomic::{AtomicU64, Ordering};

    const UNKNOWN: u64 = u64::MAX;
    // Reading it traps to the kernel.
    static FOUND: AtomicU64 = AtomicU64::new(UNKNOWN);
    let mut id = FOUND.load(Ordering::Relaxed);
    if id == UNKNOWN {
        id = 0;
        // SAFETY: `getauxval` takes any key, and with that bit Linux promises to answer the instruction.
        unsafe {
            if libc::getauxval(libc::AT_HWCAP) & libc::HWCAP_CPUID != 0 {
                core::arch::asm!("mrs {}, midr_el1", out(reg) id, options(nomem, nostack, preserves_flags));
            }
        }
        FOUND.store(id, Ordering::Relaxed);
    }
    id
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn main_id() -> u64 {
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_core_gets_its_kernels_and_none_gets_what_it_lacks() {
        let (n1, v1, v2, m1) = (0x413f_d0c1, 0x411f_d401, 0x410f_d4f1, 0x611f_0231);
        assert!(Neon::for_core(false, n1).0 == Permutations::Scalar);
        assert!(Neon::for_core(true, v2).0 == Permutations::Scalar);
        assert!(Neon::for_core(true, v1).0 == Permutations::Sha3Rotations);
        assert!([m1, 0].iter().all(|&id| Neon::for_core(true, id).0 == Permutations::Sha3));
        assert!([v1, m1, 0].iter().all(|&id| Neon::for_core(false, id).0 == Permutations::Plain));
    }
}
