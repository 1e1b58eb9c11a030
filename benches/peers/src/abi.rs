//! What the race and the tuned peers' library share. Both compile this file.

pub const MESSAGE_LEN: usize = 256;
pub const SETS: [u32; 3] = [44, 65, 87];
pub const TUNED_PEERS: usize = 5;

pub type Seed = [u8; 32];
pub type Message = [u8; MESSAGE_LEN];

/// An encoded key pair. The buffers fit ML-DSA-87; the smaller sets fill a prefix.
#[repr(C, align(64))]
#[derive(Clone)]
pub struct Keys {
    pub expanded: [u8; 4896],
    pub public: [u8; 2592],
}

/// An encoded signature, likewise.
#[repr(C, align(64))]
#[derive(Clone, PartialEq)]
pub struct Sig(pub [u8; 4627]);

pub type Keygen = extern "C" fn(&Seed, &mut Keys);
/// Signs deterministically, with the empty context.
pub type Sign = extern "C" fn(&Keys, &Message, &mut Sig);
pub type Verify = extern "C" fn(&Keys, &Message, &Sig) -> bool;

/// One library at one parameter set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Peer {
    pub keygen: Keygen,
    pub sign: Sign,
    pub verify: Verify,
    /// For a library with key objects: these keep the key of their first call.
    pub sign_held: Option<Sign>,
    pub verify_held: Option<Verify>,
}

/// mldsa-native, pqcrypto, aws-lc, libcrux and ml-dsa, each at the sets in `SETS`.
pub type Table = [[Peer; SETS.len()]; TUNED_PEERS];

impl Peer {
    #[allow(dead_code, reason = "only the tuned library has such peers")]
    pub const fn stateless(keygen: Keygen, sign: Sign, verify: Verify) -> Self {
        Self { keygen, sign, verify, sign_held: None, verify_held: None }
    }
}
