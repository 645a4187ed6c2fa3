// What the tarball holds and promises.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { ENTRIES } from '../../scripts/entries.js';
import { library } from '../support/grid/library.js';
import {
  CONSUMER,
  importEntry,
  NAME,
  project,
  ROOT,
  resolveEntry,
  runNode,
} from '../support/package/consumer.js';

const manifest = JSON.parse(readFileSync(resolveEntry('/package.json'), 'utf8'));
const tarball = join(CONSUMER, 'cranberry-forge-wayfinder-0.1.0.tgz');

function runTool(path, parameters, folder) {
  try {
    return runNode([join(ROOT, 'node_modules', path), ...parameters], folder);
  } catch (error) {
    assert.fail(`${error.stdout}${error.stderr}`);
  }
}

/** Each inlined binary has a ranking of its bytes, by which it can be told from the others. */
function rankings(source) {
  return [...source.matchAll(/ranking"?:(\[[\d,]+\])/g)].map((match) => match[1]).sort();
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
    'cellToPixel',
    'getCollisionShapes',
    'getTileShapes',
    'gridFromColliders',
    'gridFromTilemap',
    'parseTiled',
    'pixelToCell',
    'terrainFromTilemap',
    'tileInfo',
  ];
  assert.deepEqual(Object.keys(tilemap), [...Object.keys(graph), ...functions]);
  for (const [subpath, name] of [
    ['/planet', 'Planet'],
    ['/hex', 'HexGrid'],
    ['/graph', 'Graph'],
  ]) {
    assert.deepEqual(
      { ...(await importEntry(subpath)), [name]: 0 },
      { [name]: 0, WayfinderError: library.WayfinderError },
    );
  }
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

for (const { subpath, budget, ceiling = budget, binaries } of ENTRIES) {
  test(`${NAME}${subpath} stays under ${ceiling / 1000} kB, with only its own wasm`, async (context) => {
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
    assert.ok(size < ceiling, `${size} bytes`);
    const generated = (name) => readFileSync(join(ROOT, 'js/generated', name, 'binary.ts'), 'utf8');
    assert.deepEqual(rankings(outputFiles[0].text), rankings(binaries.map(generated).join('')));
  });
}
