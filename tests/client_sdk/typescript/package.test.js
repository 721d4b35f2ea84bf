// The package as a user gets it, in a folder outside the checkout.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import {copyFileSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {promisify} from 'node:util';
import {gzipSync} from 'node:zlib';

import {build} from 'esbuild';

import {ROOT, scratchFolder, startServer} from './support.js';

test('the package installs with no native code, runs its example, type-checks, and bundles small', async (t) => {
  const cwd = scratchFolder(t);
  const run = async (program, ...words) => (await promisify(execFile)(program, words, {cwd, timeout: 300_000})).stdout;
  // It is built already, and other tests are using that build.
  const [{filename}] =
      JSON.parse(await run('npm', 'pack', '--json', '--ignore-scripts', join(ROOT, 'client_sdk/typescript')));
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  await run('npm', 'install', '--no-audit', '--no-fund', `./${filename}`);
  assert.deepEqual(readdirSync(cwd, {recursive: true}).filter((name) => /\.(node|gyp)$/.test(name)), []);

  copyFileSync(join(cwd, 'node_modules/@hindsight/sdk/examples/headshot.js'), join(cwd, 'headshot.js'));
  assert.ok(readFileSync(join(cwd, 'headshot.js'), 'utf8').split('\n').length < 60);
  const {address} = await startServer(t);
  assert.match(await run('node', 'headshot.js', address), /^(Hit the head for 70\.\n){2}$/);

  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  await run('node', tsc, '--noEmit', '--strict', '--allowJs', '--checkJs', '--module', 'nodenext', 'headshot.js');

  const stdin = {contents: 'export * from "@hindsight/sdk/browser";', resolveDir: cwd};
  const {outputFiles: [bundle]} = await build({stdin, bundle: true, minify: true, format: 'esm', write: false});
  const bytes = gzipSync(bundle.contents).length;
  t.diagnostic(`the browser's entry point is ${bytes} bytes, minified and gzipped`);
  assert.ok(bytes < 16_000);
});
