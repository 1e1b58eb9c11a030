//! SHAKE128 whose state can be saved, which that of the `shake` crate cannot.

use keccak::Keccak;
use serde::{Deserialize, Serialize};
use sponge_cursor::SpongeCursor;

const RATE: usize = 168;

/// Any value of this is usable, whatever file it came from.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Sponge {
    words: [u64; 25],
    position: u8,
}

impl Sponge {
    pub fn absorb(&mut self, bytes: &[u8]) {
        self.advance(|cursor, words, permute| cursor.absorb_u64_le(words, permute, bytes));
    }

    /// Ends the input.
    pub fn padded(mut self) -> Self {
        let position = self.cursor().pos();
        self.words[position / 8] ^= 0x1f << (8 * (position % 8));
        self.words[RATE / 8 - 1] ^= 1 << 63;
        Self { position: 0, ..self }
    }

    pub fn squeeze(&mut self) -> [u8; 32] {
        let mut bytes = [0; 32];
        self.advance(|cursor, words, permute| cursor.squeeze_read_u64_le(words, permute, &mut bytes));
        bytes
    }

    fn cursor(&self) -> SpongeCursor<RATE> {
        SpongeCursor::new(self.position).unwrap_or_default()
    }

    fn advance(&mut self, step: impl FnOnce(&mut SpongeCursor<RATE>, &mut [u64; 25], fn(&mut [u64; 25]))) {
        let mut cursor = self.cursor();
        Keccak::new().with_f1600(|permute| step(&mut cursor, &mut self.words, permute));
        self.position = cursor.raw_pos();
    }
}
