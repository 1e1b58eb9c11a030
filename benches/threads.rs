//! How batches scale with the `rayon` feature: from one thread to two, and from 10,000 items to 100,000.
//!
//! Arguments keep only the rows whose names contain them all, as in `-- 87 verify`.

use std::hint::black_box;
use std::time::Instant;

use mldsa_simd::{Backend, Error, MlDsa44, MlDsa65, MlDsa87, ParameterSet, SigningKey, VerifyingKey};
use rayon::ThreadPoolBuilder;

const SMALL: usize = 10_000;
const LARGE: usize = 100_000;
/// Verification goes round this many signatures and keys, some 7 MB, which is past any L2 cache.
const DISTINCT: usize = 1000;
const ROUNDS: usize = 3;
const NO_CONTEXT: &[u8] = b"";

/// Prints a row for `batch`, which handles as many items as it is told.
fn row<T>(name: &str, batch: impl Fn(usize) -> Vec<Result<T, Error>> + Sync) {
    let mut filters = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    if !filters.all(|filter| name.contains(&filter)) {
        return;
    }
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (one, two) = (pool(1), pool(2));
    let mut best = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        for (best, (pool, items)) in best.iter_mut().zip([(&one, SMALL), (&two, SMALL), (&two, LARGE)]) {
            let start = Instant::now();
            pool.install(|| assert_eq!(black_box(batch(items)).iter().flatten().count(), items));
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / items as f64);
        }
    }
    let [alone, small, large] = best;
    println!(
        "| {name} | {alone:.2} | {small:.2} | {:.2}× | {large:.2} | {:.2}× |",
        alone / small,
        large / small
    );
}

fn rows<P: ParameterSet>(messages: &[[u8; 256]]) {
    let key_for = |message: &[u8; 256]| SigningKey::<P>::from_seed(message.first_chunk().unwrap());
    let key = key_for(&messages[0]);
    let items: Vec<_> = messages.iter().map(|message| (&message[..], NO_CONTEXT)).collect();
    row(&format!("{} sign", P::NAME), |count| key.sign_batch_deterministic(&items[..count]));

    let prepared = key.verifying_key().prepare();
    let signatures: Vec<_> =
        key.sign_batch_deterministic(&items[..DISTINCT]).into_iter().map(Result::unwrap).collect();
    let cycle = || (0..DISTINCT).cycle().take(LARGE);
    let items: Vec<_> = cycle().map(|i| (&messages[i][..], NO_CONTEXT, &signatures[i])).collect();
    row(&format!("{} verify, one key", P::NAME), |count| prepared.verify_batch(&items[..count]));

    let signer = |message| {
        let key = key_for(message);
        (key.verifying_key().clone(), key.sign_deterministic(message, NO_CONTEXT).unwrap())
    };
    let signers: Vec<_> = messages[..DISTINCT].iter().map(signer).collect();
    let items: Vec<_> =
        cycle().map(|i| (&signers[i].0, &messages[i][..], NO_CONTEXT, &signers[i].1)).collect();
    row(&format!("{} verify, mixed keys", P::NAME), |count| VerifyingKey::verify_batch(&items[..count]));
}

fn main() {
    let message = |number: usize| std::array::from_fn(|i| (number as u32).to_le_bytes()[i % 4]);
    let messages: Vec<[u8; 256]> = (0..LARGE).map(message).collect();
    println!("Microseconds an item on {}, the best of {ROUNDS} alternating rounds.\n", Backend::active());
    println!("| Batch | 10,000, one thread | 10,000, two | Speed-up | 100,000, two | Cost against 10,000 |");
    println!("|---|---:|---:|---:|---:|---:|");
    rows::<MlDsa44>(&messages);
    rows::<MlDsa65>(&messages);
    rows::<MlDsa87>(&messages);
}
