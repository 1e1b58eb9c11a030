//! The input is a file, given to each of the command's readers and to the library's.

mod command;
mod library;
mod seeds;

pub use seeds::seeds;

use crate::Outcomes;

const PASSWORD: &[u8] = b"password";

pub fn check(file: &[u8]) -> Outcomes {
    let key = command::key(file);
    let by_library = library::read(file, key.as_ref().ok());
    let outcome = match key {
        Ok(key) => {
            library::round_trip(&key);
            key.kind.name()
        }
        Err(_) => "no key",
    };
    [Some(outcome), by_library, command::signature(file), command::master(file)]
        .into_iter()
        .flatten()
        .collect()
}
