//! Runs the built `mldsa` program as a user would.

mod acvp;
mod harness;
mod kat;
mod keygen;
mod machine;
mod openssl;
mod outputs;
mod passwords;
mod reading;
mod signing;
#[cfg(target_os = "linux")]
mod terminal;
mod wrong_files;
