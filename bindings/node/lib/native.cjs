'use strict';
// Loads the addon that was built for this platform.

const platform = `${process.platform}-${process.arch}`;
try {
  module.exports = require(`../native/${platform}.node`);
} catch (cause) {
  const advice = 'Build the package on this platform: run `npm pack` in bindings/node of its repository.';
  throw new Error(`mldsa-simd has no addon that loads on ${platform}. ${advice}`, { cause });
}
