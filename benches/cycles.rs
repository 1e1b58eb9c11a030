//! Every operation, set, backend and main kernel, in reference cycles.

mod common;

use std::time::Duration;

use criterion::Criterion;
use criterion::measurement::Measurement;
use mldsa_simd::{Backend, MlDsa44, MlDsa65, MlDsa87, ParameterSet, internals};

#[cfg(target_arch = "x86_64")]
mod clock {
    use std::arch::x86_64::{_mm_lfence, _rdtsc};

    use criterion::Throughput;
    use criterion::measurement::{Measurement, ValueFormatter};

    pub const NOTE: &str = "These are reference cycles: the time-stamp counter ticks at a fixed rate, whatever the core's clock does.";

    pub struct Clock;

    impl Measurement for Clock {
        type Intermediate = u64;
        type Value = u64;

        #[allow(unsafe_code)]
        fn start(&self) -> u64 {
            // SAFETY: every x86-64 CPU has both instructions.
            unsafe {
                _mm_lfence();
                _rdtsc()
            }
        }

        fn end(&self, start: u64) -> u64 {
            self.start().saturating_sub(start)
        }

        fn add(&self, a: &u64, b: &u64) -> u64 {
            a + b
        }

        fn zero(&self) -> u64 {
            0
        }

        fn to_f64(&self, cycles: &u64) -> f64 {
            *cycles as f64
        }

        fn formatter(&self) -> &dyn ValueFormatter {
            self
        }
    }

    impl ValueFormatter for Clock {
        fn scale_values(&self, _: f64, _: &mut [f64]) -> &'static str {
            "cycles"
        }

        fn scale_throughputs(&self, _: f64, _: &Throughput, _: &mut [f64]) -> &'static str {
            "cycles a call"
        }

        fn scale_for_machines(&self, _: &mut [f64]) -> &'static str {
            "cycles"
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod clock {
    pub use criterion::measurement::WallTime as Clock;

    pub const NOTE: &str = "This CPU has no time-stamp counter, so these are times, not cycles.";
}

fn bench_operations<P: ParameterSet>(
    criterion: &mut Criterion<impl Measurement + 'static>,
    backend: Backend,
) {
    let mut group = criterion.benchmark_group(format!("{backend}/{}", P::NAME));
    for operation in common::operations::<P>(backend) {
        // No message comes twice, so signing averages over the true spread of rejection counts.
        let mut input = 0;
        group.bench_function(operation.name, |bencher| {
            bencher.iter(|| {
                input += operation.items;
                (operation.run)(input);
            });
        });
    }
}

fn main() {
    eprintln!("{}", clock::NOTE);
    let mut criterion = Criterion::default()
        .with_measurement(clock::Clock)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .nresamples(10_000)
        .configure_from_args();
    for backend in Backend::available() {
        bench_operations::<MlDsa44>(&mut criterion, backend);
        bench_operations::<MlDsa65>(&mut criterion, backend);
        bench_operations::<MlDsa87>(&mut criterion, backend);
        let mut group = criterion.benchmark_group(format!("{backend}/kernel"));
        for mut kernel in internals::kernels(backend) {
            group.bench_function(kernel.name(), |bencher| bencher.iter(|| kernel.run()));
        }
    }
    criterion.final_summary();
}
