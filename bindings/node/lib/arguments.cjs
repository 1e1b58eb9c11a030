'use strict';
// Checks what callers pass, and turns it into what the addon takes.

const { isAnyArrayBuffer, isSharedArrayBuffer, isUint8Array } = require('node:util').types;
const native = require('./native.cjs');

const MAX_CONTEXT_BYTES = 255;
const SETS = native.parameterSets();
const EMPTY = new Uint8Array(0);
const utf8 = new TextEncoder();

// An array's own `buffer` and `length` can be overridden, so ask the engine.
const intrinsic = (name) => {
  const { get } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), name);
  return (array) => get.call(array);
};
const bufferOf = intrinsic('buffer');
const lengthOf = intrinsic('length');

function wrongType(name, expected, value) {
  const actual =
    typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return new TypeError(`${name} must be ${expected}, not ${value === null ? 'null' : actual}`);
}

const isBytesOrText = (value) => typeof value === 'string' || isUint8Array(value);

/** Bytes that no other thread can change while the addon reads them. */
function bytes(value, name, expected = 'a Uint8Array') {
  if (!isUint8Array(value)) throw wrongType(name, expected, value);
  return isSharedArrayBuffer(bufferOf(value)) ? new Uint8Array(value) : value;
}

function bytesOrText(value, name) {
  return typeof value === 'string' ? utf8.encode(value) : bytes(value, name, 'a Uint8Array or a string');
}

/** Lends `use` a secret's bytes, and wipes them afterwards if they are our copy. */
function withSecret(value, convert, name, use) {
  const secret = convert(value, name);
  try {
    return use(secret);
  } finally {
    if (secret !== value) secret.fill(0);
  }
}

function checkLength(value, name, length, set) {
  const actual = lengthOf(value);
  if (actual !== length)
    throw new RangeError(`${name} must be ${length} bytes for ${set.name}, not ${actual}`);
  return value;
}

function parameterSet(name) {
  if (typeof name !== 'string') throw wrongType('parameterSet', "a string such as 'ML-DSA-65'", name);
  const set = SETS.find((known) => known.name === name.toUpperCase());
  if (!set) throw new RangeError(`parameterSet must be one of ${SETS.map((known) => known.name).join(', ')}`);
  return set;
}

function label(info, set) {
  if (info === undefined) return `${set.name.toLowerCase()}-v1`;
  if (typeof info !== 'string') throw wrongType('info', 'a string', info);
  return info;
}

/** A bare context in place of `{ context }` must not be taken for no context. */
function record(value, name, example) {
  const isBare = Array.isArray(value) || ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
  if (typeof value !== 'object' || value === null || isBare) {
    throw wrongType(name, `an object such as ${example}`, value);
  }
  return value;
}

function option(options, name) {
  return options === undefined || options === null
    ? undefined
    : record(options, 'options', '{ context }')[name];
}

function context(value, name = 'context') {
  const result = bytesOrText(value ?? EMPTY, name);
  if (lengthOf(result) > MAX_CONTEXT_BYTES) {
    throw new RangeError(`${name} must be at most ${MAX_CONTEXT_BYTES} bytes, not ${lengthOf(result)}`);
  }
  return result;
}

const contextOption = (options) => context(option(options, 'context'));

function deterministicOption(options) {
  const value = option(options, 'deterministic') ?? false;
  if (typeof value !== 'boolean') throw wrongType('deterministic', 'a boolean', value);
  return value;
}

module.exports = {
  MAX_CONTEXT_BYTES,
  SETS,
  bytes,
  bytesOrText,
  checkLength,
  context,
  contextOption,
  deterministicOption,
  isBytesOrText,
  label,
  lengthOf,
  parameterSet,
  record,
  withSecret,
  wrongType,
};
