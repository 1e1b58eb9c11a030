//! The seeds, messages, keys and signatures that every contender gets.

use std::array::from_fn;

use mldsa_simd::{MlDsa44, MlDsa65, MlDsa87, ParameterSet, SigningKey};

use crate::abi::{Keys, Message, Seed, Sig};
use crate::contender::sign_into;

/// How many keys and signatures verification goes round, and the size of a batch.
pub const POOL: usize = 64;

pub const NO_KEYS: Keys = Keys { expanded: [0; _], public: [0; _] };
pub const NO_SIG: Sig = Sig([0; _]);

#[derive(Clone)]
pub struct Inputs {
    pub set: u32,
    pub seeds: Vec<Seed>,
    pub messages: Vec<Message>,
    /// Key i comes from seed i.
    pub keys: Vec<Keys>,
    /// Message i under key 0.
    pub under_first_key: Vec<Sig>,
    /// Message i under key i.
    pub under_own_key: Vec<Sig>,
}

impl Inputs {
    pub fn new(set: u32, count: usize) -> Self {
        match set {
            44 => Self::generate::<MlDsa44>(set, count),
            65 => Self::generate::<MlDsa65>(set, count),
            _ => Self::generate::<MlDsa87>(set, count),
        }
    }

    /// The same keys and signatures, which then no longer verify.
    pub fn with_altered_messages(&self) -> Self {
        let mut altered = self.clone();
        altered.messages.iter_mut().for_each(|message| message[0] ^= 1);
        altered
    }

    fn generate<P: ParameterSet>(set: u32, count: usize) -> Self {
        let count = count.max(POOL);
        let seeds: Vec<Seed> = (0..count).map(numbered).collect();
        let messages: Vec<Message> = (0..count).map(numbered).collect();
        let mut keys = vec![NO_KEYS; POOL];
        let (mut under_first_key, mut under_own_key) = (vec![NO_SIG; POOL], vec![NO_SIG; POOL]);
        let first = SigningKey::<P>::from_seed(&seeds[0]);
        for i in 0..POOL {
            let key = SigningKey::<P>::from_seed(&seeds[i]);
            keys[i].public[..P::PUBLIC_KEY_LEN].copy_from_slice(key.verifying_key().as_bytes());
            keys[i].expanded[..P::EXPANDED_KEY_LEN].copy_from_slice(&key.to_expanded_bytes());
            sign_into(&first, &messages[i], &mut under_first_key[i]);
            sign_into(&key, &messages[i], &mut under_own_key[i]);
        }
        Self { set, seeds, messages, keys, under_first_key, under_own_key }
    }
}

/// Seeds and messages are only ever hashed, so they need only differ.
fn numbered<const N: usize>(number: usize) -> [u8; N] {
    from_fn(|i| (number as u32).to_le_bytes()[i % 4])
}
