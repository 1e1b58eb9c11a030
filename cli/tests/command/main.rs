//! Runs the built `mldsa` program as a user would.

mod acvp;
mod harness;
mod kat;
mod machine;
