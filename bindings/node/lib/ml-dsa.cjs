'use strict';

const { keypairFromMaster, sign, verify, MAX_CONTEXT_BYTES } = require('./drop-in.cjs').mlDsa;

module.exports = { keypairFromMaster, sign, verify, MAX_CONTEXT_BYTES };
