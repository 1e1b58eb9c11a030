'use strict';
// Private keys that stay ready between calls.

const check = require('./arguments.cjs');
const { toObject, withJson } = require('./jwk.cjs');
const native = require('./native.cjs');
const { VerifyingKey, release } = require('./verifying-key.cjs');

const INTERNAL = Symbol('constructed by a static method');

class SigningKey {
  #set;
  #handle;
  #verifyingKey;

  constructor(token, handle) {
    if (token !== INTERNAL) {
      throw new TypeError('use SigningKey.generate, or a method such as fromSeed, to make a SigningKey');
    }
    this.#set = check.parameterSet(native.parameterSetOf(handle));
    this.#handle = handle;
  }

  static generate(parameterSet) {
    return new SigningKey(INTERNAL, native.generate(check.parameterSet(parameterSet).name));
  }

  static fromSeed(parameterSet, seed) {
    const set = check.parameterSet(parameterSet);
    return check.withSeed(seed, set, (secret) => new SigningKey(INTERNAL, native.fromSeed(set.name, secret)));
  }

  static fromMaster(parameterSet, master, info) {
    const set = check.parameterSet(parameterSet);
    const label = check.label(info, set);
    return check.withSecret(master, check.bytesOrText, 'master', (secret) => {
      return new SigningKey(INTERNAL, native.fromMaster(set.name, secret, label));
    });
  }

  static fromSecretKey(secretKey) {
    return check.withSecret(secretKey, check.bytes, 'secretKey', (secret) => {
      check.setByLength(secret, 'secretKey', 'secretKeyLength');
      return new SigningKey(INTERNAL, native.fromSecretKey(secret));
    });
  }

  static fromPem(pem) {
    return new SigningKey(INTERNAL, check.withSecret(pem, check.bytesOrText, 'pem', native.fromPem));
  }

  static fromJwk(jwk) {
    return new SigningKey(INTERNAL, withJson(jwk, native.fromJwk));
  }

  get parameterSet() {
    return this.#set.name;
  }

  get publicKey() {
    return native.publicKey(this.#handle);
  }

  get verifyingKey() {
    return (this.#verifyingKey ??= VerifyingKey.fromPublicKey(native.publicKey(this.#handle)));
  }

  exportSeed() {
    return native.seed(this.#handle);
  }

  exportSecretKey() {
    return native.secretKey(this.#handle);
  }

  exportPem() {
    return native.toPem(this.#handle);
  }

  exportJwk(options) {
    return toObject(native.toJwk(this.#handle), options);
  }

  sign(message, options) {
    const [context, deterministic] = [check.contextOption(options), check.deterministicOption(options)];
    return native.sign(this.#handle, check.bytesOrText(message, 'message'), context, deterministic);
  }

  async signBatch(messages, options) {
    const [context, deterministic] = [check.contextOption(options), check.deterministicOption(options)];
    const fields = check.batchFields(messages, 'messages', this.#set, (message, name) => [
      check.bytesOrText(message, name),
      context,
    ]);
    const signatures = await native.signBatch(this.#handle, fields, deterministic);
    const length = this.#set.signatureLength;
    return Array.from({ length: signatures.length / length }, (_, i) =>
      signatures.subarray(i * length, (i + 1) * length),
    );
  }

  destroy() {
    native.destroySigner(this.#handle);
    if (this.#verifyingKey) release(this.#verifyingKey);
  }
}

module.exports = { SigningKey };
