//! What a validator, a mempool and a signing service do.

use std::sync::LazyLock;

use mldsa_simd::batch::{self, Claim};
use mldsa_simd::{KeyCache, ParameterSet, PreparedVerifyingKey, SigningKey};
use rayon::prelude::*;

use crate::ratio::{Tally, row, tally};
use crate::threads::TwoCores;
use crate::transactions::{
    NO_CONTEXT, Transaction, block, in_one_call, in_one_call_through, numbered, one_shot, through,
};

const BLOCK: usize = 10_000;
const SENDERS: usize = 500;
/// Room for every sender of the block.
const BUDGET: usize = 64 << 20;

fn under<P: ParameterSet>(
    key: &PreparedVerifyingKey<P>,
    transactions: &[&Transaction<P>],
) -> Vec<Result<(), mldsa_simd::Error>> {
    let items: Vec<_> = transactions.iter().map(|tx| (&tx.message[..], NO_CONTEXT, &tx.signature)).collect();
    key.verify_batch(&items)
}

fn grouped_by_hand<P: ParameterSet>(block: &[Transaction<P>]) -> Tally {
    let mut sorted: Vec<_> = block.iter().collect();
    sorted.sort_by_cached_key(|tx| tx.sender);
    tally(
        sorted.chunk_by(|a, b| a.sender == b.sender).flat_map(|group| under(&group[0].key.prepare(), group)),
    )
}

/// Each thread takes more when it is free, as from a queue. Fixed halves would time the slower core alone.
fn shared_out<P: ParameterSet>(
    block: &[Transaction<P>],
    run: impl Fn(&[Transaction<P>]) -> Tally + Sync,
) -> Tally {
    let parts = block.par_chunks(100).with_max_len(1);
    Tally { items: block.len(), succeeded: parts.map(|part| run(part).succeeded).sum() }
}

/// A block, with its senders' keys prepared ahead and in a cache.
struct Known<P: ParameterSet> {
    block: Vec<Transaction<P>>,
    keys: Vec<PreparedVerifyingKey<P>>,
    cache: KeyCache,
}

impl<P: ParameterSet> Known<P> {
    fn new(senders: usize) -> Self {
        let (block, cache) = (block(BLOCK, senders), KeyCache::new(BUDGET));
        assert_eq!(in_one_call_through(&cache, &block).succeeded, BLOCK);
        assert_eq!(cache.stats().keys, senders);
        let prepare = |sender| SigningKey::from_seed(&numbered(sender)).verifying_key().prepare();
        Self { block, keys: (0..senders).map(prepare).collect(), cache }
    }

    fn singly(&self, part: &[Transaction<P>]) -> Tally {
        tally(part.iter().map(|tx| self.keys[tx.sender].verify(&tx.message, NO_CONTEXT, &tx.signature)))
    }

    fn in_batches(&self, len: usize) -> Tally {
        let claims = self
            .block
            .iter()
            .map(|tx| Claim::new(&self.keys[tx.sender], &tx.message, NO_CONTEXT, tx.signature.as_bytes()));
        tally(claims.collect::<Vec<_>>().chunks(len).flat_map(batch::verify))
    }
}

pub fn rows<P: ParameterSet>() {
    let [one, eight, many] = [1, 8, SENDERS].map(|senders| LazyLock::new(move || Known::<P>::new(senders)));
    let strangers = LazyLock::new(|| block::<P>(BLOCK / 2, BLOCK / 2));

    row::<P>(
        "The block in one call / grouped by hand",
        || in_one_call(&many.block),
        || grouped_by_hand(&many.block),
    );
    row::<P>(
        "The block in one-shot calls / in one call",
        || one_shot(&many.block),
        || in_one_call(&many.block),
    );
    for len in [64, BLOCK] {
        let name = format!("Batches of {len} under eight prepared keys / under one");
        row::<P>(&name, || eight.in_batches(len), || one.in_batches(len));
    }

    for (keys, known) in [("one key", &one), ("500 keys", &many)] {
        let name = format!("A cache hit among {keys} / a prepared verification");
        row::<P>(&name, || through(&known.cache, &known.block), || known.singly(&known.block));
    }
    row::<P>(
        "The block through a warm cache / without one",
        || in_one_call_through(&many.cache, &many.block),
        || in_one_call(&many.block),
    );
    row::<P>(
        "A cache on keys that never repeat / one-shot calls",
        || through(&KeyCache::new(BUDGET / 8), &strangers),
        || one_shot(&strangers),
    );

    let large = LazyLock::new(|| block::<P>(10 * BLOCK, 10 * SENDERS));
    row::<P>("Ten times the block / the block", || in_one_call(&large), || in_one_call(&many.block));

    let Some(cores) = TwoCores::find() else {
        return eprintln!("The rows with two threads are left out: this process has one core.");
    };
    // These threads write to nothing that they share, so this row shows what the machine allows.
    cores.row::<P>("on a prepared key", || shared_out(&one.block, |part| one.singly(part)));
    for (what, known) in [("on a cache of one key", &one), ("on a cache of 500 keys", &many)] {
        cores.row::<P>(what, || shared_out(&known.block, |part| through(&known.cache, part)));
    }
    cores.row::<P>("on the block", || in_one_call(&many.block));
    cores.row::<P>("on keys that all differ", || in_one_call(&strangers));

    let key = SigningKey::<P>::from_seed(&numbered(0));
    let messages: Vec<[u8; 256]> = (0..BLOCK).map(numbered).collect();
    let texts: Vec<_> = messages.iter().map(|message| (&message[..], NO_CONTEXT)).collect();
    // A signature costs several verifications, so its batches are shorter.
    let sign = |len: usize| tally(key.sign_batch_deterministic(&texts[..len / 10]));
    let verify =
        |len: usize| tally(under(&one.keys[0], &one.block.iter().cycle().take(len).collect::<Vec<_>>()));
    let batches: [(_, &(dyn Fn(usize) -> Tally + Sync)); 2] =
        [("signing", &sign), ("verifying under one key", &verify)];
    for (what, batch) in batches {
        let on_two = |len| cores.both.install(|| batch(len));
        cores.row::<P>(what, || batch(BLOCK));
        row::<P>(
            &format!("Two threads {what}, ten times the batch / the batch"),
            || on_two(10 * BLOCK),
            || on_two(BLOCK),
        );
    }
}
