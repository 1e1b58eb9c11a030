//! Reading files as people really save them. Everything public here works on bytes.

pub mod detect;
pub mod key;
pub mod master;
pub(crate) mod message;
mod pem;
pub mod signature;
pub(crate) mod source;
pub mod text;

/// Bytes that may be secret, and so are wiped when dropped.
pub type Bytes = zeroize::Zeroizing<Vec<u8>>;
