//! The peers at their best, behind one table of C functions.
//!
//! A shared library is the only boundary that neither generics, inlining nor a shared dependency
//! can cross, so the flags in `.cargo/config.toml` reach all of this code and none of ours.
//! Each peer is called by its cheapest route, and wipes only what it wipes by itself.

#[cfg(not(target_feature = "avx2"))]
compile_error!("build this from its own folder, without RUSTFLAGS, so that .cargo/config.toml applies");

#[path = "../../src/abi.rs"]
mod abi;
mod aws_lc;
mod libcrux;
mod native;
mod pqcrypto;
#[path = "../../src/rustcrypto.rs"]
mod rustcrypto;

/// What precedes the message in M′: pure mode, empty context.
const PREFIX: [u8; 2] = [0, 0];
/// The `rnd` of deterministic signing.
const RND: [u8; 32] = [0; 32];

#[unsafe(no_mangle)]
static TUNED_PEERS: abi::Table =
    [native::PEERS, pqcrypto::PEERS, aws_lc::PEERS, libcrux::PEERS, rustcrypto::PEERS];
