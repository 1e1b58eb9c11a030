import type { MlDsa } from './index.cjs';

export const keypairFromMaster: MlDsa['keypairFromMaster'];
export const sign: MlDsa['sign'];
export const verify: MlDsa['verify'];
export const MAX_CONTEXT_BYTES: 255;
