//! What the CPU says about itself.

pub use arch::{features, name, ticks};

#[cfg(target_arch = "x86_64")]
mod arch {
    pub fn name() -> String {
        let brand = raw_cpuid::CpuId::new().get_processor_brand_string();
        brand.map_or("x86_64".into(), |brand| brand.as_str().trim().into())
    }

    /// The features that matter to a backend and that both the CPU and the OS support.
    pub fn features() -> Vec<&'static str> {
        macro_rules! detect {
            ($($name:tt)*) => { [$(is_x86_feature_detected!($name).then_some($name)),*] };
        }
        let found = detect!(
            "sse3" "ssse3" "sse4.1" "sse4.2" "popcnt" "bmi1" "bmi2" "avx" "avx2" "fma" "f16c"
            "avx512f" "avx512bw" "avx512vl" "avx512vbmi" "avx512vbmi2" "avx512vnni"
        );
        found.into_iter().flatten().collect()
    }

    /// The time-stamp counter, which counts reference cycles whatever the core's clock does.
    pub fn ticks() -> Option<u64> {
        Some(safe_arch::read_timestamp_counter())
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod arch {
    pub fn name() -> String {
        std::env::consts::ARCH.into()
    }

    #[cfg(target_arch = "aarch64")]
    pub fn features() -> Vec<&'static str> {
        macro_rules! detect {
            ($($name:tt)*) => { [$(std::arch::is_aarch64_feature_detected!($name).then_some($name)),*] };
        }
        detect!("neon" "sha3" "dit").into_iter().flatten().collect()
    }

    #[cfg(not(target_arch = "aarch64"))]
    pub fn features() -> Vec<&'static str> {
        Vec::new()
    }

    pub fn ticks() -> Option<u64> {
        None
    }
}
