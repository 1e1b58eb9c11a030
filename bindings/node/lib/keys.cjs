'use strict';
// Key objects, which stay prepared between calls.

const check = require('./arguments.cjs');
const native = require('./native.cjs');

const SEED_BYTES = 32;
/** A batch is copied before it starts. Without a limit, a long one could exhaust the memory. */
const MAX_BATCH_BYTES = 2 ** 30;
const INTERNAL = Symbol('constructed by a static method');

function setByLength(bytes, name, property) {
  const set = check.SETS.find((known) => known[property] === check.lengthOf(bytes));
  if (set) return set;
  const lengths = check.SETS.map((known) => known[property]).join(', ');
  throw new RangeError(`${name} must have one of the lengths ${lengths}, not ${check.lengthOf(bytes)}`);
}

/** The byte strings of all items in a row. */
function batchFields(items, name, set, fieldsOf) {
  if (!Array.isArray(items)) throw check.wrongType(name, 'an array', items);
  const fields = [];
  let size = 0;
  for (let i = 0; i < items.length; i++) {
    const [message, context, ...signature] = fieldsOf(items[i], `${name}[${i}]`);
    size += check.lengthOf(message) + check.lengthOf(context) + set.signatureLength;
    if (size > MAX_BATCH_BYTES) throw new RangeError('a batch must be at most 1 GiB, signatures included');
    fields.push(message, context, ...signature);
  }
  return fields;
}

class VerifyingKey {
  #set;
  #bytes;
  #handle;

  constructor(token, set, bytes) {
    if (token !== INTERNAL) throw new TypeError('use VerifyingKey.fromPublicKey to make a VerifyingKey');
    this.#set = set;
    this.#bytes = new Uint8Array(bytes);
    this.#handle = native.prepare(this.#bytes);
  }

  static fromPublicKey(publicKey) {
    const bytes = check.bytes(publicKey, 'publicKey');
    return new VerifyingKey(INTERNAL, setByLength(bytes, 'publicKey', 'publicKeyLength'), bytes);
  }

  get parameterSet() {
    return this.#set.name;
  }

  get publicKey() {
    return Buffer.from(this.#bytes.slice().buffer);
  }

  verify(message, signature, options) {
    const context = check.contextOption(options);
    return native.verify(
      this.#handle,
      check.bytesOrText(message, 'message'),
      context,
      check.bytes(signature, 'signature'),
    );
  }

  async verifyBatch(items, options) {
    const set = this.#set;
    const sharedContext = check.contextOption(options);
    const fields = batchFields(items, 'items', set, (item, name) => {
      const { message, signature, context } = check.record(item, name, '{ message, signature }');
      const bytes = check.bytes(signature, `${name}.signature`);
      return [
        check.bytesOrText(message, `${name}.message`),
        check.context(context ?? sharedContext, `${name}.context`),
        // One of the wrong length fails whatever it holds, so it need not be copied.
        check.lengthOf(bytes) === set.signatureLength ? bytes : new Uint8Array(0),
      ];
    });
    return Array.from(await native.verifyBatch(this.#handle, fields), Boolean);
  }

  destroy() {
    native.destroyVerifier(this.#handle);
  }
}

class SigningKey {
  #set;
  #handle;
  #verifyingKey;

  constructor(token, set, handle) {
    if (token !== INTERNAL) {
      throw new TypeError(
        'use SigningKey.generate, fromSeed, fromMaster or fromSecretKey to make a SigningKey',
      );
    }
    this.#set = set;
    this.#handle = handle;
  }

  static generate(parameterSet) {
    const set = check.parameterSet(parameterSet);
    return new SigningKey(INTERNAL, set, native.generate(set.name));
  }

  static fromSeed(parameterSet, seed) {
    const set = check.parameterSet(parameterSet);
    return check.withSecret(seed, check.bytes, 'seed', (secret) => {
      check.checkLength(secret, 'seed', SEED_BYTES, set);
      return new SigningKey(INTERNAL, set, native.fromSeed(set.name, secret));
    });
  }

  static fromMaster(parameterSet, master, info) {
    const set = check.parameterSet(parameterSet);
    const label = check.label(info, set);
    return check.withSecret(master, check.bytesOrText, 'master', (secret) => {
      return new SigningKey(INTERNAL, set, native.fromMaster(set.name, secret, label));
    });
  }

  static fromSecretKey(secretKey) {
    return check.withSecret(secretKey, check.bytes, 'secretKey', (secret) => {
      const set = setByLength(secret, 'secretKey', 'secretKeyLength');
      return new SigningKey(INTERNAL, set, native.fromSecretKey(secret));
    });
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

  sign(message, options) {
    const [context, deterministic] = [check.contextOption(options), check.deterministicOption(options)];
    return native.sign(this.#handle, check.bytesOrText(message, 'message'), context, deterministic);
  }

  async signBatch(messages, options) {
    const [context, deterministic] = [check.contextOption(options), check.deterministicOption(options)];
    const fields = batchFields(messages, 'messages', this.#set, (message, name) => [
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
  }
}

module.exports = { SigningKey, VerifyingKey };
