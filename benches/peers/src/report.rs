//! Results as Markdown and as JSON.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::field::{Field, Race};
use crate::job::Job;
use crate::value_name;

/// The most of the lowest peer's instructions that the project accepts.
const INSTRUCTION_TARGET: f64 = 0.85;

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Ticks,
    Instructions,
    Misses(&'static str),
}

/// One race by one metric.
pub struct Sheet<'a> {
    race: &'a Race,
    metric: Metric,
    rows: Vec<Row>,
}

struct Row {
    job: Job,
    set: u32,
    /// Ours, then each peer's.
    values: Vec<f64>,
}

struct Verdict {
    best_peer: String,
    ratio: f64,
    /// The target, and whether the ratio meets it.
    target: Option<(f64, bool)>,
}

impl<'a> Sheet<'a> {
    /// `value` gives the figure for a field and a lane of it, both by index.
    pub fn new(
        race: &'a Race,
        metric: Metric,
        fields: &[Field],
        value: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let mut rows = Vec::new();
        for &job in &race.jobs {
            for (index, field) in fields.iter().enumerate() {
                let values = race.entrants().map(|who| value(index, field.lane(who, job))).collect();
                rows.push(Row { job, set: field.inputs.set, values });
            }
        }
        Self { race, metric, rows }
    }

    fn verdict(&self, row: &Row) -> Verdict {
        let ours = row.values[0];
        let peers = self.race.peers.iter().zip(&row.values[1..]);
        let (peer, best) = peers.min_by(|a, b| a.1.total_cmp(b.1)).expect("a race has a peer");
        let (speed_up, share) = (best / ours, ours / best);
        let least = row.job.target(self.race.backend);
        let (ratio, target) = match self.metric {
            Metric::Ticks => (speed_up, Some((least, speed_up >= least))),
            Metric::Instructions if self.race.backend.name() == "avx2" => {
                (share, Some((INSTRUCTION_TARGET, share <= INSTRUCTION_TARGET)))
            }
            _ => (share, None),
        };
        Verdict { best_peer: value_name(peer), ratio, target }
    }

    pub fn meets_targets(&self) -> bool {
        self.rows.iter().all(|row| self.verdict(row).target.is_none_or(|(_, met)| met))
    }

    fn metric_name(&self) -> &'static str {
        match self.metric {
            Metric::Ticks => "ticks",
            Metric::Instructions => "instructions",
            Metric::Misses(name) => name,
        }
    }

    pub fn write_markdown(&self, out: &mut impl Write) -> io::Result<()> {
        let (unit, scale, last_columns) = match self.metric {
            Metric::Ticks => ("thousands of ", 1e3, ["Speed-up", "At least"].as_slice()),
            Metric::Instructions => ("thousands of ", 1e3, ["Of the lowest", "At most"].as_slice()),
            Metric::Misses(_) => ("", 1.0, [].as_slice()),
        };
        let mut header = vec!["Job".to_owned(), "Set".to_owned()];
        header.extend(self.race.entrants().map(|who| who.name()));
        header.extend(last_columns.iter().map(|&name| name.to_owned()));

        for group in self.rows.chunk_by(|a, b| a.job.group() == b.job.group()) {
            let (name, backend) = (group[0].job.group(), self.race.backend);
            writeln!(out, "\n### {name}, {backend}: {unit}{} an operation\n", self.metric_name())?;
            let mut lines = vec![header.clone()];
            for row in group {
                let Verdict { ratio, target, .. } = self.verdict(row);
                let mut line = vec![row.job.title().to_owned(), row.set.to_string()];
                line.extend(row.values.iter().map(|value| format!("{:.1}", value / scale)));
                line.push(format!("{ratio:.2}×"));
                line.push(match target {
                    Some((target, true)) => format!("{target}× met"),
                    Some((target, false)) => format!("{target}× MISSED"),
                    None => String::new(),
                });
                line.truncate(header.len());
                lines.push(line);
            }
            write_table(out, &lines)?;
        }
        Ok(())
    }

    pub fn json_rows(&self) -> impl Iterator<Item = Value> {
        self.rows.iter().map(|row| {
            let Verdict { best_peer, ratio, target } = self.verdict(row);
            let peers = self.race.peers.iter().zip(&row.values[1..]);
            json!({
                "metric": self.metric_name(),
                "backend": self.race.backend.name(),
                "group": row.job.group(),
                "row": value_name(&row.job),
                "title": row.job.title(),
                "set": row.set,
                "ours": row.values[0].round(),
                "peers": peers.map(|(peer, value)| (value_name(peer), json!(value.round()))).collect::<Map<_, _>>(),
                "best_peer": best_peer,
                "ratio": ratio,
                "target": target.map(|(target, _)| target),
                "met": target.map(|(_, met)| met),
            })
        })
    }
}

/// The first line is the header. Only the first column is aligned left.
fn write_table(out: &mut impl Write, lines: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    for (number, line) in lines.iter().enumerate() {
        let cells = line.iter().zip(&widths).skip(1).map(|(cell, width)| format!(" {cell:>width$} |"));
        writeln!(out, "| {:<2$} |{}", line[0], cells.collect::<String>(), widths[0])?;
        if number == 0 {
            let rules = widths[1..].iter().map(|width| format!("{}:|", "-".repeat(width + 1)));
            writeln!(out, "|{}|{}", "-".repeat(widths[0] + 2), rules.collect::<String>())?;
        }
    }
    Ok(())
}
