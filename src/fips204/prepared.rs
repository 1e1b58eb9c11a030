//! Verification with everything that depends on the key alone computed ahead.

use alloc::boxed::Box;

use super::Digest;
use super::message::Message;
use super::verify::{Matrix, Streamed, verify};
use crate::backend::{Kernels, NttPoly, Poly, boxed_scratch};
use crate::params::Params;
use crate::secret::Zero;
use crate::shake::{Engine, Load, Serial};

#[derive(Clone)]
pub(crate) struct PreparedKey {
    pub(crate) tr: Digest,
    /// (Â | NTT(t1·2ᵈ)), row by row.
    rows: Box<[NttPoly]>,
}

impl PreparedKey {
    pub(crate) fn new<B: Kernels>(b: B, p: &Params, pk: &[u8]) -> Self {
        let mut rows = boxed_scratch(p.k * (p.l + 1));
        let mut matrix = Streamed::new(b, p, Load::QueueAndHash, pk, &mut rows);
        let tr = matrix.tr();
        let mut scratch = Poly::ZERO;
        for i in 0..p.k {
            matrix.row(i, &mut scratch);
        }
        Self { tr, rows }
    }

    #[inline(never)]
    pub(crate) fn verify<B: Kernels>(
        &self,
        b: B,
        p: &Params,
        message: Message<'_>,
        signature: &[u8],
    ) -> bool {
        verify(b, p, &mut self.matrix(b), message, signature)
    }

    pub(super) fn matrix<B: Kernels>(&self, b: B) -> impl Matrix {
        Cached { key: self, engine: Serial(b) }
    }
}

struct Cached<'a, B> {
    key: &'a PreparedKey,
    engine: Serial<B>,
}

impl<B: Kernels> Matrix for Cached<'_, B> {
    fn engine(&mut self) -> &mut impl Engine {
        &mut self.engine
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn tr(&mut self) -> Digest {
        self.key.tr
    }

    fn multiply_row(&mut self, i: usize, vector: &[NttPoly], out: &mut Poly) {
        let row = &self.key.rows[i * vector.len()..][..vector.len()];
        self.engine.0.inner_product(row, vector, out);
    }
}
