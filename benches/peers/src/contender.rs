//! Us and the peers behind one trait, from bytes to bytes.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use mldsa_simd::{
    Backend, MlDsa44, MlDsa65, MlDsa87, ParameterSet, PreparedVerifyingKey, Signature, SigningKey,
    VerifyingKey,
};

use crate::abi::{Keys, Message, Peer, SETS, Seed, Sig, Table};
use crate::inputs::Inputs;
use crate::rustcrypto;

const NO_CONTEXT: &[u8] = &[];

/// Keys made inside a call are dropped, and so wiped, inside it.
pub trait Contender {
    fn keygen(&self, seed: &Seed, out: &mut Keys);
    fn sign(&self, keys: &Keys, message: &Message, out: &mut Sig);
    fn verify(&self, keys: &Keys, message: &Message, sig: &Sig) -> bool;

    /// Whether the two calls below use a key object. They always get the first key of the inputs.
    fn holds_keys(&self) -> bool;
    fn sign_held(&self, keys: &Keys, message: &Message, out: &mut Sig);
    fn verify_held(&self, keys: &Keys, message: &Message, sig: &Sig) -> bool;

    fn batches(&self) -> Option<&dyn Batches> {
        None
    }
}

/// The calls that only we have. Those that verify tell how many signatures they refused.
pub trait Batches {
    fn sign_batch(&self, messages: &[Message], out: &mut [Sig]);
    fn verify_batch(&self, messages: &[Message], sigs: &[Sig]) -> usize;
    fn verify_mixed(&self, keys: &[Keys], messages: &[Message], sigs: &[Sig]) -> usize;
}

/// The first five are in the order of `abi::Table`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PeerName {
    MldsaNative,
    Pqcrypto,
    AwsLc,
    Libcrux,
    MlDsa,
    /// ml-dsa at default flags, against our portable backend
    MlDsaDefault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Who {
    Us(Backend),
    Peer(PeerName),
}

impl Who {
    pub fn name(self) -> String {
        match self {
            Self::Us(backend) => format!("ours-{backend}"),
            Self::Peer(peer) => crate::value_name(&peer),
        }
    }

    pub fn is_in_portable_race(self) -> bool {
        match self {
            Self::Us(backend) => backend.name() == "portable",
            Self::Peer(peer) => peer == PeerName::MlDsaDefault,
        }
    }

    pub fn enter(self, inputs: &Inputs, tuned: &Table) -> Box<dyn Contender> {
        let set = SETS.iter().position(|&set| set == inputs.set).unwrap();
        match (self, inputs.set) {
            (Self::Us(backend), 44) => Box::new(Us::<MlDsa44>::new(backend, inputs)),
            (Self::Us(backend), 65) => Box::new(Us::<MlDsa65>::new(backend, inputs)),
            (Self::Us(backend), _) => Box::new(Us::<MlDsa87>::new(backend, inputs)),
            (Self::Peer(PeerName::MlDsaDefault), _) => Box::new(rustcrypto::PEERS[set]),
            (Self::Peer(peer), _) => Box::new(tuned[peer as usize][set]),
        }
    }
}

pub fn load_tuned_peers() -> Result<Table> {
    ensure!(is_x86_feature_detected!("avx2"), "the peers are built for x86-64-v3, and this CPU has no AVX2");
    let path = env!("TUNED_PEERS_LIBRARY");
    // SAFETY: this is the library that `tuned/` builds, which defines the symbol with this type.
    // It is never unloaded, so the table's functions stay valid.
    unsafe {
        let library = libloading::Library::new(path).with_context(|| format!("cannot load {path}"))?;
        let table = **library.get::<*const Table>("TUNED_PEERS")?;
        std::mem::forget(library);
        Ok(table)
    }
}

impl Contender for Peer {
    fn keygen(&self, seed: &Seed, out: &mut Keys) {
        (self.keygen)(seed, out);
    }

    fn sign(&self, keys: &Keys, message: &Message, out: &mut Sig) {
        (self.sign)(keys, message, out);
    }

    fn verify(&self, keys: &Keys, message: &Message, sig: &Sig) -> bool {
        (self.verify)(keys, message, sig)
    }

    fn holds_keys(&self) -> bool {
        self.sign_held.is_some()
    }

    fn sign_held(&self, keys: &Keys, message: &Message, out: &mut Sig) {
        self.sign_held.unwrap_or(self.sign)(keys, message, out);
    }

    fn verify_held(&self, keys: &Keys, message: &Message, sig: &Sig) -> bool {
        self.verify_held.unwrap_or(self.verify)(keys, message, sig)
    }
}

struct Us<P: ParameterSet> {
    backend: Backend,
    held: SigningKey<P>,
    prepared: PreparedVerifyingKey<P>,
}

impl<P: ParameterSet> Us<P> {
    fn new(backend: Backend, inputs: &Inputs) -> Self {
        let held = SigningKey::from_seed_on(backend, &inputs.seeds[0]);
        let prepared = held.verifying_key().prepare();
        Self { backend, held, prepared }
    }

    fn public(&self, keys: &Keys) -> VerifyingKey<P> {
        let public = VerifyingKey::from_bytes(&keys.public[..P::PUBLIC_KEY_LEN]);
        public.unwrap().with_backend(self.backend)
    }
}

fn signature<P: ParameterSet>(sig: &Sig) -> Signature<P> {
    Signature::from_bytes(&sig.0[..P::SIGNATURE_LEN]).unwrap()
}

pub fn sign_into<P: ParameterSet>(key: &SigningKey<P>, message: &Message, out: &mut Sig) {
    let signature = key.sign_deterministic(message, NO_CONTEXT);
    out.0[..P::SIGNATURE_LEN].copy_from_slice(signature.as_ref().unwrap().as_bytes());
}

impl<P: ParameterSet> Contender for Us<P> {
    fn keygen(&self, seed: &Seed, out: &mut Keys) {
        let key = SigningKey::<P>::from_seed_on(self.backend, seed);
        out.public[..P::PUBLIC_KEY_LEN].copy_from_slice(key.verifying_key().as_bytes());
    }

    fn sign(&self, keys: &Keys, message: &Message, out: &mut Sig) {
        let expanded = &keys.expanded[..P::EXPANDED_KEY_LEN];
        let key = SigningKey::<P>::from_expanded_bytes_on(self.backend, expanded);
        sign_into(key.as_ref().unwrap(), message, out);
    }

    fn verify(&self, keys: &Keys, message: &Message, sig: &Sig) -> bool {
        self.public(keys).verify(message, NO_CONTEXT, &signature(sig)).is_ok()
    }

    fn holds_keys(&self) -> bool {
        true
    }

    fn sign_held(&self, _: &Keys, message: &Message, out: &mut Sig) {
        sign_into(&self.held, message, out);
    }

    fn verify_held(&self, _: &Keys, message: &Message, sig: &Sig) -> bool {
        self.prepared.verify(message, NO_CONTEXT, &signature(sig)).is_ok()
    }

    fn batches(&self) -> Option<&dyn Batches> {
        Some(self)
    }
}

impl<P: ParameterSet> Batches for Us<P> {
    fn sign_batch(&self, messages: &[Message], out: &mut [Sig]) {
        let items: Vec<_> = messages.iter().map(|message| (&message[..], NO_CONTEXT)).collect();
        for (signature, out) in self.held.sign_batch_deterministic(&items).iter().zip(out) {
            out.0[..P::SIGNATURE_LEN].copy_from_slice(signature.as_ref().unwrap().as_bytes());
        }
    }

    fn verify_batch(&self, messages: &[Message], sigs: &[Sig]) -> usize {
        let sigs: Vec<Signature<P>> = sigs.iter().map(signature).collect();
        let items: Vec<_> = (0..sigs.len()).map(|i| (&messages[i][..], NO_CONTEXT, &sigs[i])).collect();
        self.prepared.verify_batch(&items).iter().filter(|verdict| verdict.is_err()).count()
    }

    fn verify_mixed(&self, keys: &[Keys], messages: &[Message], sigs: &[Sig]) -> usize {
        let keys: Vec<_> = keys.iter().map(|keys| self.public(keys)).collect();
        let sigs: Vec<Signature<P>> = sigs.iter().map(signature).collect();
        let items: Vec<_> =
            (0..sigs.len()).map(|i| (&keys[i], &messages[i][..], NO_CONTEXT, &sigs[i])).collect();
        VerifyingKey::verify_batch(&items).iter().filter(|verdict| verdict.is_err()).count()
    }
}
