//! Algorithm 8 for many signatures, so that their hashes share the lanes. Each gets the verdict that
//! a single call gives, by the same steps: nothing is combined.

use core::array::from_fn;
use core::mem::MaybeUninit;

use super::encode::{PublicKeyFields, SignatureFields};
use super::expand::{expand_row, matrix_jobs};
use super::key::PreparedKey;
use super::message::Message;
use super::representatives::representatives;
use super::verify::{Response, Rows, append_t1};
use super::workspace::Ring;
use super::{Digest, WINDOW};
use crate::backend::{Buffer, Kernels, SLICED, prefetch, unwritten};
use crate::base::{MAX_K, MAX_W1_LEN, NttPoly, Params, Zero};
use crate::shake::{Block, NoHash, Scheduler, hash_each, hashes_at_once};

/// The inputs of Algorithm 8, which have the right lengths.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    /// What the caller knows it by.
    pub(crate) id: usize,
    pub(crate) pk: &'a [u8],
    pub(crate) message: Message<'a>,
    pub(crate) signature: &'a [u8],
}

/// One or more items with the same public key.
pub(crate) type Group<'a> = &'a [Item<'a>];

/// Takes the id of each item that verifies.
pub(crate) type Accept<'a> = &'a mut dyn FnMut(usize);

/// What is hashed for the items under way, and the results. It is cleared once for a call.
struct Hashed {
    mu: [Digest; WINDOW],
    draws: [Block; SLICED],
    w1: [[u8; MAX_W1_LEN]; SLICED],
    c_tilde: [Digest; SLICED],
}

impl Hashed {
    #[inline(always)]
    fn new() -> Self {
        Self { mu: Zero::ZERO, draws: Zero::ZERO, w1: Zero::ZERO, c_tilde: Zero::ZERO }
    }
}

/// The checks of lines 3 and 13 that need neither the key nor a hash. A single call stops at them,
/// so whoever would spend time on a key ahead of verifying asks this first.
#[inline(never)]
pub(crate) fn is_well_formed<B: Kernels>(b: B, p: &Params, signature: &[u8]) -> bool {
    let signature = SignatureFields::split(p, signature);
    signature.hint(p).is_some()
        && (0..p.l).all(|j| signature.z(b, p, j, &mut MaybeUninit::uninit()).1 < p.gamma1.value() - p.beta)
}

pub(crate) fn under_prepared_keys<B: Kernels>(
    b: B,
    p: &Params,
    keys: &[PreparedKey<'_>],
    groups: &[Group<'_>],
    accept: Accept<'_>,
) {
    let lanes = &mut Scheduler::new(b, &[], &mut []);
    let recover = |group: usize, signature: SignatureFields<'_>, draws: &Block, w1: &mut [u8]| {
        recover_w1(b, p, lanes, Rows::Prepared(keys[group]), signature, draws, w1)
    };
    verify_each(b, p, groups, |group| keys[group].tr, recover, &mut Hashed::new(), accept);
}

/// Expands each group's key once. `kept` has room for the rows of one key, if any group has two items.
pub(crate) fn under_encoded_keys<B: Kernels>(
    b: B,
    p: &Params,
    groups: &[Group<'_>],
    (ring, kept): (Ring<'_>, &mut Buffer<'_, NttPoly>),
    accept: Accept<'_>,
) {
    let hashed = &mut Hashed::new();
    let mut jobs = [matrix_jobs(p, &[0; 32])[0]; SLICED * MAX_K];
    // So many matrices of any set fill their waves exactly.
    for groups in groups.chunks(hashes_at_once(b)) {
        // 1: (ρ, t1) ← pkDecode(pk)
        let key = |group: usize| PublicKeyFields::split(groups[group][0].pk);
        // 6: tr ← H(pk)
        let tr: &mut [Digest] = &mut [[0; 64]; SLICED][..groups.len()];
        hash_each(b, tr, |group| [groups[group][0].pk, &[], &[], &[]]);
        // 5: Â ← ExpandA(ρ), one matrix after another
        for group in 0..groups.len() {
            jobs[group * p.k..][..p.k].copy_from_slice(&matrix_jobs(p, key(group).rho)[..p.k]);
        }
        let lanes = &mut Scheduler::new(b, &jobs[..groups.len() * p.k], ring);

        let mut kept_group = None;
        let recover = |group: usize, signature: SignatureFields<'_>, draws: &Block, w1: &mut [u8]| {
            let t1 = key(group).t1;
            let rows = if groups[group].len() == 1 {
                Rows::Sampled { t1 }
            } else {
                if kept_group.replace(group) != Some(group) {
                    kept.clear();
                    for t1 in t1 {
                        expand_row(b, p, lanes, &mut NoHash, kept);
                        append_t1(b, t1, kept);
                    }
                }
                Rows::Prepared(PreparedKey { tr: &tr[group], rows: kept })
            };
            recover_w1(b, p, lanes, rows, signature, draws, w1)
        };
        verify_each(b, p, groups, |group| &tr[group], recover, hashed, accept);
    }
}

/// `recover` is [`recover_w1`] under the key of a group. It is called for every item, in order.
fn verify_each<'a, B: Kernels>(
    b: B,
    p: &Params,
    groups: &[Group<'a>],
    tr: impl Fn(usize) -> &'a Digest,
    mut recover: impl FnMut(usize, SignatureFields<'_>, &Block, &mut [u8]) -> bool,
    Hashed { mu, draws, w1, c_tilde }: &mut Hashed,
    accept: Accept<'_>,
) {
    let mut waiting =
        groups.iter().enumerate().flat_map(|(n, group)| group.iter().map(move |item| (n, item)));
    while let Some(first) = waiting.next() {
        let (mut window, mut len) = ([first; WINDOW], 1);
        for next in waiting.by_ref().take(WINDOW - 1) {
            (window[len], len) = (next, len + 1);
        }
        // 7: μ ← H(tr ‖ M′)
        representatives(b, &mut mu[..len], |i| (tr(window[i].0), &window[i].1.message));

        for (n, items) in window[..len].chunks(hashes_at_once(b)).enumerate() {
            let signature = |i: usize| SignatureFields::split(p, items[i].1.signature);
            let draws = &mut draws[..items.len()];
            hash_each(b, draws, |i| [signature(i).c_tilde, &[], &[], &[]]);
            let is_decoded: [bool; SLICED] = from_fn(|i| {
                items.get(i + 1).inspect(|(_, next)| prefetch(next.signature));
                i < items.len() && recover(items[i].0, signature(i), &draws[i], &mut w1[i])
            });
            // 12, 13: c̃ = H(μ ‖ w1Encode(w1′))
            let c_tilde = &mut c_tilde[..items.len()];
            hash_each(b, c_tilde, |i| [&mu[n * hashes_at_once(b) + i], &w1[i][..p.w1_len()], &[], &[]]);
            for (i, c_tilde) in c_tilde.iter().enumerate() {
                if is_decoded[i] && c_tilde.starts_with(signature(i).c_tilde) {
                    accept(items[i].1.id);
                }
            }
        }
    }
}

/// Encodes all of w1′, unless the signature is refused before that.
fn recover_w1<B: Kernels>(
    b: B,
    p: &Params,
    lanes: &mut Scheduler<'_, B>,
    rows: Rows<'_>,
    signature: SignatureFields<'_>,
    draws: &Block,
    w1: &mut [u8],
) -> bool {
    let (vector, len) = (&mut unwritten(), p.gamma2.packed_len());
    let response = Response::decode(b, p, signature, draws, vector);
    for i in 0..p.k {
        // Even for a refused signature, or the next key would get this one's matrix.
        rows.with_row(b, p, i, lanes, &mut NoHash, |row, _| {
            if let Some(response) = &response {
                response.recover_w1(b, p, i, row, &mut w1[i * len..][..len]);
            }
        });
    }
    response.is_some()
}
