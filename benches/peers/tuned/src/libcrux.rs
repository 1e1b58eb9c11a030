//! `libcrux-ml-dsa`, straight into its AVX2 code.

use libcrux_ml_dsa::{MLDSASignature, MLDSASigningKey, MLDSAVerificationKey};

use crate::RND;
use crate::abi::{Keys, Message, Peer, Seed, Sig};

macro_rules! peer {
    ($set:ident) => {{
        use libcrux_ml_dsa::$set::avx2;

        extern "C" fn keygen(seed: &Seed, out: &mut Keys) {
            let pair = avx2::generate_key_pair(*seed);
            let public = pair.verification_key.as_slice();
            out.public[..public.len()].copy_from_slice(public);
            std::hint::black_box(&pair);
        }
        extern "C" fn sign(keys: &Keys, message: &Message, out: &mut Sig) {
            let key = MLDSASigningKey::new(*keys.expanded.first_chunk().unwrap());
            let signature = avx2::sign(&key, message, &[], RND).unwrap();
            *out.0.first_chunk_mut().unwrap() = *signature.as_ref();
        }
        extern "C" fn verify(keys: &Keys, message: &Message, sig: &Sig) -> bool {
            let key = MLDSAVerificationKey::new(*keys.public.first_chunk().unwrap());
            let signature = MLDSASignature::new(*sig.0.first_chunk().unwrap());
            avx2::verify(&key, message, &[], &signature).is_ok()
        }
        Peer::stateless(keygen, sign, verify)
    }};
}

pub const PEERS: [Peer; 3] = [peer!(ml_dsa_44), peer!(ml_dsa_65), peer!(ml_dsa_87)];
