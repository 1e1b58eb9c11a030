// The key helpers of kxco-post-quantum.

import assert from 'node:assert/strict';
import { hkdfSync } from 'node:crypto';
import { test } from 'node:test';
import { SigningKey, deriveSeed, fingerprint, kidEquals, mlDsa, seed } from 'mldsa-simd';
import * as deriveSubpath from 'mldsa-simd/derive';
import * as kidSubpath from 'mldsa-simd/kid';
import * as seedSubpath from 'mldsa-simd/seed';
import { MASTER, SETS, flipped } from './common.mjs';

test('the subpaths give the same functions', () => {
  assert.equal(deriveSubpath.deriveSeed, deriveSeed);
  assert.deepEqual([kidSubpath.fingerprint, kidSubpath.kidEquals], [fingerprint, kidEquals]);
  for (const name of Object.keys(seed)) assert.equal(seedSubpath[name], seed[name]);
  assert.deepEqual(
    seed.SEED_ALGORITHMS,
    SETS.map((set) => set.name),
  );
});

test("a fingerprint starts that package's published digest", () => {
  const { publicKey } = mlDsa.keypairFromMaster(Buffer.alloc(32), 'platform-v1');
  const hex = publicKey.toString('hex');
  for (const key of [publicKey, new Uint8Array(publicKey), hex, hex.toUpperCase()]) {
    assert.equal(fingerprint(key), 'dc29825b2f9cc9f1');
  }
});

test('only equal strings are equal kids', () => {
  for (const kid of ['', 'dc29825b2f9cc9f1', 'é']) assert.equal(kidEquals(kid, kid), true);
  for (const [a, b] of [
    ['ab', 'ac'],
    ['a', 'ab'],
    ['e', 'é'],
    ['\ud800', '\ud801'],
    [1, 1],
    [MASTER, MASTER],
    [],
  ]) {
    assert.equal(kidEquals(a, b), false);
  }
});

test("deriveSeed is OpenSSL's HKDF at any length", () => {
  for (const length of [1, 32, 64, 65, 16320]) {
    const expected = hkdfSync('sha512', MASTER, Buffer.alloc(32), 'clé', length);
    assert.deepEqual(deriveSeed(MASTER, 'clé', length), Buffer.from(expected));
  }
  assert.deepEqual(deriveSeed(MASTER, 'clé', 0), Buffer.alloc(0));
});

for (const { name: alg, calls } of SETS) {
  const pair = calls.keypairFromMaster(MASTER);

  test(`${alg}: seeds give the keys of keypairFromMaster`, () => {
    assert.deepEqual(seed.seedFromMaster(alg, MASTER), pair.seed);
    assert.deepEqual(seed.seedFromMaster(alg, MASTER, 'other'), calls.keypairFromMaster(MASTER, 'other').seed);
    assert.deepEqual(seed.keypairFromSeed(alg, pair.seed), pair);
    assert.deepEqual(seed.importSeedPkcs8(seed.exportSeedPkcs8(alg, pair.seed)), { alg, seed: pair.seed });
  });

  test(`${alg}: a JWK has the members that were asked for`, () => {
    const { publicKey } = pair;
    const publicJwk = { kty: 'AKP', alg, pub: publicKey.toString('base64url') };
    const jwk = { ...publicJwk, priv: pair.seed.toString('base64url'), kid: 'k', use: 'sig' };
    assert.deepEqual(seed.exportJwk(alg, { publicKey }), publicJwk);
    assert.deepEqual(seed.exportJwk(alg, pair, { kid: 'k', use: 'sig' }), jwk);
    assert.deepEqual(seed.importJwk(publicJwk), { alg, publicKey });
    assert.deepEqual(seed.importJwk({ ...publicJwk, priv: null }), { alg, publicKey });
    assert.deepEqual(seed.importJwk(jwk), { alg, ...pair });
  });
}

test('bad input gives its cause', () => {
  const [alg, pair] = ['ML-DSA-65', mlDsa.keypairFromMaster(MASTER)];
  const jwk = seed.exportJwk(alg, pair);
  const seedless = SigningKey.fromSecretKey(pair.secretKey);
  const expanded = Buffer.from(seedless.exportPem().split('-----')[2], 'base64');
  for (const [call, name, message] of [
    [() => fingerprint('0x00'), 'RangeError', /hex digits/],
    [() => fingerprint('abc'), 'RangeError', /even number/],
    [() => fingerprint([1]), 'TypeError', /^publicKey must be/],
    [() => deriveSeed('short', 'info', 32), 'RangeError', /at least 16 bytes, not 5/],
    [() => deriveSeed(MASTER, '', 32), 'RangeError', /must not be empty/],
    [() => deriveSeed(MASTER, undefined, 32), 'TypeError', /^info must be a string/],
    [() => deriveSeed(MASTER, 'info'), 'TypeError', /^length must be a number/],
    ...[-1, 1.5, NaN, 16321, 2 ** 32].map((length) => [
      () => deriveSeed(MASTER, 'info', length),
      'RangeError',
      /from 0 to 16320/,
    ]),
    [() => seed.seedFromMaster('ML-KEM-768', MASTER), 'RangeError', /^alg must be one of ML-DSA-44/],
    [() => seed.keypairFromSeed(alg, pair.secretKey), 'RangeError', /32 bytes for ML-DSA-65, not 4032/],
    [() => seed.exportJwk(alg, pair.publicKey), 'TypeError', /^key must be an object/],
    [() => seed.exportJwk('ML-DSA-87', pair), 'RangeError', /2592 bytes for ML-DSA-87, not 1952/],
    [() => seed.exportJwk(alg, { ...pair, seed: flipped(pair.seed) }), 'RangeError', /does not belong/],
    [() => seed.exportJwk(alg, pair, { kid: 1 }), 'TypeError', /^kid must be a string/],
    [() => seed.importJwk({ ...jwk, priv: 'A'.repeat(43) }), 'RangeError', /does not match/],
    [() => seed.importSeedPkcs8(expanded), 'RangeError', /expanded form/],
    [() => seed.importSeedPkcs8(expanded.subarray(0, 54)), 'RangeError', /malformed or cut off/],
  ]) {
    assert.throws(call, { name, message });
  }
});
