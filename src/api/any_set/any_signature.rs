use crate::{AnyParameterSet, Error, Signature};

any_enum! {
    /// A [`Signature`] of any parameter set.
    #[derive(Eq, Hash, Ord, PartialEq, PartialOrd)]
    AnySignature(Signature)
}

impl AnySignature {
    /// Takes a signature's bytes. Their length tells the set, and nothing else is checked.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let set = AnyParameterSet::by_len("signature", AnyParameterSet::signature_len, bytes)?;
        Ok(for_set!(set, P => Self(Signature::<P>::from_bytes(bytes)?)))
    }

    /// The signature's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        each!(self, signature => signature.as_bytes())
    }
}
