//! Times two ways in turn, and prints their row.

use std::time::Instant;

use mldsa_simd::ParameterSet;

pub const ROUNDS: usize = 11;

/// How many items a run handled, and how many of them succeeded.
#[derive(Clone, Copy)]
pub struct Tally {
    pub items: usize,
    pub succeeded: usize,
}

pub fn tally<T, E>(results: impl IntoIterator<Item = Result<T, E>>) -> Tally {
    results.into_iter().fold(Tally { items: 0, succeeded: 0 }, |Tally { items, succeeded }, result| Tally {
        items: items + 1,
        succeeded: succeeded + usize::from(result.is_ok()),
    })
}

pub fn row<P: ParameterSet>(name: &str, first: impl Fn() -> Tally, second: impl Fn() -> Tally) {
    let mut filters = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    if !filters.all(|filter| name.contains(&filter) || P::NAME.ends_with(&filter)) {
        return;
    }
    let time = |run: &dyn Fn() -> Tally| {
        let (start, tally) = (Instant::now(), run());
        (start.elapsed().as_secs_f64() * 1e6 / tally.items as f64, tally)
    };
    let round = || {
        let ((first, a), (second, b)) = (time(&first), time(&second));
        assert_eq!(a.succeeded * b.items, b.succeeded * a.items, "{name}: the verdicts differ");
        [first, second, first / second]
    };
    // Makes the inputs that are made on first use, and warms what stays warm.
    round();
    let mut rounds: [_; ROUNDS] = std::array::from_fn(|_| round());
    let [first, second, ratio] = std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("| {} | {name} | {first:.2} | {second:.2} | {ratio:.2} |", P::NAME);
}
