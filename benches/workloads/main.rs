//! Batches and the key cache on real and hostile workloads, each as a ratio to another way of doing
//! the same. `docs/workloads.md` explains the rows.
//!
//! Arguments keep only the rows whose names contain them all, as in `-- 87 cache`.

mod honest;
mod hostile;
mod ratio;
mod threads;
mod transactions;

use mldsa_simd::{Backend, MlDsa44, MlDsa65, MlDsa87, ParameterSet};
use rayon::ThreadPoolBuilder;

fn rows<P: ParameterSet>() {
    honest::rows::<P>();
    hostile::rows::<P>();
}

fn main() {
    println!("On {}, the median of {} alternating rounds.\n", Backend::active(), ratio::ROUNDS);
    println!("| Set | First / second | First, µs an item | Second | Ratio |\n|---|---|--:|--:|--:|");
    // A row has one thread unless it asks for more.
    ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    rows::<MlDsa44>();
    rows::<MlDsa65>();
    rows::<MlDsa87>();
}
