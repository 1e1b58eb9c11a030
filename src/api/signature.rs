//! The signature type.

use crate::base::params::ByteArray;
use crate::{Error, ParameterSet};

/// An encoded signature of the right length. Its content is judged when it is verified.
#[derive(Clone)]
pub struct Signature<P: ParameterSet>(pub(crate) P::SignatureBytes);

impl<P: ParameterSet> Signature<P> {
    pub(crate) const BLANK: Self = Self(ByteArray::ZERO);

    /// Takes the standard's encoding.
    ///
    /// # Errors
    /// [`Error::InvalidLength`] unless there are [`P::SIGNATURE_LEN`](ParameterSet::SIGNATURE_LEN) bytes.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        ByteArray::copy_of("signature", bytes).map(Self)
    }

    /// The standard's encoding.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }
}
