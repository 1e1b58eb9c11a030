//! Whether a kernel's time depends on its secret operands, by the method of dudect (Reparaz, Balasch
//! and Verbauwhede): Welch's t-test between one fixed input and fresh random ones.

use std::hint::black_box;
use std::process::ExitCode;

use mldsa_simd::Backend;
use mldsa_simd::internals::{Kernel, kernels};

const SAMPLES: usize = 200_000;
const THRESHOLD: f64 = 10.0;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn ticks() -> u64 {
    use std::arch::x86_64::{_mm_lfence, _mm_mfence, _rdtsc};
    // SAFETY: every x86-64 CPU has these instructions.
    unsafe {
        _mm_mfence();
        _mm_lfence();
        let ticks = _rdtsc();
        _mm_lfence();
        ticks
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn ticks() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Xorshift: it only has to be fast, and to take the same time from any state.
fn generator(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    }
}

fn welch_t(kernel: &mut dyn Kernel) -> f64 {
    const FIXED_SEED: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut random = generator(0x2545_f491_4f6c_dd1d);
    let sample = |_| {
        let class = (random() >> 63) as usize;
        let seeds = black_box([FIXED_SEED, random().swap_bytes()]);
        kernel.load(&mut generator(seeds[class]));
        let start = ticks();
        kernel.run();
        (ticks() - start, class)
    };
    let mut samples: Vec<(u64, usize)> = (0..SAMPLES).map(sample).collect();
    // The slowest samples are interruptions. The cut is by time alone, so it favours neither class.
    let cut = samples.select_nth_unstable(SAMPLES * 9 / 10).1.0;

    let [(mean_0, error_0), (mean_1, error_1)] = [0, 1].map(|class| {
        let times: Vec<f64> =
            samples.iter().filter(|s| s.1 == class && s.0 <= cut).map(|s| s.0 as f64).collect();
        let n = times.len() as f64;
        let mean = times.iter().sum::<f64>() / n;
        (mean, times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (n - 1.0) / n)
    });
    (mean_0 - mean_1) / (error_0 + error_1).sqrt()
}

/// Branches on eight secret bits.
struct Leaky(u64);

impl Kernel for Leaky {
    fn name(&self) -> &'static str {
        "deliberate leak"
    }

    fn load(&mut self, random: &mut dyn FnMut() -> u64) {
        self.0 = random();
    }

    fn run(&mut self) {
        for bit in 0..8 {
            if black_box(self.0) >> bit & 1 == 1 {
                black_box(bit);
            }
        }
    }
}

fn main() -> ExitCode {
    let control = welch_t(&mut Leaky(0));
    println!("{:10}{:30}t = {control:7.1}", "", Leaky(0).name());
    let mut passed = control.abs() > THRESHOLD;
    for backend in Backend::available() {
        for mut kernel in kernels(backend) {
            let t = welch_t(&mut *kernel);
            println!("{backend:10}{:30}t = {t:7.1}", kernel.name());
            passed &= t.abs() <= THRESHOLD;
        }
    }
    for name in Backend::NAMES.iter().filter(|name| name.parse::<Backend>().is_err()) {
        println!("{name:10}skipped: it is not available here");
    }
    if !passed {
        println!("FAILED: |t| must exceed {THRESHOLD} for the deliberate leak, and for nothing else");
    }
    ExitCode::from(u8::from(!passed))
}
