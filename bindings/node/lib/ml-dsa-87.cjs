'use strict';

const { keypairFromMaster, sign, verify, MAX_CONTEXT_BYTES } = require('./drop-in.cjs').mlDsa87;

module.exports = { keypairFromMaster, sign, verify, MAX_CONTEXT_BYTES };
