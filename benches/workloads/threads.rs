//! Times a job on one thread and on two.

use core_affinity::CoreId;
use mldsa_simd::ParameterSet;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ratio::{Tally, row};

/// Pools whose threads are pinned: a scheduler may wake two on one core, and part them only after a round.
pub struct TwoCores {
    each: [ThreadPool; 2],
    pub both: ThreadPool,
}

fn pinned_to<const N: usize>(cores: [CoreId; N]) -> ThreadPool {
    let pool = ThreadPoolBuilder::new().num_threads(N).build().unwrap();
    let pinned = pool.broadcast(|thread| core_affinity::set_for_current(cores[thread.index()]));
    if pinned.contains(&false) {
        eprintln!("This system does not pin threads, so its scheduler places them.");
    }
    pool
}

impl TwoCores {
    /// The first two that the process may use.
    pub fn find() -> Option<Self> {
        let cores: [CoreId; 2] = *core_affinity::get_core_ids()?.first_chunk()?;
        Some(Self { each: cores.map(|core| pinned_to([core])), both: pinned_to(cores) })
    }

    /// One thread does the job on each core in turn, so that a busy neighbour of either slows both sides.
    pub fn row<P: ParameterSet>(&self, what: &str, job: impl Fn() -> Tally + Sync) {
        let on_each = || {
            let [a, b] = self.each.each_ref().map(|pool| pool.install(&job));
            Tally { items: a.items + b.items, succeeded: a.succeeded + b.succeeded }
        };
        row::<P>(&format!("One thread {what} / two threads"), on_each, || self.both.install(&job));
    }
}
