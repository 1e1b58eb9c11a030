//! Every backend, and the prepared and batch calls, against single calls on the portable backend.
//!
//! The input is a list of choices, not an encoding, so every input gets deep into the library.

mod claim;
mod damage;
mod signing;
mod verifying;

use arbitrary::{Result, Unstructured};

use self::{signing::check as check_signing, verifying::check as check_verifying};
use crate::Outcomes;
use crate::common::Stream;

/// Every input is a valid list of choices, so random ones will do.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut stream = Stream::new("differential");
    (0..400).map(|_| stream.bytes(512)).collect()
}

pub fn check(input: &[u8]) -> Outcomes {
    choose_and_check(&mut Unstructured::new(input)).expect("choices default once the input ends")
}

fn choose_and_check(u: &mut Unstructured) -> Result<Outcomes> {
    let set: u8 = u.arbitrary()?;
    if u.ratio(1, 4u8)? { with_set!(set, check_signing(u)) } else { with_set!(set, check_verifying(u)) }
}

/// A message of up to five SHAKE256 blocks, and a context that is now and then too long.
fn message_and_context(u: &mut Unstructured) -> Result<(Vec<u8>, Vec<u8>)> {
    let first: u8 = u.arbitrary()?;
    let counting = |len| (0..len).map(|i: u16| first.wrapping_add(i as u8)).collect();
    Ok((counting(u.int_in_range(0..=680)?), counting(u.int_in_range(0..=270)?)))
}

/// Which of `items` stands at each place of a batch. A few batches cross the window of 64.
fn batch_order(u: &mut Unstructured, items: usize) -> Result<Vec<usize>> {
    let len =
        if u.int_in_range(0..=15u8)? == 15 { u.int_in_range(63..=73)? } else { u.int_in_range(0..=10u8)? };
    (0..len).map(|_| u.choose_index(items)).collect()
}
