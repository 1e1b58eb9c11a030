// Compiles the addon for this machine into native/, and brings in the licences for `npm pack`.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const messages = execFileSync(
  'cargo',
  ['build', '--locked', '--release', '--message-format=json-render-diagnostics'],
  {
    encoding: 'utf8',
    maxBuffer: Infinity,
    stdio: ['ignore', 'pipe', 'inherit'],
  },
);
const library = messages
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .find((message) => message.reason === 'compiler-artifact' && message.target.name === 'mldsa_node')
  .filenames.find((file) => /\.(so|dylib|dll)$/.test(file));

const addon = `native/${process.platform}-${process.arch}.node`;
mkdirSync('native', { recursive: true });
// Writing over the file would crash any process that has it loaded.
rmSync(addon, { force: true });
copyFileSync(library, addon);
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT']) copyFileSync(`../../${licence}`, licence);
