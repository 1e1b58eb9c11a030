//! Which backends this CPU can run, and which one is in use.

use core::fmt;
use core::str::FromStr;

#[cfg(neon_backend)]
use super::aarch64::Neon;
use super::portable::Portable;
#[cfg(x86_64_backends)]
use super::x86_64::{Avx2, Avx512};
use crate::base::Error;

/// A set of kernels that this CPU can run. All backends give the same bytes.
///
/// Keys use [`Backend::active`] unless they are built with another one, for example by
/// [`VerifyingKey::with_backend`](crate::VerifyingKey::with_backend).
///
/// ```
/// use mldsa_simd::Backend;
///
/// let portable: Backend = "portable".parse()?;
/// assert!(Backend::available().any(|backend| backend == portable));
/// # Ok::<(), mldsa_simd::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Backend(pub(crate) Token);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Portable(Portable),
    #[cfg(x86_64_backends)]
    Avx2(Avx2),
    #[cfg(x86_64_backends)]
    Avx512(Avx512),
    #[cfg(neon_backend)]
    Neon(Neon),
}

/// Evaluates `$body` with `$kernels` bound to the backend's implementation of `Kernels`.
macro_rules! dispatch {
    ($backend:expr, |$kernels:ident| $body:expr) => {
        match $backend.0 {
            $crate::backend::Token::Portable($kernels) => $body,
            #[cfg(x86_64_backends)]
            $crate::backend::Token::Avx2($kernels) => $body,
            #[cfg(x86_64_backends)]
            $crate::backend::Token::Avx512($kernels) => $body,
            #[cfg(neon_backend)]
            $crate::backend::Token::Neon($kernels) => $body,
        }
    };
}
pub(crate) use dispatch;

/// What a user can name. A higher rank is faster, and a name as a ceiling admits every rank up to its own.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    name: &'static str,
    /// `None` on another architecture, so that one ceiling can serve a mixed fleet.
    rank: Option<u8>,
}

const fn rank_if(is_built: bool, rank: u8) -> Option<u8> {
    if is_built { Some(rank) } else { None }
}

const PORTABLE: Kind = Kind { name: "portable", rank: Some(0) };
const AVX2: Kind = Kind { name: "avx2", rank: rank_if(cfg!(x86_64_backends), 1) };
const AVX512: Kind = Kind { name: "avx512", rank: rank_if(cfg!(x86_64_backends), 2) };
const NEON: Kind = Kind { name: "neon", rank: rank_if(cfg!(neon_backend), 1) };

impl Kind {
    fn named(name: &str) -> Option<Self> {
        [PORTABLE, AVX2, AVX512, NEON].into_iter().find(|kind| kind.name.eq_ignore_ascii_case(name.trim()))
    }
}

impl Backend {
    /// The names that `MLDSA_BACKEND` and [`FromStr`] know, available or not. Those of one architecture
    /// come slowest first.
    pub const NAMES: &'static [&'static str] = &[PORTABLE.name, AVX2.name, AVX512.name, NEON.name];

    /// The fastest available backend.
    ///
    /// With the `std` feature, the environment variable `MLDSA_BACKEND`, read once, is a ceiling:
    /// it never selects what the CPU lacks. A value that is not in [`Self::NAMES`] is ignored, and so is
    /// another architecture's backend.
    #[must_use]
    pub fn active() -> Self {
        Self::fastest_up_to(ceiling())
    }

    /// Every backend that this CPU can run, slowest first, whatever `MLDSA_BACKEND` says.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            Some(Token::Portable(Portable)),
            #[cfg(x86_64_backends)]
            Avx2::detect().map(Token::Avx2),
            #[cfg(x86_64_backends)]
            Avx512::detect().map(Token::Avx512).or_else(|| Avx2::detect_with_vl().map(Token::Avx2)),
            #[cfg(neon_backend)]
            Some(Token::Neon(Neon::detect())),
        ];
        detected.into_iter().flatten().map(Self)
    }

    /// The backend's entry in [`Self::NAMES`].
    #[must_use]
    pub fn name(self) -> &'static str {
        self.kind().name
    }

    fn kind(self) -> Kind {
        match self.0 {
            Token::Portable(_) => PORTABLE,
            #[cfg(x86_64_backends)]
            Token::Avx2(token) => {
                if token.has_vl() {
                    AVX512
                } else {
                    AVX2
                }
            }
            #[cfg(x86_64_backends)]
            Token::Avx512(_) => AVX512,
            #[cfg(neon_backend)]
            Token::Neon(_) => NEON,
        }
    }

    fn fastest_up_to(ceiling: Option<Kind>) -> Self {
        let highest = ceiling.and_then(|ceiling| ceiling.rank);
        Self::available()
            .filter(|backend| highest.is_none() || backend.kind().rank <= highest)
            .max_by_key(|backend| backend.kind().rank)
            .unwrap_or(Self(Token::Portable(Portable)))
    }

    /// This backend as it is tuned for each kind of core, all of which this CPU can run.
    #[cfg(any(test, feature = "_internals"))]
    pub(crate) fn tunings(self) -> alloc::vec::Vec<Self> {
        match self.0 {
            Token::Portable(_) => alloc::vec![self],
            #[cfg(x86_64_backends)]
            Token::Avx2(token) => token.tunings().map(Token::Avx2).map(Self).collect(),
            #[cfg(x86_64_backends)]
            Token::Avx512(token) => token
                .tunings()
                .map(Token::Avx512)
                .chain(Avx2::detect_with_vl().map(Token::Avx2))
                .map(Self)
                .collect(),
            #[cfg(neon_backend)]
            Token::Neon(_) => Neon::tunings().map(Token::Neon).map(Self).collect(),
        }
    }
}

#[cfg(feature = "std")]
fn ceiling() -> Option<Kind> {
    static CEILING: std::sync::OnceLock<Option<Kind>> = std::sync::OnceLock::new();
    *CEILING.get_or_init(|| Kind::named(&std::env::var("MLDSA_BACKEND").ok()?))
}

#[cfg(not(feature = "std"))]
fn ceiling() -> Option<Kind> {
    None
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let kind = Kind::named(name).ok_or(Error::UnknownBackend)?;
        Self::available().find(|backend| backend.kind() == kind).ok_or(Error::UnavailableBackend)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ceiling_lowers_the_choice_and_never_raises_it() {
        let best = Backend::available().last().unwrap();
        assert_eq!(Backend::fastest_up_to(None), best);
        assert_eq!(Backend::fastest_up_to(Kind::named("avx512")), best);
        assert_eq!(Backend::fastest_up_to(Kind::named("neon")), best);
        assert_eq!(Backend::fastest_up_to(Kind::named("sse9")), best);
        assert_eq!(Backend::fastest_up_to(Kind::named(" Portable\r\n")).name(), "portable");
    }

    #[test]
    fn a_name_parses_only_to_an_available_backend() {
        for &name in Backend::NAMES {
            let available = Backend::available().find(|backend| backend.name() == name);
            assert_eq!(name.parse(), available.ok_or(Error::UnavailableBackend));
        }
        assert_eq!("sve".parse::<Backend>(), Err(Error::UnknownBackend));
    }
}
