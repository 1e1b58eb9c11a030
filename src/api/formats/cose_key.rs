//! COSE keys of type AKP (RFC 9964). `minicbor` borrows what it decodes, so it copies no seed.

use alloc::vec::Vec;

use minicbor::data::Type;
use minicbor::encode::{self, write::Cursor};
use minicbor::{Decoder, Encoder, decode};
use zeroize::Zeroizing;

use super::{SET_NAMES, expect_set, key_of_seed};
use crate::{Error, ParameterSet, SigningKey, VerifyingKey};

const KTY: i64 = 1;
const ALG: i64 = 3;
const PUB: i64 = -1;
const PRIV: i64 = -2;

const AKP: i64 = 7;
/// In the order of [`SET_NAMES`].
const ALGORITHMS: [i64; 3] = [-48, -49, -50];

const fn malformed(fault: &'static str) -> Error {
    Error::Malformed { what: "COSE key", fault: Some(fault) }
}

/// A decoder at each value that matters. What a label means depends on `kty`, which may come last.
#[derive(Default)]
pub(crate) struct CoseKey<'a> {
    kty: Option<Decoder<'a>>,
    alg: Option<Decoder<'a>>,
    public: Option<Decoder<'a>>,
    seed: Option<Decoder<'a>>,
}

impl<'a> CoseKey<'a> {
    pub(crate) fn parse(cbor: &'a [u8]) -> Result<Self, Error> {
        let damaged = |_: decode::Error| malformed("is malformed or cut off");
        let (mut key, mut decoder) = (Self::default(), Decoder::new(cbor));
        let len = decoder.map().map_err(|_| malformed("is not a CBOR map"))?;
        for _ in 0..len.unwrap_or(u64::MAX) {
            if len.is_none() && decoder.datatype().map_err(damaged)? == Type::Break {
                decoder.set_position(decoder.position() + 1);
                break;
            }
            let label = decoder.probe().i64().ok();
            decoder.skip().map_err(damaged)?;
            if key.place_of(label).is_some_and(|place| place.replace(decoder.clone()).is_some()) {
                return Err(malformed("has a label twice"));
            }
            decoder.skip().map_err(damaged)?;
        }
        if decoder.position() == cbor.len() { Ok(key) } else { Err(malformed("has other data after it")) }
    }

    fn place_of(&mut self, label: Option<i64>) -> Option<&mut Option<Decoder<'a>>> {
        match label? {
            KTY => Some(&mut self.kty),
            ALG => Some(&mut self.alg),
            PUB => Some(&mut self.public),
            PRIV => Some(&mut self.seed),
            _ => None,
        }
    }

    pub(crate) fn set_name(&self) -> Result<&'static str, Error> {
        if self.kty.clone().ok_or(malformed("has no `kty` (label 1)"))?.i64().ok() != Some(AKP) {
            return Err(Error::WrongAlgorithm);
        }
        let alg = self.alg.clone().ok_or(malformed("has no `alg` (label 3)"))?.i64().ok();
        let index = ALGORITHMS.iter().position(|&known| Some(known) == alg);
        index.map(|index| SET_NAMES[index]).ok_or(Error::WrongAlgorithm)
    }

    pub(crate) fn verifying_key<P: ParameterSet>(&self) -> Result<VerifyingKey<P>, Error> {
        expect_set::<P>(self.set_name()?)?;
        let bytes = self.public.clone().ok_or(malformed("has no `pub` (label -1)"))?.bytes();
        VerifyingKey::from_bytes(bytes.map_err(|_| malformed("has a `pub` that is not one byte string"))?)
    }

    pub(crate) fn signing_key<P: ParameterSet>(&self) -> Result<SigningKey<P>, Error> {
        let public = self.verifying_key()?;
        let seed = self.seed.clone().ok_or(malformed("is public: it has no `priv` (label -2)"))?.bytes();
        key_of_seed(seed.map_err(|_| malformed("has a `priv` that is not one byte string"))?, &public)
    }
}

/// In CBOR's deterministic order, and into a buffer that never grows, which leaves no copy of the seed.
fn write<P: ParameterSet>(public: &VerifyingKey<P>, seed: Option<&[u8; 32]>) -> Vec<u8> {
    let index = SET_NAMES.iter().position(|&name| name == P::NAME).expect("the trait is sealed");
    let encode = |room: &mut [u8]| {
        let mut encoder = Encoder::new(Cursor::new(room));
        encoder.map(3 + u64::from(seed.is_some()))?;
        encoder.i64(KTY)?.i64(AKP)?.i64(ALG)?.i64(ALGORITHMS[index])?.i64(PUB)?.bytes(public.as_bytes())?;
        if let Some(seed) = seed {
            encoder.i64(PRIV)?.bytes(seed)?;
        }
        Ok::<_, encode::Error<_>>(encoder.writer().position())
    };
    let mut cbor = alloc::vec![0; P::PUBLIC_KEY_LEN + 64];
    let len = encode(&mut cbor).expect("all but the public key takes 45 bytes");
    cbor.truncate(len);
    cbor
}

impl<P: ParameterSet> SigningKey<P> {
    /// Reads a private COSE_Key, and checks that its public key belongs to its seed. Other
    /// parameters, such as `kid` and `key_ops`, are ignored.
    pub fn from_cose_key(cbor: &[u8]) -> Result<Self, Error> {
        CoseKey::parse(cbor)?.signing_key()
    }

    /// The key as a private COSE_Key. That holds the seed, so a key that was imported without one
    /// gives [`Error::MissingSeed`].
    pub fn to_cose_key(&self) -> Result<Zeroizing<Vec<u8>>, Error> {
        let seed = self.seed().ok_or(Error::MissingSeed)?;
        Ok(Zeroizing::new(write(self.verifying_key(), Some(seed))))
    }
}

impl<P: ParameterSet> VerifyingKey<P> {
    /// Reads the public key of a COSE_Key. Other parameters, such as `kid` and `key_ops`, are ignored.
    pub fn from_cose_key(cbor: &[u8]) -> Result<Self, Error> {
        CoseKey::parse(cbor)?.verifying_key()
    }

    /// The key as a public COSE_Key. The SHA-256 of these bytes is its thumbprint (RFC 9679).
    pub fn to_cose_key(&self) -> Vec<u8> {
        write(self, None)
    }
}
