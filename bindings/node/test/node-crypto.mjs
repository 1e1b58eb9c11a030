// Both directions against OpenSSL, through the ML-DSA of node:crypto.

import assert from 'node:assert/strict';
import crypto from 'node:crypto';
import { test } from 'node:test';
import { SigningKey, VerifyingKey, seed } from 'mldsa-simd';
import { SETS, flipped } from './common.mjs';

const skip = parseInt(process.versions.node) < 26 && 'the cross-check needs Node 26';
const MESSAGE = Buffer.from('message');
const cases = [0, 1, 136, 256, 100_000].flatMap((length) =>
  [0, 8, 255].map((contextLength) => [crypto.randomBytes(length), crypto.randomBytes(contextLength)]),
);

for (const { name, calls } of SETS) {
  test(`${name}: node:crypto verifies our signatures`, { skip }, async () => {
    const { publicKey, secretKey } = calls.keypairFromMaster(crypto.randomBytes(32));
    const ours = SigningKey.fromSecretKey(secretKey);
    const jwk = { kty: 'AKP', alg: name, pub: publicKey.toString('base64url') };
    const key = crypto.createPublicKey({ format: 'jwk', key: jwk });
    for (const [message, context] of cases) {
      for (const signature of [
        Buffer.from(calls.sign(secretKey, message, { context }), 'hex'),
        ours.sign(message, { context }),
        ...(await ours.signBatch([message, message], { context })),
      ]) {
        assert.equal(crypto.verify(null, message, { key, context }, signature), true);
        assert.equal(crypto.verify(null, message, { key, context: Buffer.from('other') }, signature), false);
      }
    }
  });

  test(`${name}: keys pass to and from node:crypto as PEM, JWK and DER`, { skip }, () => {
    const { privateKey, publicKey } = crypto.generateKeyPairSync(name.toLowerCase());
    const pem = privateKey.export({ format: 'pem', type: 'pkcs8' });
    const publicPem = publicKey.export({ format: 'pem', type: 'spki' });
    const [jwk, publicJwk] = [privateKey, publicKey].map((key) => key.export({ format: 'jwk' }));
    const theirs = crypto.sign(null, MESSAGE, privateKey);

    for (const ours of [SigningKey.fromPem(pem), SigningKey.fromJwk(jwk)]) {
      assert.equal(crypto.verify(null, MESSAGE, publicKey, ours.sign(MESSAGE)), true);
      assert.deepEqual([ours.exportPem(), ours.exportJwk()], [pem, jwk]);
      const seedless = crypto.createPrivateKey(SigningKey.fromSecretKey(ours.exportSecretKey()).exportPem());
      assert.equal(ours.verifyingKey.verify(MESSAGE, crypto.sign(null, MESSAGE, seedless)), true);
    }
    for (const ours of [VerifyingKey.fromPem(publicPem), VerifyingKey.fromJwk(publicJwk)]) {
      assert.equal(ours.verify(MESSAGE, theirs), true);
      assert.deepEqual([ours.exportPem(), ours.exportJwk()], [publicPem, publicJwk]);
    }

    const der = privateKey.export({ format: 'der', type: 'pkcs8' });
    const pair = seed.importJwk(jwk);
    assert.deepEqual(seed.importSeedPkcs8(der), { alg: name, seed: pair.seed });
    assert.deepEqual(seed.exportSeedPkcs8(name, pair.seed), der);
    const key = seed.exportJwk(name, pair, { kid: 'kid', use: 'sig' });
    assert.equal(crypto.createPrivateKey({ format: 'jwk', key }).equals(privateKey), true);
  });

  test(`${name}: we verify node:crypto's signatures, and expand its seed alike`, { skip }, async () => {
    const { privateKey: key } = crypto.generateKeyPairSync(name.toLowerCase());
    const { priv, pub } = key.export({ format: 'jwk' });
    const publicKey = Buffer.from(pub, 'base64url');
    assert.deepEqual(SigningKey.fromSeed(name, Buffer.from(priv, 'base64url')).publicKey, publicKey);

    const ours = VerifyingKey.fromPublicKey(publicKey);
    for (const [message, context] of cases) {
      const valid = crypto.sign(null, message, { key, context });
      for (const [signature, verdict] of [
        [valid, true],
        [flipped(valid, 100), false],
      ]) {
        assert.equal(calls.verify(publicKey, message, signature.toString('hex'), { context }), verdict);
        assert.equal(ours.verify(message, signature, { context }), verdict);
        assert.deepEqual(await ours.verifyBatch([{ message, signature, context }]), [verdict]);
      }
    }
  });
}
