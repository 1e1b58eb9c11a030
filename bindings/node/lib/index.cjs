'use strict';

const { deriveSeed } = require('./derive.cjs');
const { backend, mlDsa, mlDsa44, mlDsa87 } = require('./drop-in.cjs');
const { fingerprint, kidEquals } = require('./kid.cjs');
const seed = require('./seed.cjs');
const { SigningKey } = require('./signing-key.cjs');
const { VerifyingKey } = require('./verifying-key.cjs');

module.exports = {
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
};
