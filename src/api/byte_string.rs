//! The standard traits of public keys and signatures, which are strings of bytes.
//!
//! There is one `AsRef` and one conversion from a reference, and none to an array from a reference.
//! With a second of any, `key.as_ref().len()` or `Signature::try_from(bytes.as_ref())` would need
//! a type annotation.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};

#[cfg(feature = "any-set")]
use crate::{AnySignature, AnyVerifyingKey};
use crate::{Backend, Error, MlDsa44, MlDsa65, MlDsa87, ParameterSet, Signature, VerifyingKey};

fn write_hex(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
}

#[cfg(feature = "hex")]
fn from_hex<T>(
    what: &'static str,
    text: &str,
    from_bytes: fn(&[u8]) -> Result<T, Error>,
) -> Result<T, Error> {
    let bytes = base16ct::mixed::decode_vec(text).map_err(|_| {
        let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let fault = if is_hex { "has an odd number of hex digits" } else { "has more than hex digits" };
        Error::Malformed { what, fault: Some(fault) }
    })?;
    from_bytes(&bytes)
}

/// For a type with `from_bytes` and `as_bytes`.
macro_rules! impl_conversions {
    ([$($generics:tt)*] $type:ty, $what:literal) => {
        impl<$($generics)*> AsRef<[u8]> for $type {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<$($generics)*> TryFrom<&[u8]> for $type {
            type Error = Error;

            fn try_from(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes(bytes)
            }
        }

        #[cfg(feature = "alloc")]
        impl<$($generics)*> From<$type> for alloc::vec::Vec<u8> {
            fn from(value: $type) -> Self {
                value.as_bytes().into()
            }
        }

        /// All the bytes, in lower-case hex.
        impl<$($generics)*> fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_hex(f, self.as_bytes())
            }
        }

        /// From hex in either case, with nothing around it.
        #[cfg(feature = "hex")]
        impl<$($generics)*> core::str::FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                from_hex($what, text, Self::from_bytes)
            }
        }
    };
}

impl_conversions!([P: ParameterSet] VerifyingKey<P>, "public key");
impl_conversions!([P: ParameterSet] Signature<P>, "signature");
#[cfg(feature = "any-set")]
impl_conversions!([] AnyVerifyingKey, "public key");
#[cfg(feature = "any-set")]
impl_conversions!([] AnySignature, "signature");

/// What the `Any` forms derive.
macro_rules! impl_by_bytes {
    ($name:ident) => {
        impl<P: ParameterSet> PartialEq for $name<P> {
            fn eq(&self, other: &Self) -> bool {
                self.as_bytes() == other.as_bytes()
            }
        }

        impl<P: ParameterSet> Eq for $name<P> {}

        impl<P: ParameterSet> PartialOrd for $name<P> {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<P: ParameterSet> Ord for $name<P> {
            fn cmp(&self, other: &Self) -> Ordering {
                self.as_bytes().cmp(other.as_bytes())
            }
        }

        impl<P: ParameterSet> Hash for $name<P> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.as_bytes().hash(state);
            }
        }

        impl<P: ParameterSet> fmt::Debug for $name<P> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}<{}>(", stringify!($name), P::NAME)?;
                write_hex(f, &self.as_bytes()[..16])?;
                f.write_str("…)")
            }
        }
    };
}

impl_by_bytes!(VerifyingKey);
impl_by_bytes!(Signature);

macro_rules! impl_arrays {
    ($($set:ident),*) => {$(
        impl From<[u8; $set::PUBLIC_KEY_LEN]> for VerifyingKey<$set> {
            fn from(bytes: [u8; $set::PUBLIC_KEY_LEN]) -> Self {
                Self { bytes, backend: Backend::active() }
            }
        }

        impl From<VerifyingKey<$set>> for [u8; $set::PUBLIC_KEY_LEN] {
            fn from(key: VerifyingKey<$set>) -> Self {
                key.bytes
            }
        }

        impl From<[u8; $set::SIGNATURE_LEN]> for Signature<$set> {
            fn from(bytes: [u8; $set::SIGNATURE_LEN]) -> Self {
                Self(bytes)
            }
        }

        impl From<Signature<$set>> for [u8; $set::SIGNATURE_LEN] {
            fn from(signature: Signature<$set>) -> Self {
                signature.0
            }
        }
    )*};
}

impl_arrays!(MlDsa44, MlDsa65, MlDsa87);
