// The package's entry points. The build, the bundle, the tests and `exports` all follow this list.

/**
 * @typedef {object} Entry
 * @property {string} name What `--only` calls it.
 * @property {string} subpath What follows the package's name in an import.
 * @property {string} js The folder of its index.ts.
 * @property {string[]} binaries The wasm binaries that it loads. Each is one Cargo feature.
 * @property {string[]} rust The Rust folders that no binary but these holds.
 * @property {string} tests The folder of the tests that are about it alone.
 * @property {string[]} [testsImport] Other entries, with which those tests make their input.
 * @property {number} budget The most bytes that it should take, bundled, minified and gzipped.
 * @property {number} [ceiling] For an entry that misses its budget: what it may not grow past.
 */

/** @type {Entry[]} */
export const ENTRIES = [
  {
    name: 'grid',
    subpath: '',
    js: 'js/grid',
    binaries: ['grid'],
    rust: ['src/grid'],
    tests: 'tests/grid',
    budget: 160_000,
    ceiling: 239_000,
  },
  {
    name: 'grid-graph',
    subpath: '/grid-graph',
    js: 'js/grid-graph',
    binaries: ['grid-graph'],
    rust: ['src/grid_graph'],
    tests: 'tests/grid-graph',
    budget: 35_000,
  },
  {
    name: 'tilemap',
    subpath: '/tilemap',
    js: 'js/tilemap',
    binaries: ['grid-graph', 'tilemap'],
    rust: ['src/tilemap'],
    tests: 'tests/tilemap',
    testsImport: ['grid'],
    budget: 240_000,
  },
  {
    name: 'planet',
    subpath: '/planet',
    js: 'js/planet',
    binaries: ['planet'],
    rust: ['src/planet'],
    tests: 'tests/planet',
    budget: 95_000,
    ceiling: 126_000,
  },
  {
    name: 'hex',
    subpath: '/hex',
    js: 'js/hex',
    binaries: ['hex'],
    rust: ['src/hex'],
    tests: 'tests/hex',
    budget: 125_000,
  },
  {
    name: 'graph',
    subpath: '/graph',
    js: 'js/graph',
    binaries: ['graph'],
    rust: ['src/graph'],
    tests: 'tests/graph',
    budget: 90_000,
  },
  {
    name: 'navmesh',
    subpath: '/navmesh',
    js: 'js/navmesh',
    binaries: ['navmesh'],
    rust: ['src/navmesh'],
    tests: 'tests/navmesh',
    testsImport: ['grid'],
    budget: 210_000,
    ceiling: 304_000,
  },
  {
    name: 'bake',
    subpath: '/bake',
    js: 'js/bake',
    binaries: ['navmesh', 'bake'],
    rust: ['src/bake'],
    tests: 'tests/bake',
    testsImport: ['navmesh'],
    budget: 330_000,
    ceiling: 433_000,
  },
];

/**
 * @param {Entry[]} entries
 * @returns {string[]}
 */
export function binariesOf(entries) {
  return [...new Set(entries.flatMap((entry) => entry.binaries))];
}

/**
 * The name of an entry's module and declarations in dist/, without the extension.
 * @param {Entry} entry
 * @returns {string}
 */
export function fileStem({ subpath }) {
  return subpath.slice(1) || 'index';
}

/** @returns {Record<string, unknown>} The `exports` of package.json. */
export function packageExports() {
  const modules = ENTRIES.map((entry) => {
    const path = `./dist/${fileStem(entry)}`;
    return [`.${entry.subpath}`, { types: `${path}.d.ts`, default: `${path}.js` }];
  });
  return { ...Object.fromEntries(modules), './package.json': './package.json' };
}
