//! Reading files as people really save them.

pub(crate) mod source;
pub mod text;

/// Bytes that may be secret, and so are wiped when dropped.
pub type Bytes = zeroize::Zeroizing<Vec<u8>>;
