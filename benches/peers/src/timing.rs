//! The clock, and the statistic that every lane gets.

use std::arch::x86_64::{_mm_lfence, _rdtsc};

use anyhow::{Result, ensure};

use crate::field::{Field, Lane};
use crate::inputs::POOL;
use crate::job::Output;

/// Operations between two readings of the clock. A batch is a block of its own size.
const BLOCK: usize = 32;
/// Jobs that vary little with their input take every fourth run of `POOL` items, as does the slow portable race.
const SPARSE_STRIDE: usize = 4;

/// Keeps the process on one core, and tells which.
pub fn pin() -> Option<usize> {
    let core = core_affinity::get_core_ids()?.pop()?;
    core_affinity::set_for_current(core).then_some(core.id)
}

fn ticks() -> u64 {
    // SAFETY: every x86-64 CPU has both instructions.
    unsafe {
        _mm_lfence();
        _rdtsc()
    }
}

fn block(lane: &Lane) -> usize {
    BLOCK.max(lane.job.items_a_call())
}

/// Whether a block of this lane starts at item `first`.
fn takes_turn(lane: &Lane, first: usize) -> bool {
    let sparse = !lane.job.signs() || lane.who.is_in_portable_race();
    first.is_multiple_of(block(lane)) && (!sparse || (first / POOL).is_multiple_of(SPARSE_STRIDE))
}

/// Each lane's mean ticks an operation.
///
/// The lanes take turns, a block each, so that drift hits all alike. Each block counts with its
/// fastest pass: that drops disturbances, yet keeps every message in the mean.
pub fn measure(field: &Field, messages: usize, passes: usize) -> Result<Vec<f64>> {
    let turns = messages.div_ceil(BLOCK);
    let mut fastest = vec![vec![None::<u64>; turns]; field.lanes.len()];
    let mut out = Output::new();
    for _ in 0..passes {
        for turn in 0..turns {
            for (lane, fastest) in field.lanes.iter().zip(&mut fastest) {
                if !takes_turn(lane, turn * BLOCK) {
                    continue;
                }
                let items = turn * BLOCK..turn * BLOCK + block(lane);
                lane.job.touch_inputs(&field.inputs, items.clone());
                let start = ticks();
                let refused = lane.job.run(&*lane.contender, &field.inputs, items, &mut out);
                let spent = ticks() - start;
                ensure!(refused == 0, "{} refused a valid signature", lane.who.name());
                fastest[turn] = Some(fastest[turn].map_or(spent, |best| best.min(spent)));
            }
        }
    }
    let mean = |(lane, blocks): (&Lane, &Vec<Option<u64>>)| {
        let blocks = blocks.iter().flatten();
        blocks.clone().sum::<u64>() as f64 / (blocks.count() * block(lane)) as f64
    };
    Ok(field.lanes.iter().zip(&fastest).map(mean).collect())
}
