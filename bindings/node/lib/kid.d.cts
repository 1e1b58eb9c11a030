export { fingerprint, kidEquals } from './index.cjs';
