export { SigningKey, VerifyingKey, backend, mlDsa, mlDsa44, mlDsa87 } from './index.cjs';
