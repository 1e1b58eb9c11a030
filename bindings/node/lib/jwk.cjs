'use strict';
// JSON Web Keys between JavaScript's objects and the addon's text.

const check = require('./arguments.cjs');

/** Lends `read` the key's JSON as bytes, and wipes them afterwards. */
function withJson(jwk, read) {
  const { kty, alg, pub, priv } = check.record(jwk, 'jwk', '{ kty, alg, pub }');
  const members = { kty, alg, pub, priv: priv ?? undefined };
  for (const [name, value] of Object.entries(members)) {
    if (value !== undefined || name === 'kty') check.text(value, `jwk.${name}`);
  }
  return check.withSecret(JSON.stringify(members), check.bytesOrText, 'jwk', read);
}

function toObject(json, options) {
  const jwk = JSON.parse(json);
  for (const name of ['kid', 'use']) {
    const value = check.record(options ?? {}, 'options', '{ kid }')[name] ?? '';
    if (check.text(value, name)) jwk[name] = value;
  }
  return jwk;
}

module.exports = { toObject, withJson };
