#[cfg(feature = "alloc")]
use crate::PreparedVerifyingKey;
use crate::{AnyParameterSet, AnySignature, Backend, Error, Mu, Signature, VerifyingKey};

any_enum! {
    /// A [`VerifyingKey`] of any parameter set.
    #[derive(Eq, Hash, PartialEq)]
    AnyVerifyingKey(VerifyingKey)
}

#[cfg(feature = "alloc")]
any_enum! {
    /// A [`PreparedVerifyingKey`] of any parameter set.
    AnyPreparedVerifyingKey(PreparedVerifyingKey)
}

impl AnyVerifyingKey {
    /// Takes a public key's bytes. Their length tells the set.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let set = AnyParameterSet::by_len("public key", AnyParameterSet::public_key_len, bytes)?;
        Ok(for_set!(set, P => Self(VerifyingKey::<P>::from_bytes(bytes)?)))
    }

    /// The public key's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        each!(self, key => key.as_bytes())
    }

    /// See [`VerifyingKey::with_backend`].
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        each!(self, key => wrap Self(key.with_backend(backend)))
    }

    /// See [`VerifyingKey::prepare`].
    #[cfg(feature = "alloc")]
    pub fn prepare(&self) -> AnyPreparedVerifyingKey {
        each!(self, key => wrap AnyPreparedVerifyingKey(key.prepare()))
    }
}

macro_rules! verify_methods {
    ($any:ident) => {
        impl_key!($any);

        impl $any {
            /// See [`VerifyingKey::verify`]. A signature of another set gives
            /// [`Error::InvalidLength`].
            pub fn verify(
                &self,
                message: &[u8],
                context: &[u8],
                signature: &AnySignature,
            ) -> Result<(), Error> {
                let signature = signature.as_bytes();
                each!(self, key => key.verify(message, context, &Signature::from_bytes(signature)?))
            }

            /// See [`VerifyingKey::verify_mu`].
            pub fn verify_mu(&self, mu: &Mu, signature: &AnySignature) -> Result<(), Error> {
                each!(self, key => key.verify_mu(mu, &Signature::from_bytes(signature.as_bytes())?))
            }
        }
    };
}

verify_methods!(AnyVerifyingKey);
#[cfg(feature = "alloc")]
verify_methods!(AnyPreparedVerifyingKey);
