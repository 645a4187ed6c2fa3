// Imports run one way, so that each folder and file can be read knowing only those beneath it.
//
// This needs no build: `node --test tests/package/layers.test.js` prints the cycles.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCycles, readSources, scriptImports } from '../support/package/imports.js';
import { rustImports } from '../support/package/rust-imports.js';

const KERNEL = ['base', 'search'];
const CELLS = [...KERNEL, 'cells'];
const QUERIES = [...CELLS, 'geometry', 'queries'];

/** For each folder, the others that it may use. */
const RUST = {
  base: [],
  geometry: ['base'],
  search: ['base'],
  hierarchy: KERNEL,
  cells: KERNEL,
  crowd: ['base', 'geometry'],
  grid: [...CELLS, 'crowd', 'geometry'],
  queries: [...CELLS, 'geometry'],
  hex: QUERIES,
  graph: QUERIES,
  planet: [...QUERIES, 'hierarchy'],
  grid_graph: KERNEL,
  shapes: ['base'],
  tilemap: ['base', 'shapes'],
  navmesh: [...KERNEL, 'crowd', 'geometry', 'hierarchy'],
  bake: ['base', 'geometry', 'shapes'],
};
RUST.wasm = Object.keys(RUST);

const TYPESCRIPT = {
  runtime: ['generated'],
  crowd: ['generated', 'runtime'],
  cells: ['generated', 'runtime'],
  queries: ['generated', 'runtime', 'cells'],
  grid: ['generated', 'runtime', 'cells', 'crowd'],
  'grid-graph': ['generated', 'runtime'],
  navmesh: ['generated', 'runtime', 'crowd'],
  hex: ['generated', 'runtime', 'cells', 'queries'],
  graph: ['generated', 'runtime', 'queries'],
  planet: ['generated', 'runtime', 'cells', 'queries'],
  tilemap: ['generated', 'runtime', 'grid-graph'],
  bake: ['generated', 'runtime', 'navmesh'],
};

const rustFiles = readSources('src');
const LANGUAGES = [
  ['Rust', rustImports(rustFiles), RUST],
  ['TypeScript', scriptImports(readSources('js')), TYPESCRIPT],
];

function assertNone(faults) {
  assert.ok(faults.length === 0, `\n${[...new Set(faults)].join('\n')}`);
}

for (const [language, imports, layers] of LANGUAGES) {
  test(`${language} imports keep to the layers`, () => {
    const top = (file) => file.split('/')[0];
    for (const folder of ['bake', 'navmesh', 'planet', 'tilemap'])
      assert.ok(
        imports.some(({ from, to }) => top(from) === folder && top(to) !== folder),
        folder,
      );
    const strays = imports.filter(
      ({ from, to }) => top(from) !== top(to) && !layers[top(from)]?.includes(top(to)),
    );
    assertNone(strays.map(({ from, to }) => `${from} uses ${top(to)}`));
  });

  test(`no folder of ${language} has an import cycle`, () => {
    assertNone(findCycles(imports));
  });
}

test('src/grid has at most a dozen loose files', () => {
  const loose = Object.keys(rustFiles).filter((file) => /^grid\/[^/]+$/.test(file));
  assert.ok(loose.length <= 12, `${loose.length} files: ${loose.join(', ')}`);
});

test('tests never import bench, and their support imports no folder of tests', () => {
  const imports = scriptImports(readSources('tests'));
  const isStray = ({ from, to }) =>
    to.startsWith('../bench/') ||
    (from.startsWith('support/') && !/^(support|\.\.\/scripts)\//.test(to));
  assert.ok(imports.some(({ to }) => to.startsWith('../scripts/')));
  assertNone(imports.filter(isStray).map(({ from, to }) => `${from} imports ${to}`));
});
