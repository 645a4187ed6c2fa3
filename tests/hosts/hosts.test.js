// The package in other realms, runtimes and test runners than Node's own.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { CONSUMER, importEntry, NAME, project, SUBPATHS } from '../support/package/consumer.js';
import { HOSTS, projectWithPeers, readPage } from '../support/package/manual.js';
import { ROWS } from '../support/robustness/calls/table.js';
import { usualOutcome, validOutcome } from '../support/robustness/outcomes.js';

const PINNED = readFileSync(new URL('../fixtures/scenario.hash', import.meta.url), 'utf8').trim();
const RECIPES = readPage('docs/reference/hosts.md').files;

const SCENARIO = {
  'scenario.js': readFileSync(new URL('../determinism/scenario.js', import.meta.url)),
  'entries.js': SUBPATHS.map((subpath) => `export * from '${NAME}${subpath}';`).join('\n'),
  'hash.js': `import * as entries from './entries.js';
    import { tellScenario } from './scenario.js';
    export const hash = () => tellScenario(entries, { reloads: true });`,
};

function run(program, parameters, cwd) {
  // None of them is to look for updates, or to report anything.
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', DENO_DIR: cwd };
  const { status, stdout, stderr } = spawnSync(program, parameters, { cwd, env, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

async function bundle(folder, entry, options) {
  const settings = { absWorkingDir: folder, entryPoints: [entry], bundle: true, write: false };
  return (await build({ ...settings, ...options })).outputFiles[0].text;
}

/** A deep copy whose objects, arrays and buffers are all of another realm. */
const toOtherRealm = runInNewContext(`(function copy(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, copy);
  if (ArrayBuffer.isView(value)) return new globalThis[value[Symbol.toStringTag]](value);
  if (value.constructor?.name === 'ArrayBuffer') return new Uint8Array(new Uint8Array(value)).buffer;
  if (value.constructor?.name !== 'Object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copy(field)]));
})`);

test('every call takes arguments from another realm', async () => {
  for (const row of ROWS) {
    const scene = row.open();
    const parameters = toOtherRealm(row.parameters(scene));
    // An answer may hold parts of the arguments, which a clone brings back to this realm.
    const outcomes = [validOutcome(row, scene, parameters), usualOutcome(row)];
    assert.deepEqual(...structuredClone(outcomes), row.title);
  }
  const [{ Wayfinder }, { Graph }] = await Promise.all(['', '/graph'].map(importEntry));
  const instance = runInNewContext('new (class Size { width = 1; height = 1; })()');
  assert.throws(() => new Wayfinder(instance), /must be a plain object/);
  assert.throws(() => new Graph().commit(runInNewContext('async () => {}')), /must not be async/);
});

test('an engine without FinalizationRegistry gives the pinned hash, and one without WebAssembly says so', async () => {
  const source = await bundle(project(SCENARIO), 'hash.js', { globalName: 'game' });
  const without = (...names) =>
    runInNewContext(
      `${names.map((name) => `delete globalThis.${name};`).join('')} ${source}; game`,
    );
  assert.equal(without('FinalizationRegistry', 'WeakRef').hash(), PINNED);
  assert.throws(without('FinalizationRegistry', 'WebAssembly').hash, {
    name: 'WayfinderError',
    message: /This engine has none, as Hermes/,
  });
});

for (const [name, scope, path, parameters] of [
  ['Bun', '@oven', 'bin/bun', ['--no-install']],
  ['Deno', '@deno', 'deno', ['run', '--cached-only', '--node-modules-dir=manual']],
]) {
  test(`${name} gives the pinned hash`, () => {
    const program = join(HOSTS, scope, readdirSync(join(HOSTS, scope))[0], path);
    const main = "import { hash } from './hash.js'; console.log(hash());";
    const folder = project({ ...SCENARIO, 'main.js': main });
    const { output } = run(program, [...parameters, join(folder, 'main.js')], CONSUMER);
    assert.equal(output.trim(), PINNED);
  });
}

/** Runs a worker's `test` handler in Cloudflare's runtime. It opens no socket. */
async function inWorkerd(compatibilityDate, files) {
  const worker = await bundle(project(files), 'test.js', { format: 'esm' });
  const folder = project({
    'worker.js': worker,
    'config.capnp': `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [(name = "game", worker = (
        modules = [(name = "worker.js", esModule = embed "worker.js")],
        compatibilityDate = "${compatibilityDate}"))]);`,
  });
  return run(
    createRequire(join(HOSTS, '..', 'a.js'))('workerd').default,
    ['test', 'config.capnp'],
    folder,
  );
}

test("workerd runs the manual's worker and the scenario inside a handler, or says what to set", async () => {
  const files = {
    ...SCENARIO,
    ...RECIPES,
    'test.js': `import { hash } from './hash.js';
      import worker from './worker.js';
      export default { async test() { console.log(await worker.fetch().text(), hash()); } };`,
  };
  assert.match((await inWorkerd('2025-06-01', files)).output, new RegExp(`^found ${PINNED}$`, 'm'));
  assert.match(
    (await inWorkerd('2025-01-01', files)).output,
    /set compatibility_date to 2025-06-01/,
  );
});

test("Jest requires the package by the manual's recipe", () => {
  const folder = projectWithPeers({ ...RECIPES, 'package.json': '{}' });
  const jest = [join(HOSTS, 'jest', 'bin', 'jest.js'), '--no-watchman', '--cacheDirectory', folder];
  const { status, output } = run(process.execPath, jest, folder);
  assert.equal(status, 0, output);
  assert.match(output, /1 passed/);
});
