//! Parameter sets, sizes, signing modes and the backend.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use mldsa_simd::{AnyParameterSet, Backend};

use crate::status::{Failure, MLDSA_ERR_MODE, MLDSA_ERR_PARAMETER_SET, Outcome};

/// A parameter set: `MLDSA_44`, `MLDSA_65` or `MLDSA_87`.
pub type mldsa_set = u32;
pub const MLDSA_44: mldsa_set = 44;
pub const MLDSA_65: mldsa_set = 65;
pub const MLDSA_87: mldsa_set = 87;

/// How to sign: `MLDSA_HEDGED` or `MLDSA_DETERMINISTIC`.
pub type mldsa_mode = u32;
/// With fresh randomness, which stands up better to faults and side channels.
pub const MLDSA_HEDGED: mldsa_mode = 0;
/// The same bytes for the same key, message and context.
pub const MLDSA_DETERMINISTIC: mldsa_mode = 1;

pub const MLDSA_SEED_LEN: usize = 32;
pub const MLDSA_VERDICT_LEN: usize = 32;
pub const MLDSA_44_PUBLIC_KEY_LEN: usize = 1312;
pub const MLDSA_44_SECRET_KEY_LEN: usize = 2560;
pub const MLDSA_44_SIGNATURE_LEN: usize = 2420;
pub const MLDSA_65_PUBLIC_KEY_LEN: usize = 1952;
pub const MLDSA_65_SECRET_KEY_LEN: usize = 4032;
pub const MLDSA_65_SIGNATURE_LEN: usize = 3309;
pub const MLDSA_87_PUBLIC_KEY_LEN: usize = 2592;
pub const MLDSA_87_SECRET_KEY_LEN: usize = 4896;
pub const MLDSA_87_SIGNATURE_LEN: usize = 4627;

/// The length of a public key, or 0 for an unknown set.
#[unsafe(no_mangle)]
pub extern "C" fn mldsa_public_key_len(set: mldsa_set) -> usize {
    parameter_set(set).map_or(0, AnyParameterSet::public_key_len)
}

/// The length of a secret key in FIPS 204's expanded encoding, or 0 for an unknown set.
#[unsafe(no_mangle)]
pub extern "C" fn mldsa_secret_key_len(set: mldsa_set) -> usize {
    parameter_set(set).map_or(0, AnyParameterSet::expanded_key_len)
}

/// The length of a signature, or 0 for an unknown set.
#[unsafe(no_mangle)]
pub extern "C" fn mldsa_signature_len(set: mldsa_set) -> usize {
    parameter_set(set).map_or(0, AnyParameterSet::signature_len)
}

/// The name of the kernels in use, such as "avx2". The string is static, and never null.
#[unsafe(no_mangle)]
pub extern "C" fn mldsa_backend() -> *const c_char {
    static NAME: LazyLock<CString> =
        LazyLock::new(|| CString::new(Backend::active().name()).unwrap_or_default());
    NAME.as_ptr()
}

const NUMBERED: [(mldsa_set, AnyParameterSet); 3] = [
    (MLDSA_44, AnyParameterSet::MlDsa44),
    (MLDSA_65, AnyParameterSet::MlDsa65),
    (MLDSA_87, AnyParameterSet::MlDsa87),
];

pub(crate) fn parameter_set(number: mldsa_set) -> Outcome<AnyParameterSet> {
    NUMBERED.iter().find(|row| row.0 == number).map(|row| row.1).ok_or(Failure(MLDSA_ERR_PARAMETER_SET))
}

pub(crate) fn number_of(set: AnyParameterSet) -> mldsa_set {
    NUMBERED.iter().find(|row| row.1 == set).map_or(0, |row| row.0)
}

pub(crate) fn is_deterministic(mode: mldsa_mode) -> Outcome<bool> {
    match mode {
        MLDSA_HEDGED => Ok(false),
        MLDSA_DETERMINISTIC => Ok(true),
        _ => Err(Failure(MLDSA_ERR_MODE)),
    }
}
