// What the tarball holds and promises.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import {
  CONSUMER,
  ENTRIES,
  importEntry,
  library,
  NAME,
  project,
  ROOT,
  resolveEntry,
  runNode,
} from '../support/package.js';

const manifest = JSON.parse(readFileSync(resolveEntry('/package.json'), 'utf8'));
const tarball = join(CONSUMER, 'cranberry-forge-wayfinder-0.1.0.tgz');

/** For each entry: the most that it may weigh, bundled, minified and gzipped, and its binaries. */
const WEIGHTS = {
  '': { budget: 110_000, binaries: ['gridcore_new'] },
  '/grid-graph': { budget: 35_000, binaries: ['checkGraph'] },
  '/tilemap': { budget: 220_000, binaries: ['checkGraph', 'parseTiled'] },
  '/planet': { budget: 75_000, binaries: ['planetcore_new'] },
  '/navmesh': { budget: 150_000, binaries: ['meshcore_new'] },
};

function runTool(path, parameters, folder) {
  try {
    return runNode([join(ROOT, 'node_modules', path), ...parameters], folder);
  } catch (error) {
    assert.fail(`${error.stdout}${error.stderr}`);
  }
}

/** The API reports in a folder, end to end. */
function reports(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.api.md'));
  return names.map((name) => readFileSync(join(folder, name), 'utf8')).join('');
}

test('it exports what is promised and nothing more', () => {
  assert.deepEqual(Object.keys(library), [
    'LIMITS',
    'SNAPSHOT_VERSION',
    'VERSION',
    'Wayfinder',
    'WayfinderError',
  ]);
  assert.equal(library.VERSION, manifest.version);
  assert.ok(Object.isFrozen(library.LIMITS));
  assert.deepEqual(library.LIMITS, {
    dimension: 4096,
    cells: 4096 ** 2,
    cost: 1000,
    coordinate: 1e6,
    cellSizeMin: 0.001,
    cellSizeMax: 1000,
  });
  assert.equal(manifest.private, true);
  assert.equal(manifest.dependencies, undefined);
});

test('the declarations equal the checked-in report (accept a change with `npm run api:accept`)', () => {
  assert.equal(reports(join(ROOT, 'target', 'api')), reports(join(ROOT, 'tests', 'api')));
});

test('every public name has a doc comment', () => {
  assert.deepEqual(reports(join(ROOT, 'target', 'api')).match(/\(undocumented\)\n.*/g), null);
});

test('the other entries export what is promised, and share their classes', async () => {
  const [graph, tilemap] = await Promise.all(['/grid-graph', '/tilemap'].map(importEntry));
  assert.deepEqual(Object.keys(graph), ['GridGraph', 'WayfinderError']);
  const functions = [
    'getCollisionShapes',
    'gridFromColliders',
    'gridFromTilemap',
    'parseTiled',
    'terrainFromTilemap',
  ];
  assert.deepEqual(Object.keys(tilemap), [...Object.keys(graph), ...functions]);
  assert.deepEqual(
    { ...(await importEntry('/planet')), Planet: 0 },
    { Planet: 0, WayfinderError: library.WayfinderError },
  );
  const navmesh = await importEntry('/navmesh');
  assert.deepEqual(Object.keys(navmesh), ['NavMesh', 'WayfinderError', 'steer']);
  assert.equal(navmesh.WayfinderError, library.WayfinderError);
  assert.equal(tilemap.GridGraph, graph.GridGraph);
  assert.equal(tilemap.WayfinderError, library.WayfinderError);
});

test('a strict TypeScript program compiles with lib ES2022 alone', () => {
  const source = readFileSync(new URL('strict-program.ts', import.meta.url));
  for (const [module, moduleResolution] of [
    ['NodeNext', 'NodeNext'],
    ['ES2022', 'Bundler'],
  ]) {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: 'ES2022',
      lib: ['ES2022'],
      types: [],
      module,
      moduleResolution,
    };
    const folder = project({
      'main.ts': source,
      'tsconfig.json': JSON.stringify({ compilerOptions }),
    });
    assert.equal(runTool('typescript/bin/tsc', [], folder), '');
  }
});

test('`using` compiles where the program has the types for it', () => {
  const source = `import { Wayfinder } from '${NAME}';
    using grid = new Wayfinder({ width: 1, height: 1 });
    using search = grid.beginPath({ x: 0, z: 0 }, { x: 0, z: 0 });`;
  const flags = [
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--lib',
    'ES2022,ESNext.Disposable',
    '--typeRoots',
    '.',
  ];
  assert.equal(
    runTool('typescript/bin/tsc', [...flags, 'main.ts'], project({ 'main.ts': source })),
    '',
  );
});

test('publint finds nothing', () => {
  assert.match(runTool('.bin/publint', ['run', tarball, '--strict']), /All good/);
});

test('are the types wrong? no', () => {
  const report = runTool('.bin/attw', [tarball, '--profile', 'esm-only', '--no-definitely-typed']);
  assert.match(report, /bundler/);
});

test('every entry has a budget', () => {
  const subpaths = Object.keys(manifest.exports).filter((name) => name !== './package.json');
  assert.deepEqual(
    subpaths.map((name) => name.slice(1)),
    ENTRIES,
  );
  assert.deepEqual(Object.keys(WEIGHTS), ENTRIES);
});

for (const [subpath, { budget, binaries }] of Object.entries(WEIGHTS)) {
  test(`${NAME}${subpath} stays under ${budget / 1000} kB, with only its own wasm`, async (context) => {
    const stdin = { contents: `export * from '${NAME}${subpath}';`, resolveDir: CONSUMER };
    const { outputFiles } = await build({
      stdin,
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
    });
    const size = gzipSync(outputFiles[0].contents).length;
    context.diagnostic(`${size} bytes`);
    assert.ok(size < budget, `${size} bytes`);
    // Each inlined binary has a ranking of its bytes, and glue that calls its exports by name.
    const { text } = outputFiles[0];
    assert.equal(text.match(/ranking:\[/g).length, binaries.length);
    for (const name of binaries) assert.ok(text.includes(name), name);
  });
}
