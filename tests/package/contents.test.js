// What the tarball holds and promises.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import {
  CONSUMER,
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

/** The most that each entry may weigh: bundled, minified and gzipped. */
const SIZE_BUDGETS = {
  '': 110_000,
  '/grid-graph': 35_000,
  '/tilemap': 220_000,
  '/planet': 75_000,
  '/navmesh': 150_000,
};

function runTool(path, parameters, folder) {
  try {
    return runNode([join(ROOT, 'node_modules', path), ...parameters], folder);
  } catch (error) {
    assert.fail(`${error.stdout}${error.stderr}`);
  }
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
  const reports = (folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith('.api.md'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join('');
  assert.equal(reports(join(ROOT, 'target', 'api')), reports(join(ROOT, 'tests', 'api')));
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

for (const [subpath, budget] of Object.entries(SIZE_BUDGETS)) {
  test(`${NAME}${subpath} stays under ${budget / 1000} kB`, async (context) => {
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
  });
}
