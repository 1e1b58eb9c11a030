'use strict';

const { backend, mlDsa, mlDsa44, mlDsa87 } = require('./drop-in.cjs');
const { SigningKey, VerifyingKey } = require('./keys.cjs');

module.exports = { SigningKey, VerifyingKey, backend, mlDsa, mlDsa44, mlDsa87 };
