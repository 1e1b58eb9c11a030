// Compiled, never run: the declarations accept right use and refuse wrong use.

import { SigningKey, VerifyingKey, backend, mlDsa87, type MlDsaKeypair } from 'mldsa-simd';
import { verify } from 'mldsa-simd/ml-dsa-87';

const pair: MlDsaKeypair = mlDsa87.keypairFromMaster(new Uint8Array(32), 'label');
const hex: string = mlDsa87.sign(pair.secretKey, 'message', { context: 'context' });
const valid: boolean = verify(pair.publicKey, 'message', hex);

const key = SigningKey.fromSeed(backend().parameterSets[0], pair.seed);
const [signature]: Buffer[] = await key.signBatch(['message'], { deterministic: true });
const verdicts: boolean[] = await VerifyingKey.fromPublicKey(key.publicKey).verifyBatch([{ message: '', signature }]);

// @ts-expect-error
mlDsa87.sign(pair.secretKey, 'message', 'context');
// @ts-expect-error
key.verifyingKey.verify('message', hex);
// @ts-expect-error
SigningKey.generate('ML-DSA-66');
// @ts-expect-error
new SigningKey();
