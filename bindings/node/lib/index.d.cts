/// <reference types="node" />

export type ParameterSet = 'ML-DSA-44' | 'ML-DSA-65' | 'ML-DSA-87';

/** Bytes, or a string that stands for its UTF-8. */
export type BytesOrText = Uint8Array | string;

export interface ContextOptions {
  /** Up to 255 bytes that bind a signature to one use. Empty by default. */
  context?: BytesOrText | null | undefined;
}

export interface SignOptions extends ContextOptions {
  /** Sign without randomness. The default, hedged signing, stands up better to faults and side channels. */
  deterministic?: boolean | undefined;
}

export interface MlDsaKeypair {
  publicKey: Buffer;
  /** FIPS 204's expanded encoding. */
  secretKey: Buffer;
  /** The 32 bytes that both keys follow from. */
  seed: Buffer;
}

/** The calls of one parameter set, on keys as bytes. */
export interface MlDsa {
  /**
   * Derives a key pair by HKDF-SHA-512 from a random master secret of at least 16 bytes.
   * The label `info` is `ml-dsa-44-v1`, `ml-dsa-65-v1` or `ml-dsa-87-v1` by default.
   */
  keypairFromMaster(master: BytesOrText, info?: string): MlDsaKeypair;
  /** Checks the key, and returns a hedged signature in lowercase hex. */
  sign(secretKey: Uint8Array, message: BytesOrText, options?: ContextOptions | null): string;
  /** False for any bad key, message or signature. Throws only for bad options. */
  verify(
    publicKey: Uint8Array,
    message: BytesOrText,
    sigHex: string,
    options?: ContextOptions | null,
  ): boolean;
  readonly MAX_CONTEXT_BYTES: 255;
}

export const mlDsa44: MlDsa;
/** ML-DSA-65. */
export const mlDsa: MlDsa;
export const mlDsa87: MlDsa;

export interface Backend {
  /** The kernels in use, such as `avx2` or `portable`. */
  kind: string;
  library: 'mldsa-simd';
  parameterSets: ParameterSet[];
}

export function backend(): Backend;

/** A private key that is always ready to sign. Its secrets are wiped when it is destroyed or collected. */
export class SigningKey {
  private constructor();
  static generate(parameterSet: ParameterSet): SigningKey;
  /** The key that 32 secret, uniformly random bytes stand for. */
  static fromSeed(parameterSet: ParameterSet, seed: Uint8Array): SigningKey;
  /** The key that `keypairFromMaster` derives. */
  static fromMaster(parameterSet: ParameterSet, master: BytesOrText, info?: string): SigningKey;
  /** Imports and checks an expanded key. Its length tells the set. */
  static fromSecretKey(secretKey: Uint8Array): SigningKey;

  readonly parameterSet: ParameterSet;
  readonly publicKey: Buffer;
  readonly verifyingKey: VerifyingKey;
  /** The form to store. Null for a key from `fromSecretKey`. */
  exportSeed(): Buffer | null;
  exportSecretKey(): Buffer;
  sign(message: BytesOrText, options?: SignOptions | null): Buffer;
  /** Copies the messages, and signs them off the event loop. */
  signBatch(messages: readonly BytesOrText[], options?: SignOptions | null): Promise<Buffer[]>;
  /** Wipes and frees the key once its running batches have ended. Its `verifyingKey` is a key of its own. */
  destroy(): void;
}

export interface VerifyItem extends ContextOptions {
  message: BytesOrText;
  signature: Uint8Array;
}

/** A public key that stays prepared. */
export class VerifyingKey {
  private constructor();
  /** The length of the key tells the set. */
  static fromPublicKey(publicKey: Uint8Array): VerifyingKey;

  readonly parameterSet: ParameterSet;
  readonly publicKey: Buffer;
  /** False for any bad signature, one of the wrong length included. */
  verify(message: BytesOrText, signature: Uint8Array, options?: ContextOptions | null): boolean;
  /** Copies the items, and verifies them off the event loop. An item's own context comes before that of `options`. */
  verifyBatch(items: readonly VerifyItem[], options?: ContextOptions | null): Promise<boolean[]>;
  /** Frees the key once its running batches have ended. */
  destroy(): void;
}
