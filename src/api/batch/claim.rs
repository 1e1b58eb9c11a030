//! What a batch or a cache is asked to verify.

use core::fmt;

use super::Engine;
use crate::api::prepared_key;
use crate::api::storage::Storage;
use crate::api::verifying_key::verify_bytes;
use crate::base::Params;
use crate::fips204::key::PreparedKey;
use crate::fips204::message::{Formatted, Message, Mode};
use crate::fips204::verify_batch::Item;
use crate::{Backend, Error, Mu, ParameterSet, PreparedVerifyingKey, VerifyingKey};

/// A borrowed public key of any kind and set. A [`Claim`] takes whatever converts to one:
///
/// - a reference to a [`VerifyingKey`] or a [`PreparedVerifyingKey`], or to their `Any` forms;
/// - a parameter set and a key's bytes, as in `(MlDsa65, &bytes)`, which copies nothing. The set may
///   be an `AnyParameterSet`.
#[derive(Clone, Copy)]
pub struct KeyRef<'a> {
    pub(in crate::api) engine: Engine,
    /// Of any length, until the claim is checked.
    pub(in crate::api) bytes: &'a [u8],
    pub(in crate::api) prepared: Option<PreparedKey<'a>>,
}

impl<'a> KeyRef<'a> {
    #[inline]
    pub(super) fn encoded(p: &'static Params, backend: Backend, bytes: &'a [u8]) -> Self {
        Self { engine: Engine { p, backend }, bytes, prepared: None }
    }
}

impl<'a, P: ParameterSet> From<&'a VerifyingKey<P>> for KeyRef<'a> {
    fn from(key: &'a VerifyingKey<P>) -> Self {
        Self::encoded(P::PARAMS, key.backend(), key.as_bytes())
    }
}

impl<'a, P: ParameterSet, S: Storage> From<&'a PreparedVerifyingKey<P, S>> for KeyRef<'a> {
    fn from(key: &'a PreparedVerifyingKey<P, S>) -> Self {
        Self { prepared: Some(key.view()), ..key.verifying_key().into() }
    }
}

impl<'a, P: ParameterSet, B: AsRef<[u8]> + ?Sized> From<(P, &'a B)> for KeyRef<'a> {
    fn from((_, bytes): (P, &'a B)) -> Self {
        Self::encoded(P::PARAMS, Backend::active(), bytes.as_ref())
    }
}

impl fmt::Debug for KeyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("KeyRef");
        fields.field("len", &self.bytes.len()).field("prepared", &self.prepared.is_some());
        fields.finish_non_exhaustive()
    }
}

/// A message as the caller gave it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject<'a> {
    Pure { message: &'a [u8], context: &'a [u8] },
    Mu(&'a Mu),
}

impl<'a> Subject<'a> {
    #[inline]
    pub(super) fn check(self) -> Result<Message<'a>, Error> {
        match self {
            Self::Pure { message, context } => {
                Formatted::new(Mode::Pure, context, message).map(Message::Formatted)
            }
            Self::Mu(mu) => Ok(Message::Mu(mu.as_bytes())),
        }
    }
}

/// A key, a message and its supposed signature, all borrowed.
///
/// Making one checks nothing. A key or signature whose length is not that of the key's set gets the
/// verdict [`Error::InvalidLength`], and a context of over 255 bytes [`Error::ContextTooLong`].
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    pub(in crate::api) key: KeyRef<'a>,
    subject: Subject<'a>,
    signature: &'a [u8],
}

impl<'a> Claim<'a> {
    /// The arguments of [`VerifyingKey::verify`].
    pub fn new(
        key: impl Into<KeyRef<'a>>,
        message: &'a [u8],
        context: &'a [u8],
        signature: &'a [u8],
    ) -> Self {
        Self { key: key.into(), subject: Subject::Pure { message, context }, signature }
    }

    /// The arguments of [`VerifyingKey::verify_mu`], for a pre-hashed, streamed or external message.
    pub fn with_mu(key: impl Into<KeyRef<'a>>, mu: &'a Mu, signature: &'a [u8]) -> Self {
        Self { key: key.into(), subject: Subject::Mu(mu), signature }
    }

    #[inline]
    pub(in crate::api) fn check(&self, id: usize) -> Result<Item<'a>, Error> {
        let (p, pk, signature) = (self.key.engine.p, self.key.bytes, self.signature);
        Error::check_length("public key", p.public_key_len(), pk)?;
        Error::check_length("signature", p.signature_len(), signature)?;
        Ok(Item { id, pk, message: self.subject.check()?, signature })
    }
}

impl Engine {
    /// The single call.
    pub(in crate::api) fn verifies(self, prepared: Option<PreparedKey<'_>>, item: &Item<'_>) -> bool {
        let (Self { p, backend }, &Item { pk, message, signature, .. }) = (self, item);
        match prepared {
            Some(key) => prepared_key::verify(backend, p, key, message, signature).is_ok(),
            None => verify_bytes(backend, p, pk, message, signature).is_ok(),
        }
    }
}
