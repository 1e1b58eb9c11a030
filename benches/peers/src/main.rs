//! Races mldsa-simd against the fastest other ML-DSA libraries. `docs/testing.md` has the method.

mod abi;
mod callgrind;
mod contender;
mod field;
mod inputs;
mod job;
mod report;
mod rustcrypto;
mod timing;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use mldsa_simd::Backend;
use serde_json::json;

use crate::contender::{PeerName, Who};
use crate::field::{Field, Race};
use crate::inputs::POOL;
use crate::job::Job;
use crate::report::{Metric, Sheet};

/// Times mldsa-simd beside its peers, in one pinned process. Lists are separated by commas.
#[derive(Parser)]
struct Options {
    /// Parameter sets [default: all]
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(["44", "65", "87"]).try_map(|set| set.parse::<u32>()))]
    set: Vec<u32>,
    /// Rows [default: all]
    #[arg(long, value_delimiter = ',')]
    row: Vec<Job>,
    /// Peers [default: all]
    #[arg(long, value_delimiter = ',')]
    peer: Vec<PeerName>,
    /// Our backends [default: the best that MLDSA_BACKEND allows, and portable]
    #[arg(long, value_delimiter = ',')]
    backend: Vec<Backend>,
    /// Messages to sign, rounded up to a multiple of 64 [default: 2560; 256 with --quick; 64 with --count]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    messages: Option<u32>,
    /// Times that each block is run; the fastest counts [default: 5]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    passes: Option<u32>,
    /// A run of a few seconds for tuning: few messages, no portable backend, no ml-dsa
    #[arg(long)]
    quick: bool,
    /// Count instructions under callgrind instead, for the like-for-like rows unless --row is given
    #[arg(long)]
    count: bool,
    /// With --count, also simulate the caches of an i7-7700K
    #[arg(long, requires = "count")]
    caches: bool,
    /// Print JSON instead of Markdown
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a target is missed
    #[arg(long)]
    strict: bool,
    #[arg(long, hide = true)]
    under_callgrind: bool,
}

/// The name that a value has on the command line.
fn value_name(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is skipped").get_name().to_owned()
}

/// The candidates that were asked for or, if none was, those that `by_default` picks.
fn chosen<T: Copy + PartialEq>(candidates: &[T], asked: &[T], by_default: impl Fn(T) -> bool) -> Vec<T> {
    let wanted = |item: &T| if asked.is_empty() { by_default(*item) } else { asked.contains(item) };
    candidates.iter().copied().filter(wanted).collect()
}

impl Options {
    fn messages(&self) -> usize {
        let default = if self.count {
            64
        } else if self.quick {
            256
        } else {
            2560
        };
        (self.messages.unwrap_or(default) as usize).next_multiple_of(POOL)
    }

    fn passes(&self) -> usize {
        self.passes.unwrap_or(5) as usize
    }

    fn races(&self) -> Result<Vec<Race>> {
        let is_portable = |backend| Who::Us(backend).is_in_portable_race();
        // Valgrind hides AVX-512.
        let runs = |backend: &Backend| !(self.count && backend.name() == "avx512");
        ensure!(self.backend.iter().all(runs), "callgrind cannot run AVX-512");
        let mut backends: Vec<Backend> = Backend::available().filter(runs).collect();
        backends.reverse();
        let best = Some(Backend::active()).filter(runs).unwrap_or(backends[0]);
        let backends = chosen(&backends, &self.backend, |backend| {
            backend == best || is_portable(backend) && !self.quick && !self.count
        });

        let jobs = chosen(Job::value_variants(), &self.row, |job| !self.count || job.is_like_for_like());
        let peers =
            chosen(PeerName::value_variants(), &self.peer, |peer| !(self.quick && peer == PeerName::MlDsa));
        let race = |backend| {
            let suits = |peer: &PeerName| is_portable(backend) == Who::Peer(*peer).is_in_portable_race();
            Race { backend, peers: peers.iter().copied().filter(suits).collect(), jobs: jobs.clone() }
        };
        let races: Vec<Race> = backends.into_iter().map(race).filter(|race| !race.peers.is_empty()).collect();
        ensure!(
            !races.is_empty(),
            "nothing to race: portable races ml-dsa-default, and the other backends the other peers"
        );
        Ok(races)
    }
}

fn time<'a>(options: &Options, races: &'a [Race], fields: &[Field]) -> Result<(String, Vec<Sheet<'a>>)> {
    let (messages, passes) = (options.messages(), options.passes());
    let pinned = timing::pin().map_or("not pinned".to_owned(), |core| format!("pinned to core {core}"));
    let ticks = fields.iter().map(|field| timing::measure(field, messages, passes));
    let ticks = ticks.collect::<Result<Vec<_>>>()?;
    let sheet = |race| Sheet::new(race, Metric::Ticks, fields, |field, lane| ticks[field][lane]);
    let method = format!(
        "time-stamp counter, {pinned}, {messages} messages (portable: a quarter), each block's fastest of {passes} passes"
    );
    Ok((method, races.iter().map(sheet).collect()))
}

fn count<'a>(options: &Options, races: &'a [Race], fields: &[Field]) -> Result<(String, Vec<Sheet<'a>>)> {
    let messages = options.messages();
    let counts = callgrind::measure(fields, messages, options.caches)?;
    let mut metrics = vec![(Metric::Instructions, callgrind::INSTRUCTIONS)];
    let mut method = format!("callgrind, {messages} messages");
    if options.caches {
        method += ", misses modelled for an i7-7700K (32 KiB L1, 256 KiB L2)";
        metrics.extend([
            (Metric::Misses("L1 instruction misses"), callgrind::L1_CODE_MISSES),
            (Metric::Misses("L1 data misses"), callgrind::L1_DATA_MISSES),
            (Metric::Misses("L2 misses"), callgrind::L2_MISSES),
        ]);
    }
    let mut sheets = Vec::new();
    for race in races {
        for &(metric, events) in &metrics {
            sheets.push(Sheet::new(race, metric, fields, |field, lane| counts[field][lane].sum(events)));
        }
    }
    Ok((method, sheets))
}

fn run(options: &Options) -> Result<ExitCode> {
    ensure!(!cfg!(debug_assertions), "build the race with --release");
    ensure!(!cfg!(target_feature = "avx"), "we race at default compiler flags: unset RUSTFLAGS");
    let tuned = contender::load_tuned_peers()?;
    let races = options.races()?;
    let field = |set| Field::new(set, options.messages(), &races, &tuned);
    let fields: Vec<Field> = chosen(&abi::SETS, &options.set, |_| true).into_iter().map(field).collect();
    if options.under_callgrind {
        return callgrind::run_lanes(&fields, options.messages()).map(|()| ExitCode::SUCCESS);
    }
    fields.iter().try_for_each(Field::check)?;
    let measure = if options.count { count } else { time };
    let (method, sheets) = measure(options, &races, &fields)?;

    let brand = raw_cpuid::CpuId::new().get_processor_brand_string();
    let cpu = brand.as_ref().map_or("an unnamed CPU", |brand| brand.as_str().trim());
    let cpu = match raw_cpuid::CpuId::new().get_feature_info() {
        Some(info) => format!("{cpu} (family {}, model {})", info.family_id(), info.model_id()),
        None => cpu.to_owned(),
    };
    let mut out = io::stdout().lock();
    if options.json {
        let rows: Vec<_> = sheets.iter().flat_map(Sheet::json_rows).collect();
        writeln!(out, "{:#}", json!({ "cpu": cpu, "method": method, "rows": rows }))?;
    } else {
        writeln!(out, "{cpu}; {method}. All outputs agree.")?;
        sheets.iter().try_for_each(|sheet| sheet.write_markdown(&mut out))?;
    }
    let missed = options.strict && !sheets.iter().all(Sheet::meets_targets);
    Ok(ExitCode::from(u8::from(missed)))
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        eprintln!("race: {error:#}");
        ExitCode::from(2)
    })
}
