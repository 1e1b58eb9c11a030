//! The rows of the table: what each one runs, and the ratio it must reach.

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
        }
    }

    /// The heading that this row stands under.
    pub fn group(self) -> &'static str {
        match self {
            Self::Keygen | Self::Sign | Self::Verify => "Like for like",
            Self::SignHeld | Self::VerifyPrepared => "With a cached key",
        }
    }

    pub fn is_like_for_like(self) -> bool {
        matches!(self, Self::Keygen | Self::Sign | Self::Verify)
    }

    pub fn signs(self) -> bool {
        matches!(self, Self::Sign | Self::SignHeld)
    }

    /// The least ratio to the fastest peer that the project accepts.
    pub fn target(self, backend: Backend) -> f64 {
        let (avx2, avx512) = match self {
            Self::Keygen => (1.2, 2.0),
            Self::Sign => (1.25, 2.1),
            Self::Verify => (1.3, 2.6),
            Self::SignHeld => (1.9, 3.0),
            Self::VerifyPrepared => (4.0, 5.0),
        };
        match backend.name() {
            "avx2" => avx2,
            "avx512" => avx512,
            _ => 1.0,
        }
    }

    /// The job that stands for this one in a library that may lack its calls.
    pub fn as_done_by(self, contender: &dyn Contender) -> Self {
        match self {
            Self::SignHeld if !contender.holds_keys() => Self::Sign,
            _ => self,
        }
    }

    /// Does the job on these items of the input; false if a signature was refused.
    pub fn run(self, who: &dyn Contender, inputs: &Inputs, items: Range<usize>, out: &mut Output) -> bool {
        let Inputs { seeds, messages, keys, under_first_key, under_own_key, .. } = inputs;
        let mut accepted = true;
        for i in items {
            let j = i % POOL;
            match self {
                Self::Keygen => who.keygen(&seeds[i], &mut out.keys),
                Self::Sign => who.sign(&keys[0], &messages[i], &mut out.sigs[0]),
                Self::SignHeld => who.sign_held(&keys[0], &messages[i], &mut out.sigs[0]),
                Self::Verify => accepted &= who.verify(&keys[j], &messages[j], &under_own_key[j]),
                Self::VerifyPrepared => {
                    accepted &= who.verify_held(&keys[0], &messages[j], &under_first_key[j])
                }
            }
        }
        accepted
    }

    /// Checks that the code about to be measured gives the bytes and verdicts that we give.
    pub fn check(self, who: &dyn Contender, inputs: &Inputs, forged: &Inputs, count: usize) -> Result<()> {
        let mut out = Output::new();
        for i in 0..count {
            ensure!(self.run(who, inputs, i..i + 1, &mut out), "signature {i} was refused");
            if self == Self::Keygen {
                ensure!(out.keys.public == inputs.keys[i].public, "public key {i} differs");
            } else if self.signs() {
                ensure!(out.sigs[0] == inputs.under_first_key[i], "signature {i} differs");
            } else {
                ensure!(!self.run(who, forged, i..i + 1, &mut out), "altered message {i} was accepted");
            }
        }
        Ok(())
    }
}
