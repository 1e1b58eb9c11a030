'use strict';
// Public keys that stay prepared between calls.

const check = require('./arguments.cjs');
const { toObject, withJson } = require('./jwk.cjs');
const native = require('./native.cjs');

const INTERNAL = Symbol('constructed by a static method');

/** Frees a key's native memory. If it is used after all, it prepares itself again. */
let release;

class VerifyingKey {
  #set;
  #bytes;
  #handle;
  #isDestroyed = false;

  static {
    release = (key) => {
      if (key.#handle) native.destroyVerifier(key.#handle);
      key.#handle = undefined;
    };
  }

  constructor(token, set, bytes) {
    if (token !== INTERNAL) {
      throw new TypeError('use VerifyingKey.fromPublicKey, fromPem or fromJwk to make a VerifyingKey');
    }
    this.#set = set;
    this.#bytes = new Uint8Array(bytes);
    this.#prepared();
  }

  #prepared = () => {
    if (this.#isDestroyed) throw new Error('the key has been destroyed');
    return (this.#handle ??= native.prepare(this.#bytes));
  };

  static fromPublicKey(publicKey) {
    const bytes = check.bytes(publicKey, 'publicKey');
    return new VerifyingKey(INTERNAL, check.setByLength(bytes, 'publicKey', 'publicKeyLength'), bytes);
  }

  static fromPem(pem) {
    return VerifyingKey.fromPublicKey(
      check.withSecret(pem, check.bytesOrText, 'pem', native.publicKeyFromPem),
    );
  }

  static fromJwk(jwk) {
    return VerifyingKey.fromPublicKey(withJson(jwk, native.publicKeyFromJwk));
  }

  get parameterSet() {
    return this.#set.name;
  }

  get publicKey() {
    return Buffer.from(this.#bytes.slice().buffer);
  }

  exportPem() {
    return native.publicKeyToPem(this.#bytes);
  }

  exportJwk(options) {
    return toObject(native.publicKeyToJwk(this.#bytes), options);
  }

  jwkThumbprint() {
    return native.jwkThumbprint(this.#bytes);
  }

  verify(message, signature, options) {
    const context = check.contextOption(options);
    return native.verify(
      this.#prepared(),
      check.bytesOrText(message, 'message'),
      context,
      check.bytes(signature, 'signature'),
    );
  }

  async verifyBatch(items, options) {
    const set = this.#set;
    const sharedContext = check.contextOption(options);
    const fields = check.batchFields(items, 'items', set, (item, name) => {
      const { message, signature, context } = check.record(item, name, '{ message, signature }');
      const bytes = check.bytes(signature, `${name}.signature`);
      return [
        check.bytesOrText(message, `${name}.message`),
        check.context(context ?? sharedContext, `${name}.context`),
        // One of the wrong length fails whatever it holds, so it need not be copied.
        check.lengthOf(bytes) === set.signatureLength ? bytes : new Uint8Array(0),
      ];
    });
    return Array.from(await native.verifyBatch(this.#prepared(), fields), Boolean);
  }

  destroy() {
    this.#isDestroyed = true;
    release(this);
  }
}

module.exports = { VerifyingKey, release };
