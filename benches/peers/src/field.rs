//! Who does what in a run.

use anyhow::{Context, Result};
use mldsa_simd::Backend;

use crate::abi::Table;
use crate::contender::{Contender, PeerName, Who};
use crate::inputs::Inputs;
use crate::job::Job;

/// One of our backends and the peers that it is held against.
pub struct Race {
    pub backend: Backend,
    pub peers: Vec<PeerName>,
    pub jobs: Vec<Job>,
}

impl Race {
    /// Us first.
    pub fn entrants(&self) -> impl Iterator<Item = Who> {
        std::iter::once(Who::Us(self.backend)).chain(self.peers.iter().map(|&peer| Who::Peer(peer)))
    }
}

/// One contender at one job, measured once however many rows it serves.
pub struct Lane {
    pub who: Who,
    pub contender: Box<dyn Contender>,
    pub job: Job,
    rows: Vec<Job>,
}

/// All the lanes of one parameter set.
pub struct Field {
    pub inputs: Inputs,
    pub lanes: Vec<Lane>,
}

impl Field {
    pub fn new(set: u32, messages: usize, races: &[Race], tuned: &Table) -> Self {
        let inputs = Inputs::new(set, messages);
        let mut lanes: Vec<Lane> = Vec::new();
        for race in races {
            for &row in &race.jobs {
                for who in race.entrants() {
                    let contender = who.enter(&inputs, tuned);
                    let job = row.as_done_by(&*contender);
                    match lanes.iter_mut().find(|lane| (lane.who, lane.job) == (who, job)) {
                        Some(lane) => lane.rows.push(row),
                        None => lanes.push(Lane { who, contender, job, rows: vec![row] }),
                    }
                }
            }
        }
        Self { inputs, lanes }
    }

    /// Checks each lane's output on the first items, which also warms it up.
    pub fn check(&self) -> Result<()> {
        let forged = self.inputs.with_altered_messages();
        self.lanes.iter().try_for_each(|lane| {
            let outcome = lane.job.check(&*lane.contender, &self.inputs, &forged);
            outcome.with_context(|| {
                format!("{} disagrees at ML-DSA-{}, {}", lane.who.name(), self.inputs.set, lane.job.title())
            })
        })
    }

    /// The index of the lane that fills this cell.
    pub fn lane(&self, who: Who, row: Job) -> usize {
        let serves = |lane: &Lane| lane.who == who && lane.rows.contains(&row);
        self.lanes.iter().position(serves).expect("every cell has a lane")
    }
}
