//! Answering a prompt with the library.

use anyhow::{Context, Result, anyhow, ensure};
use mldsa_simd::{
    AnyParameterSet, Backend, Error, Key, Mu, MuHasher, ParameterSet, PreHash, Signature, SigningKey,
    VerifyingKey, hazmat,
};

use super::model::{
    Answer, Case, Hashing, Hex, Interface, KeyFormat, Mode, Prompt, PromptGroup, Response, ResponseGroup,
};

/// Answers every case of a prompt, or names the first that cannot be answered.
pub fn answer(prompt: &Prompt, backend: Backend) -> Result<Response> {
    let mode = prompt.mode.context("has no `mode`")?;
    let groups = &prompt.test_groups;
    ensure!(groups.iter().any(|group| !group.tests.is_empty()), "has no test cases");
    let answers = groups
        .iter()
        .map(|group| answer_group(mode, group, backend).with_context(|| format!("tgId {}", group.tg_id)));
    Ok(Response {
        vs_id: prompt.vs_id.clone(),
        algorithm: prompt.algorithm.clone(),
        mode: prompt.mode,
        revision: prompt.revision.clone(),
        is_sample: prompt.is_sample,
        test_groups: answers.collect::<Result<_>>()?,
    })
}

fn answer_group(mode: Mode, group: &PromptGroup, backend: Backend) -> Result<ResponseGroup> {
    let name = &group.parameter_set;
    let set: AnyParameterSet = name.parse().with_context(|| name.clone())?;
    let answers = group.tests.iter().map(|case| {
        with_set!(set, answer_case(mode, group, case, backend))
            .with_context(|| format!("tcId {}", case.tc_id))
    });
    Ok(ResponseGroup { tg_id: group.tg_id, tests: answers.collect::<Result<_>>()? })
}

fn answer_case<P: ParameterSet>(
    mode: Mode,
    group: &PromptGroup,
    case: &Case,
    backend: Backend,
) -> Result<Answer> {
    let mut answer = Answer { tc_id: case.tc_id, ..Answer::default() };
    match mode {
        Mode::KeyGen => {
            let key = SigningKey::<P>::from_seed_on(backend, required_32(&case.seed, "seed")?);
            answer.pk = Some(Hex(key.verifying_key().as_bytes().to_vec()));
            answer.sk = Some(Hex(key.to_expanded_bytes().to_vec()));
        }
        Mode::SigGen => {
            let signature = sign::<P>(group, case, backend)?;
            answer.signature = Some(Hex(signature.as_bytes().to_vec()));
        }
        Mode::SigVer => answer.test_passed = Some(verify::<P>(group, case, backend)?),
    }
    Ok(answer)
}

fn sign<P: ParameterSet>(group: &PromptGroup, case: &Case, backend: Backend) -> Result<Signature<P>> {
    let key = match group.key_format.unwrap_or(KeyFormat::Expanded) {
        KeyFormat::Seed => SigningKey::from_seed_on(backend, required_32(&case.seed, "seed")?),
        KeyFormat::Expanded => SigningKey::from_expanded_bytes_on(backend, required(&case.sk, "sk")?)?,
    };
    let deterministic = group.deterministic.context("its group has no `deterministic`")?;
    let rnd = if deterministic { &[0; 32] } else { required_32(&case.rnd, "rnd")? };
    let mu = Message::new(group, case)?.mu(&key)?;
    Ok(hazmat::sign_mu_with_rnd(&key, &mu, rnd)?)
}

/// A missing field is an error in the file. A field of the wrong length does not verify.
fn verify<P: ParameterSet>(group: &PromptGroup, case: &Case, backend: Backend) -> Result<bool> {
    let (public, signature) = (required(&case.pk, "pk")?, required(&case.signature, "signature")?);
    let message = Message::new(group, case)?;
    let verdict = VerifyingKey::<P>::from_bytes(public).and_then(|public| {
        let public = public.with_backend(backend);
        public.verify_mu(&message.mu(&public)?, &Signature::from_bytes(signature)?)
    });
    Ok(verdict.is_ok())
}

/// What a case signs.
enum Message<'a> {
    External { message: &'a [u8], context: &'a [u8], hash: Option<PreHash> },
    Internal(&'a [u8]),
    Mu(&'a [u8]),
}

impl<'a> Message<'a> {
    fn new(group: &PromptGroup, case: &'a Case) -> Result<Self> {
        if group.external_mu == Some(true) {
            return Ok(Self::Mu(required(&case.mu, "mu")?));
        }
        let message = required(&case.message, "message")?;
        let interface = group.signature_interface.context("its group has no `signatureInterface`")?;
        let hash = match (interface, group.pre_hash.unwrap_or(Hashing::Pure)) {
            (Interface::Internal, _) => return Ok(Self::Internal(message)),
            (Interface::External, Hashing::Pure) => None,
            (Interface::External, Hashing::PreHash) => {
                let name = case.hash_alg.as_ref().context("has no `hashAlg`")?;
                Some(name.parse().with_context(|| name.clone())?)
            }
        };
        let context = case.context.as_ref().map_or(&[][..], |context| &context.0);
        Ok(Self::External { message, context, hash })
    }

    fn mu(&self, key: &impl Key) -> Result<Mu, Error> {
        match *self {
            Self::External { message, context, hash: None } => Mu::new(key, message, context),
            Self::External { message, context, hash: Some(hash) } => {
                let mut hasher = MuHasher::prehashed(key, hash, context)?;
                hasher.update(message);
                Ok(hasher.finalize())
            }
            Self::Internal(message) => Ok(hazmat::internal_mu(key, message)),
            Self::Mu(mu) => Mu::from_bytes(mu),
        }
    }
}

fn required<'a>(field: &'a Option<Hex>, name: &str) -> Result<&'a [u8]> {
    Ok(&field.as_ref().with_context(|| format!("has no `{name}`"))?.0)
}

fn required_32<'a>(field: &'a Option<Hex>, name: &str) -> Result<&'a [u8; 32]> {
    let bytes = required(field, name)?;
    bytes.try_into().map_err(|_| anyhow!("`{name}` must be 32 bytes, not {}", bytes.len()))
}
