export {
  SigningKey,
  VerifyingKey,
  backend,
  deriveSeed,
  fingerprint,
  kidEquals,
  mlDsa,
  mlDsa44,
  mlDsa87,
  seed,
} from './index.cjs';
