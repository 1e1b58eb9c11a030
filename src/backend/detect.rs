//! Which backends this CPU can run, and which one is in use.

use core::fmt;
use core::str::FromStr;

use super::portable::Portable;
#[cfg(x86_64_backends)]
use super::x86_64::{Avx2, Avx512};
use crate::Error;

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
        }
    };
}
pub(crate) use dispatch;

impl Backend {
    /// The names that `MLDSA_BACKEND` and [`FromStr`] know, slowest first, available or not.
    pub const NAMES: &'static [&'static str] = &["portable", "avx2", "avx512"];

    /// The fastest available backend.
    ///
    /// With the `std` feature, the environment variable `MLDSA_BACKEND`, read once, is a ceiling:
    /// it never selects what the CPU lacks. A value that is not in [`Self::NAMES`] is ignored.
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
            Avx512::detect().map(Token::Avx512),
        ];
        detected.into_iter().flatten().map(Self)
    }

    /// The backend's entry in [`Self::NAMES`].
    #[must_use]
    pub fn name(self) -> &'static str {
        Self::NAMES[self.rank()]
    }

    fn rank(self) -> usize {
        match self.0 {
            Token::Portable(_) => 0,
            #[cfg(x86_64_backends)]
            Token::Avx2(_) => 1,
            #[cfg(x86_64_backends)]
            Token::Avx512(_) => 2,
        }
    }

    fn fastest_up_to(ceiling: Option<usize>) -> Self {
        Self::available()
            .filter(|backend| ceiling.is_none_or(|rank| backend.rank() <= rank))
            .last()
            .unwrap_or(Self(Token::Portable(Portable)))
    }
}

fn rank_of(name: &str) -> Option<usize> {
    Backend::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name.trim()))
}

#[cfg(feature = "std")]
fn ceiling() -> Option<usize> {
    static CEILING: std::sync::OnceLock<Option<usize>> = std::sync::OnceLock::new();
    *CEILING.get_or_init(|| rank_of(&std::env::var("MLDSA_BACKEND").ok()?))
}

#[cfg(not(feature = "std"))]
fn ceiling() -> Option<usize> {
    None
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let rank = rank_of(name).ok_or(Error::UnknownBackend)?;
        Self::available().find(|backend| backend.rank() == rank).ok_or(Error::UnavailableBackend)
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
        assert_eq!(Backend::fastest_up_to(rank_of("avx512")), best);
        assert_eq!(Backend::fastest_up_to(rank_of("sse9")), best);
        assert_eq!(Backend::fastest_up_to(rank_of(" Portable\r\n")).name(), "portable");
    }

    #[test]
    fn a_name_parses_only_to_an_available_backend() {
        for &name in Backend::NAMES {
            let available = Backend::available().find(|backend| backend.name() == name);
            assert_eq!(name.parse(), available.ok_or(Error::UnavailableBackend));
        }
        assert_eq!("neon".parse::<Backend>(), Err(Error::UnknownBackend));
    }
}
