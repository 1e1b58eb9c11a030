//! The parts of a private key. They are built in place, so that moving it leaves no copy of a secret.

use core::hint::black_box;
use core::mem::MaybeUninit;

use crate::backend::{Memory, Slots, bytes_for};
use crate::base::{NttPoly, Params, SmallPoly, T0Poly, declassify, wipe, wiping_stack};
use crate::fips204::key::{KeyHeader, NewKey, PrivateKey};

/// ξ, unless the key was imported without it.
pub(super) type Seed = Option<[u8; 32]>;

#[derive(Clone)]
struct Strings {
    seed: Seed,
    header: KeyHeader,
}

pub(super) struct KeyParts<M: Memory> {
    strings: Slots<Strings, M>,
    s: Slots<SmallPoly, M>,
    t0: Slots<T0Poly, M>,
    a_hat: Slots<NttPoly, M>,
}

/// Bytes that [`KeyParts::empty`] takes first, for the parts that hold secrets.
pub(super) const fn secret_len(p: &Params) -> usize {
    bytes_for::<Strings>(1) + bytes_for::<SmallPoly>(p.l + p.k) + bytes_for::<T0Poly>(p.k)
}

/// Bytes that it takes in all.
pub(super) const fn total_len(p: &Params) -> usize {
    secret_len(p) + bytes_for::<NttPoly>(p.k * p.l)
}

impl<M: Memory> KeyParts<M> {
    pub(super) fn empty(p: &Params, mut take: impl FnMut(usize) -> M) -> Self {
        Self {
            strings: Slots::new(1, &mut take),
            s: Slots::new(p.l + p.k, &mut take),
            t0: Slots::new(p.k, &mut take),
            a_hat: Slots::new(p.k * p.l, &mut take),
        }
    }

    pub(super) fn fill<T>(
        &mut self,
        pk: &mut [u8],
        write: impl FnOnce(&mut Seed, NewKey<'_, '_, '_, '_>) -> T,
    ) -> T {
        let Self { strings, s, t0, a_hat } = self;
        strings.fill(|strings| {
            let header = KeyHeader { rho: [0; 32], key: [0; 32], tr: [0; 64] };
            strings.push(|out| out.write(Strings { seed: None, header }));
            let Strings { seed, header } = &mut strings[0];
            a_hat.fill(|a_hat| s.fill(|s| t0.fill(|t0| write(seed, NewKey { header, a_hat, s, t0, pk }))))
        })
    }

    pub(super) fn seed(&self) -> Option<&[u8; 32]> {
        self.strings[0].seed.as_ref()
    }

    pub(super) fn view(&self) -> PrivateKey<'_> {
        PrivateKey { header: &self.strings[0].header, a_hat: &self.a_hat, s: &self.s, t0: &self.t0 }
    }
}

/// Compares K, s1 and s2 in constant time. Under one public key, t0 follows from them.
pub(super) fn have_same_secrets(first: PrivateKey<'_>, second: PrivateKey<'_>) -> bool {
    wiping_stack(|| {
        let mut difference = 0;
        for (a, b) in first.header.key.iter().zip(&second.header.key) {
            difference |= a ^ b;
        }
        for (first, second) in first.s.iter().zip(second.s) {
            for (a, b) in first.coefficients().iter().zip(second.coefficients()) {
                difference |= (a ^ b).cast_unsigned();
            }
        }
        // The verdict is the caller's output. Every bit of the difference is needed, so no loop ends early.
        declassify(black_box(difference) == 0)
    })
}

#[cfg(feature = "alloc")]
impl Clone for KeyParts<crate::backend::Owned> {
    fn clone(&self) -> Self {
        let Self { strings, s, t0, a_hat } = self;
        wiping_stack(|| Self { strings: strings.clone(), s: s.clone(), t0: t0.clone(), a_hat: a_hat.clone() })
    }
}

impl<M: Memory> Drop for KeyParts<M> {
    fn drop(&mut self) {
        wipe_secrets(self.strings.slots(), self.s.slots(), self.t0.slots());
    }
}

fn wipe_secrets(
    strings: &mut [MaybeUninit<Strings>],
    s: &mut [MaybeUninit<SmallPoly>],
    t0: &mut [MaybeUninit<T0Poly>],
) {
    wipe(strings);
    wipe(s);
    wipe(t0);
}
