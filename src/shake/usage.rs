//! Counts, in tests, how well the lanes are used. A slot is one lane for one permutation.

use core::cell::Cell;

std::thread_local! {
    static SLOTS: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

pub(super) fn count(paid: usize, useful: usize) {
    SLOTS.set((SLOTS.get().0 + paid, SLOTS.get().1 + useful));
}

/// The slots that `operation` pays for, and how many of them a result comes from.
pub(crate) fn slots_in(operation: impl FnOnce()) -> (usize, usize) {
    SLOTS.set((0, 0));
    operation();
    SLOTS.get()
}

/// The percentage of the slots in `operation` that no result came from.
pub(crate) fn wasted_in(operation: impl FnOnce()) -> usize {
    let (paid, useful) = slots_in(operation);
    (100 * (paid - useful) + paid / 2) / paid
}
