// The library's JWT example and thumbprints against the `jose` package. It needs Node 26 and `npm ci`.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import * as jose from 'jose';
import { VerifyingKey } from 'mldsa-simd';
import { SETS } from './common.mjs';

const folder = mkdtempSync(join(tmpdir(), 'mldsa-'));
const keySet = join(folder, 'keys.json');
after(() => rmSync(folder, { recursive: true }));

/** Runs the example as `cargo test` built it. */
function example(command, input) {
  const program = fileURLToPath(new URL('../../../target/debug/examples/jwt', import.meta.url));
  return execFileSync(program, [command, keySet], { input, encoding: 'utf8', stdio: 'pipe' }).trim();
}

test("jose verifies the example's token under its key set", async () => {
  const token = example('issue');
  const set = JSON.parse(readFileSync(keySet));
  const { payload, protectedHeader } = await jose.jwtVerify(token, jose.createLocalJWKSet(set));
  assert.equal(payload.sub, 'alice');
  assert.deepEqual(protectedHeader, { alg: 'ML-DSA-65', kid: await jose.calculateJwkThumbprint(set.keys[0]) });
});

for (const { name: alg } of SETS) {
  test(`${alg}: the example verifies jose's token under a mixed key set`, async () => {
    const pairs = await Promise.all(['ES256', alg, alg].map((alg) => jose.generateKeyPair(alg)));
    const keys = await Promise.all(pairs.map(({ publicKey }) => jose.exportJWK(publicKey)));
    for (const key of keys) key.kid = await jose.calculateJwkThumbprint(key);
    assert.equal(VerifyingKey.fromJwk(keys[1]).jwkThumbprint(), keys[1].kid);
    writeFileSync(keySet, JSON.stringify({ keys }));

    const token = ({ kid }) =>
      new jose.SignJWT({ sub: 'bob' })
        .setProtectedHeader({ alg, kid })
        .setExpirationTime('1h')
        .sign(pairs[2].privateKey);
    const [valid, underAnotherKey] = await Promise.all([token(keys[2]), token(keys[1])]);
    assert.equal(example('verify', valid), '{"sub":"bob"}');
    assert.throws(() => example('verify', underAnotherKey), /signature has failed verification/);
  });
}
