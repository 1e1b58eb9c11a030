// Compiled, never run: the declarations are found from CommonJS too.

import mldsa = require('mldsa-simd');
import set65 = require('mldsa-simd/ml-dsa');

const hex: string = set65.sign(mldsa.mlDsa.keypairFromMaster('a master of 20 bytes').secretKey, 'message');
// @ts-expect-error
mldsa.mlDsa44.sign(hex, 'message');
