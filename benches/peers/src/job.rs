//! The rows of the table: what each one runs, and the ratio it must reach.

use std::hint::black_box;
use std::ops::Range;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use mldsa_simd::Backend;

use crate::abi::{Keys, Sig};
use crate::contender::Contender;
use crate::inputs::{Inputs, NO_KEYS, NO_SIG, POOL};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Job {
    Keygen,
    Sign,
    Verify,
    SignHeld,
    VerifyPrepared,
    SignBatch,
    VerifyBatch,
    VerifyMixed,
}

/// Where a job leaves its output.
pub struct Output {
    keys: Keys,
    sigs: Vec<Sig>,
}

impl Output {
    pub fn new() -> Self {
        Self { keys: NO_KEYS, sigs: vec![NO_SIG; POOL] }
    }
}

impl Job {
    pub fn title(self) -> &'static str {
        match self {
            Self::Keygen => "Keygen",
            Self::Sign => "Import and one signature",
            Self::Verify => "Verify from the key's bytes",
            Self::SignHeld => "Sign with a held key",
            Self::VerifyPrepared => "Verify with a prepared key",
            Self::SignBatch => "Sign, batch of 64",
            Self::VerifyBatch => "Verify, batch of 64, one key",
            Self::VerifyMixed => "Verify, batch of 64, all keys different",
        }
    }

    /// The heading that this row stands under.
    pub fn group(self) -> &'static str {
        match self {
            Self::Keygen | Self::Sign | Self::Verify => "Like for like",
            Self::SignHeld | Self::VerifyPrepared => "With a cached key",
            Self::SignBatch | Self::VerifyBatch | Self::VerifyMixed => "In batches",
        }
    }

    pub fn is_like_for_like(self) -> bool {
        matches!(self, Self::Keygen | Self::Sign | Self::Verify)
    }

    pub fn signs(self) -> bool {
        matches!(self, Self::Sign | Self::SignHeld | Self::SignBatch)
    }

    pub fn items_a_call(self) -> usize {
        if matches!(self, Self::SignBatch | Self::VerifyBatch | Self::VerifyMixed) { POOL } else { 1 }
    }

    /// The least ratio to the fastest peer that the project accepts.
    pub fn target(self, backend: Backend) -> f64 {
        let (avx2, avx512) = match self {
            Self::Keygen => (1.2, 2.0),
            Self::Sign => (1.25, 2.1),
            Self::Verify => (1.3, 2.6),
            Self::SignHeld => (1.9, 3.0),
            Self::VerifyPrepared => (4.0, 5.0),
            Self::SignBatch => (2.1, 4.5),
            Self::VerifyBatch => (5.5, 10.0),
            Self::VerifyMixed => (1.35, 3.0),
        };
        match backend.name() {
            "avx2" => avx2,
            "avx512" => avx512,
            _ => 1.0,
        }
    }

    /// The job that stands for this one in a library that may lack its calls.
    pub fn as_done_by(self, who: &dyn Contender) -> Self {
        match self {
            Self::SignHeld if !who.holds_keys() => Self::Sign,
            Self::SignBatch if who.batches().is_none() => Self::SignHeld.as_done_by(who),
            Self::VerifyBatch if who.batches().is_none() => Self::VerifyPrepared,
            Self::VerifyMixed if who.batches().is_none() => Self::Verify,
            _ => self,
        }
    }

    /// Reads the inputs of `items`. Contenders share them, so without this the first in a turn
    /// would fetch them from memory for all the others.
    pub fn touch_inputs(self, inputs: &Inputs, items: Range<usize>) {
        let touch = |bytes: &[u8]| black_box(bytes.iter().step_by(64).fold(0, |sum, byte| sum ^ byte));
        for i in items {
            let j = i % POOL;
            match self {
                Self::Keygen => touch(&inputs.seeds[i]),
                Self::Sign | Self::SignHeld | Self::SignBatch => touch(&inputs.messages[i]),
                Self::VerifyPrepared | Self::VerifyBatch => {
                    touch(&inputs.messages[j]) ^ touch(&inputs.under_first_key[j].0)
                }
                Self::Verify | Self::VerifyMixed => {
                    touch(&inputs.messages[j])
                        ^ touch(&inputs.under_own_key[j].0)
                        ^ touch(&inputs.keys[j].public)
                }
            };
        }
    }

    /// Does the job on these items of the input, a whole number of calls' worth, and tells how many
    /// signatures were refused.
    pub fn run(self, who: &dyn Contender, inputs: &Inputs, items: Range<usize>, out: &mut Output) -> usize {
        let Inputs { seeds, messages, keys, under_first_key, under_own_key, .. } = inputs;
        let batches = || who.batches().expect("only a contender with batches gets their jobs");
        let mut refused = 0;
        for i in items.step_by(self.items_a_call()) {
            let j = i % POOL;
            match self {
                Self::Keygen => who.keygen(&seeds[i], &mut out.keys),
                Self::Sign => who.sign(&keys[0], &messages[i], &mut out.sigs[0]),
                Self::SignHeld => who.sign_held(&keys[0], &messages[i], &mut out.sigs[0]),
                Self::SignBatch => batches().sign_batch(&messages[i..i + POOL], &mut out.sigs),
                Self::Verify => {
                    refused += usize::from(!who.verify(&keys[j], &messages[j], &under_own_key[j]))
                }
                Self::VerifyPrepared => {
                    refused += usize::from(!who.verify_held(&keys[0], &messages[j], &under_first_key[j]))
                }
                Self::VerifyBatch => refused += batches().verify_batch(messages, under_first_key),
                Self::VerifyMixed => refused += batches().verify_mixed(keys, messages, under_own_key),
            }
        }
        refused
    }

    /// Checks that the code about to be measured gives the bytes and verdicts that we give.
    pub fn check(self, who: &dyn Contender, inputs: &Inputs, forged: &Inputs) -> Result<()> {
        let mut out = Output::new();
        let step = self.items_a_call();
        for items in (0..POOL).step_by(step).map(|i| i..i + step) {
            ensure!(self.run(who, inputs, items.clone(), &mut out) == 0, "a valid signature was refused");
            if self == Self::Keygen {
                ensure!(out.keys.public == inputs.keys[items.start].public, "a public key differs");
            } else if self.signs() {
                ensure!(out.sigs[..step] == inputs.under_first_key[items], "a signature differs");
            } else {
                ensure!(self.run(who, forged, items, &mut out) == step, "an altered message was accepted");
            }
        }
        Ok(())
    }
}
