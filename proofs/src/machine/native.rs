//! Tests the model of each instruction that a proof used against the real instruction.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::{Flags, Library, Machine, x86};
use crate::failure::require;
use crate::term::{Assignment, Byte, Term, join, lanes, spread};

const TRIALS: usize = 24;

// A record, in words. The word at `BASE` tells which integer register is to point at the memory.
const VECTORS: usize = 16;
const INTEGERS: usize = VECTORS + 32 * 8;
const MASKS: usize = INTEGERS + 32;
const FLAGS: usize = MASKS + 8;
const BASE: usize = FLAGS + 1;
const CODE: usize = BASE + 1;
const LENGTH: usize = CODE + 6;

/// The number of a register that no instruction is given.
const STACK_POINTER: usize = 4;
/// Where the zero, carry, sign and overflow flags are in their register.
const FLAG_BITS: [u32; 4] = [6, 0, 7, 11];

pub type Execute = Box<dyn Fn(&mut Machine<'_>) -> Result<()> + Send + Sync>;

pub struct Sample {
    /// Instructions of one form differ only in which registers they name, and in their constants' values.
    pub form: String,
    pub text: String,
    /// The instruction, and a return.
    pub code: Vec<u8>,
    /// The register that has the address of its memory operand.
    pub base: Option<usize>,
    pub needs_avx512: bool,
    pub execute: Execute,
}

#[derive(Default)]
pub struct Tested {
    pub forms: usize,
    pub forms_beyond_this_cpu: usize,
}

/// `runner` is the command for a program of `proofs/native`.
pub fn test_instructions(library: &Library, addresses: &BTreeSet<u64>, runner: &[&str]) -> Result<Tested> {
    let mut forms = BTreeMap::new();
    for &address in addresses {
        forms.extend(x86::sample(library, address)?.map(|sample| (sample.form.clone(), sample)));
    }
    let mut command = Command::new(runner[0]);
    command.args(&runner[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut cpu = RealCpu {
        program: command.spawn().with_context(|| format!("cannot run {}", runner[0]))?,
        has_avx512: is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("avx512vnni"),
    };
    let (samples, beyond): (Vec<_>, Vec<_>) =
        forms.values().partition(|sample| cpu.has_avx512 || !sample.needs_avx512);
    for sample in &samples {
        crate::on_own_thread(|| cpu.compare(library, sample, sample))
            .with_context(|| format!("the model of `{}`", sample.text))?;
    }
    // The control: one instruction's model must not pass for another's.
    let [adds, subtracts] =
        ["paddd", "psubd"].map(|name| samples.iter().find(|sample| sample.text.starts_with(name)));
    if let Some((adds, subtracts)) = adds.zip(subtracts) {
        ensure!(
            crate::on_own_thread(|| cpu.compare(library, adds, subtracts)).is_err(),
            "the wrong model passes"
        );
    }
    Ok(Tested { forms: samples.len(), forms_beyond_this_cpu: beyond.len() })
}

struct RealCpu {
    program: Child,
    has_avx512: bool,
}

impl RealCpu {
    fn run(&mut self, record: &[u64]) -> Result<Vec<u64>> {
        let mut bytes: Vec<u8> = record.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.program.stdin.as_mut().expect("it is piped").write_all(&bytes)?;
        self.program
            .stdout
            .as_mut()
            .expect("it is piped")
            .read_exact(&mut bytes)
            .context("the CPU refuses it")?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect())
    }

    /// Half of the trials run the model on unknowns, as the proofs do, where it can take them.
    fn compare(&mut self, library: &Library, real: &Sample, modelled: &Sample) -> Result<()> {
        let mut random =
            Rng::with_seed(real.code.iter().fold(0, |seed, &byte| seed.rotate_left(8) ^ u64::from(byte)));
        let unknowns: Vec<Term> = (0..BASE).map(|_| Term::unknown(64)).collect();
        let on_unknowns = model(library, modelled, &unknowns).ok();
        for trial in 0..TRIALS {
            let record = random_record(&mut random, real);
            let found = self.run(&record)?;
            let constants: Vec<Term> = record[..BASE].iter().map(|&word| Term::constant(word, 64)).collect();
            let predicted = match &on_unknowns {
                Some(predicted) if trial % 2 == 0 => predicted.clone(),
                _ => model(library, modelled, &constants)?,
            };
            let value_of = |variable: Term| {
                unknowns.iter().position(|&other| other == variable).map_or(0, |n| record[n])
            };
            let assignment = Assignment::new(|variable, _| value_of(variable).into());
            for (place, term) in
                predicted.words.iter().enumerate().filter(|(place, _)| self.has(*place, real))
            {
                require!(
                    assignment.of(*term) == found[place],
                    Unequal,
                    "word {place} is {:#x}, not {:#x}",
                    found[place],
                    assignment.of(*term)
                );
            }
            let flags = flags_of(Term::constant(found[FLAGS], 64));
            for (predicted, found) in listed(predicted.flags).into_iter().zip(listed(flags)) {
                require!(
                    predicted.is_none_or(|flag| Some(assignment.of(flag)) == found.and_then(Term::value)),
                    Unequal,
                    "a flag differs"
                );
            }
        }
        Ok(())
    }

    /// Whether that word of a record goes through the CPU.
    fn has(&self, place: usize, sample: &Sample) -> bool {
        match place {
            ..VECTORS => true,
            VECTORS..INTEGERS => self.has_avx512 || place - VECTORS < 16 * 8 && place % 8 < 4,
            INTEGERS..MASKS => ![sample.base, Some(STACK_POINTER)].contains(&Some(place - INTEGERS)),
            _ => true,
        }
    }
}

#[derive(Clone)]
struct Prediction {
    /// The record up to the flags.
    words: Vec<Term>,
    flags: Flags,
}

fn model(library: &Library, sample: &Sample, record: &[Term]) -> Result<Prediction> {
    let mut machine = Machine::new(library);
    let memory = machine.memory.allocate(spread(record[..VECTORS].iter().copied()), 64, true);
    let cpu = &mut machine.cpu;
    cpu.vectors.as_flattened_mut().copy_from_slice(&spread(record[VECTORS..INTEGERS].iter().copied()));
    cpu.integers.copy_from_slice(&record[INTEGERS..MASKS]);
    cpu.masks.copy_from_slice(&record[MASKS..FLAGS]);
    cpu.flags = flags_of(record[FLAGS]);
    sample.base.inspect(|&base| cpu.integers[base] = Term::constant(memory, 64));
    (sample.execute)(&mut machine)?;
    let bytes: Vec<Byte> =
        [&machine.memory.read(memory, 8 * VECTORS)?, machine.cpu.vectors.as_flattened()].concat();
    let words = [&lanes(&bytes, 64), &machine.cpu.integers[..], &machine.cpu.masks].concat();
    Ok(Prediction { words, flags: machine.cpu.flags })
}

fn flags_of(register: Term) -> Flags {
    let [zero, carry, sign, overflow] = FLAG_BITS.map(|bit| register.bit(bit));
    Flags { zero: Some(zero), carry: Some(carry), sign: Some(sign), less: Some(sign ^ overflow) }
}

fn listed(Flags { zero, carry, sign, less }: Flags) -> [Option<Term>; 4] {
    [zero, carry, sign, less]
}

/// Lanes of one width, which in some records are mostly small, extreme or equal.
fn random_record(random: &mut Rng, sample: &Sample) -> Vec<u64> {
    let (width, uniform_share) = (8 << random.u32(..4), [0, 2, 8][random.usize(..3)]);
    let mut lane = || {
        let top = 1 << (width - 1);
        let special = [0, 1, u64::MAX, top, top - 1, top >> (width / 2), random.u64(..70)];
        Term::constant(
            if random.u32(..8) < uniform_share { random.u64(..) } else { special[random.usize(..7)] },
            width,
        )
    };
    let bytes = spread((0..LENGTH * 64 / width as usize).map(|_| lane()));
    let mut record: Vec<u64> = bytes.chunks(8).filter_map(|word| join(word).value()).collect();
    record[FLAGS] = FLAG_BITS.iter().fold(0, |flags, bit| flags | u64::from(random.bool()) << bit);
    record[BASE] = sample.base.unwrap_or(STACK_POINTER) as u64;
    for (word, bytes) in record[CODE..].iter_mut().zip(sample.code.chunks(8)) {
        *word = bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
    record
}
