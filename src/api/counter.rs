//! A count that many threads add to without passing a cache line between their cores.

use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Threads beyond this many share the stripes.
const STRIPES: usize = 8;

/// Intel's cores fetch lines in pairs.
#[derive(Default)]
#[repr(align(128))]
struct Stripe(AtomicU64);

#[derive(Default)]
pub(super) struct Counter([Stripe; STRIPES]);

impl Counter {
    pub(super) fn add(&self, count: usize) {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        std::thread_local!(static STRIPE: usize = THREADS.fetch_add(1, Relaxed) % STRIPES);
        self.0[STRIPE.with(|&stripe| stripe)].0.fetch_add(count as u64, Relaxed);
    }

    pub(super) fn total(&self) -> u64 {
        self.0.iter().map(|stripe| stripe.0.load(Relaxed)).sum()
    }
}
