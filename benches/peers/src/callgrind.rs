//! Instruction counts and cache misses: the program runs itself again under callgrind.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::field::{Field, Lane};
use crate::inputs::Inputs;
use crate::job::Output;

/// The i7-7700K's L1 and L2 caches. Its 8 MiB L3 holds every working set, so L2 is the last level.
const CACHES: [&str; 3] = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=262144,4,64"];
/// Keygen and verification vary little with their input.
const STEADY_ITEMS: usize = 16;

pub const INSTRUCTIONS: &[&str] = &["Ir"];
pub const L1_CODE_MISSES: &[&str] = &["I1mr"];
pub const L1_DATA_MISSES: &[&str] = &["D1mr", "D1mw"];
pub const L2_MISSES: &[&str] = &["ILmr", "DLmr", "DLmw"];

/// One lane's events, per operation.
pub struct Counts(HashMap<String, f64>);

impl Counts {
    pub fn sum(&self, events: &[&str]) -> f64 {
        // Callgrind leaves out trailing zeros.
        events.iter().filter_map(|&event| self.0.get(event)).fold(0.0, |sum, count| sum + count)
    }
}

fn items(lane: &Lane, messages: usize) -> usize {
    if lane.job.signs() { messages } else { STEADY_ITEMS.max(lane.job.items_a_call()) }
}

#[unsafe(no_mangle)]
#[inline(never)]
fn race_counted(lane: &Lane, inputs: &Inputs, items: usize, out: &mut Output) -> usize {
    std::hint::black_box(lane.job.run(&*lane.contender, inputs, 0..items, out))
}

/// The child's part: one dump for each lane, in order, after a call that warms the caches.
pub fn run_lanes(fields: &[Field], messages: usize) -> Result<()> {
    let mut out = Output::new();
    for field in fields {
        for lane in &field.lanes {
            lane.job.run(&*lane.contender, &field.inputs, 0..lane.job.items_a_call(), &mut out);
            let refused = race_counted(lane, &field.inputs, items(lane, messages), &mut out);
            ensure!(refused == 0, "{} refused a valid signature", lane.who.name());
        }
    }
    Ok(())
}

/// The counts of each lane of each field.
pub fn measure(fields: &[Field], messages: usize, caches: bool) -> Result<Vec<Vec<Counts>>> {
    let folder = tempfile::tempdir()?;
    let dumps = folder.path().join("dump");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=callgrind", "--quiet", "--zero-before=race_counted", "--dump-after=race_counted"]);
    if caches {
        valgrind.arg("--cache-sim=yes").args(CACHES);
    }
    let child = valgrind
        .arg(format!("--callgrind-out-file={}", dumps.display()))
        .arg(env::current_exe()?)
        .args(env::args_os().skip(1))
        .arg("--under-callgrind")
        .output()
        .context("cannot start valgrind")?;
    ensure!(child.status.success(), "callgrind failed: {}", String::from_utf8_lossy(&child.stderr));

    let mut number = 0;
    let mut next = |lane| {
        number += 1;
        read_dump(&dumps.with_extension(number.to_string()), items(lane, messages))
    };
    fields.iter().map(|field| field.lanes.iter().map(&mut next).collect()).collect()
}

fn read_dump(path: &Path, items: usize) -> Result<Counts> {
    let dump = fs::read_to_string(path).with_context(|| format!("callgrind wrote no {}", path.display()))?;
    let words = |key: &str| {
        let line = dump.lines().find_map(|line| line.strip_prefix(key));
        line.map(str::split_whitespace).with_context(|| format!("callgrind's dump has no `{key}`"))
    };
    let events = words("events:")?.zip(words("totals:")?);
    let counts = events.map(|(event, total)| Ok((event.to_owned(), total.parse::<f64>()? / items as f64)));
    counts.collect::<Result<_>>().map(Counts)
}
