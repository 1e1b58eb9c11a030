//! SHAKE256 hashes that advance whenever a scheduler permutes, for as long as they have input.

use super::sponge::{Block, PAD_FIRST, PAD_LAST, RATE};
use crate::backend::{MAX_LANES, Out};

/// The input of a hash, in pieces that are read one after another. Any may be empty.
pub(crate) type Parts<'a> = [&'a [u8]; 4];

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) parts: Parts<'a>,
    /// Otherwise more is to come. Only the hash on track 0 may wait for it.
    pub(crate) is_complete: bool,
}

/// Hashes on tracks. A track does one hash after another, beside the other tracks.
pub(crate) trait Hashes {
    fn tracks(&self) -> usize;

    /// All the input so far of the hash that is on a track, if one is.
    fn input(&self, track: usize) -> Option<Input<'_>>;

    /// Roughly how much input those that have not ended will have had, if that is known ahead.
    fn bytes_in_all(&self) -> usize {
        0
    }

    /// Ends that hash, with its first block of output.
    fn finish(&mut self, track: usize, output: &Block);
}

pub(crate) struct NoHash;

impl Hashes for NoHash {
    fn tracks(&self) -> usize {
        0
    }

    fn input(&self, _: usize) -> Option<Input<'_>> {
        None
    }

    fn finish(&mut self, _: usize, _: &Block) {}
}

/// H(input, 64), for `len` bytes of which `known` are there so far.
pub(crate) struct OneHash<'a> {
    pub(crate) known: &'a [u8],
    pub(crate) len: usize,
    pub(crate) digest: &'a mut Option<[u8; 64]>,
}

impl Hashes for OneHash<'_> {
    fn tracks(&self) -> usize {
        self.digest.is_none().into()
    }

    fn input(&self, _: usize) -> Option<Input<'_>> {
        self.digest.is_none().then_some(Input {
            parts: [self.known, &[], &[], &[]],
            is_complete: self.known.len() == self.len,
        })
    }

    fn bytes_in_all(&self) -> usize {
        self.tracks() * self.len
    }

    fn finish(&mut self, _: usize, output: &Block) {
        *self.digest = output.first_chunk().copied();
    }
}

/// `outputs[i] = H(input(i), LEN)`. A track that ends one takes the next, whatever their lengths.
pub(super) struct EachHash<'a, F, const LEN: usize> {
    input: F,
    outputs: &'a mut [[u8; LEN]],
    tracks: usize,
    item_on_track: [usize; MAX_LANES],
    next_item: usize,
}

impl<'a, F, const LEN: usize> EachHash<'a, F, LEN> {
    pub(super) fn new(lanes: usize, outputs: &'a mut [[u8; LEN]], input: F) -> Self {
        let tracks = lanes.min(outputs.len());
        Self { input, outputs, tracks, item_on_track: core::array::from_fn(|track| track), next_item: tracks }
    }
}

impl<'a, 'b: 'a, F: Fn(usize) -> Parts<'b>, const LEN: usize> Hashes for EachHash<'a, F, LEN> {
    fn tracks(&self) -> usize {
        self.tracks
    }

    fn input(&self, track: usize) -> Option<Input<'_>> {
        let item = self.item_on_track[track];
        (item < self.outputs.len()).then(|| Input { parts: (self.input)(item), is_complete: true })
    }

    fn finish(&mut self, track: usize, output: &Block) {
        self.outputs[self.item_on_track[track]].copy_from_slice(&output[..LEN]);
        self.item_on_track[track] = self.next_item;
        self.next_item += 1;
    }
}

/// The blocks of an input from some offset on, with padding.
pub(super) struct Blocks<'a> {
    /// What is left of the input.
    parts: Parts<'a>,
    pub(super) ready: usize,
    pub(super) is_complete: bool,
}

#[inline(always)]
fn without_first([_, b, c, d]: Parts<'_>) -> Parts<'_> {
    [b, c, d, &[]]
}

impl<'a> Blocks<'a> {
    pub(super) const NONE: Self = Self { parts: [&[]; 4], ready: 0, is_complete: false };

    #[inline(always)]
    pub(super) fn new(Input { mut parts, is_complete }: Input<'a>, mut offset: usize) -> Self {
        let len = parts[0].len() + parts[1].len() + parts[2].len() + parts[3].len();
        let ready = (len - offset) / RATE + usize::from(is_complete);
        while offset > parts[0].len() {
            (offset, parts) = (offset - parts[0].len(), without_first(parts));
        }
        parts[0] = &parts[0][offset..];
        Self { parts, ready, is_complete }
    }

    /// All the blocks of a complete input.
    #[inline(always)]
    pub(super) fn whole(parts: Parts<'a>) -> Self {
        Self::new(Input { parts, is_complete: true }, 0)
    }

    /// How many blocks each of one or more inputs has ready, if that is the same for all.
    #[inline(always)]
    pub(super) fn ready_in_each(inputs: &[Self]) -> Option<usize> {
        Some(inputs[0].ready).filter(|&ready| inputs.iter().all(|input| input.ready == ready))
    }

    /// The next block, put together in `buffer` if need be.
    #[inline(always)]
    pub(super) fn next<'b>(&'b mut self, buffer: Out<'b, Block>) -> &'b Block {
        if let Some(block) = self.next_in_one_part() {
            return block;
        }
        let block = buffer.write([0; RATE]);
        self.put_together(block);
        block
    }

    /// The same as a copy.
    #[inline(always)]
    pub(super) fn copy_next(&mut self, block: &mut Block) {
        match self.next_in_one_part() {
            Some(whole) => *block = *whole,
            None => {
                *block = [0; RATE];
                self.put_together(block);
            }
        }
    }

    #[inline(always)]
    fn next_in_one_part(&mut self) -> Option<&'a Block> {
        let block;
        (block, self.parts[0]) = self.parts[0].split_first_chunk()?;
        self.ready -= 1;
        Some(block)
    }

    /// `block` is all zeros.
    fn put_together(&mut self, block: &mut Block) {
        self.ready -= 1;
        let mut filled = 0;
        for part in 0..self.parts.len() {
            let (taken, left) = self.parts[part].split_at(self.parts[part].len().min(RATE - filled));
            if taken.is_empty() {
                continue;
            }
            block[filled..][..taken.len()].copy_from_slice(taken);
            filled += taken.len();
            if filled == RATE {
                self.parts[part] = left;
                (0..part).for_each(|_| self.parts = without_first(self.parts));
                return;
            }
        }
        block[filled] = PAD_FIRST;
        block[RATE - 1] |= PAD_LAST;
    }

    #[inline(always)]
    pub(super) fn has_ended(&self) -> bool {
        self.ready == 0 && self.is_complete
    }
}
