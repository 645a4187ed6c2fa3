// Every way in which a game loads the package, with no init().

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import { JSDOM } from 'jsdom';
import * as vite from 'vite';
import webpack from 'webpack';
import { needsChromium, openPage } from '../support/browser/chromium.js';
import { CONSUMER, NAME, project, resolveEntry, runNode } from '../support/package/consumer.js';

const IMPORT = `import { Wayfinder } from '${NAME}';`;
const COST =
  'new Wayfinder({ width: 9, height: 2, defaultCost: 3 }).findPath({ x: 0, z: 0 }, { x: 7, z: 0 }).cost';
const SHOW = `document.body.innerHTML = '<output>' + ${COST} + '</output>';`;
const IMPORT_BY_URL = `import { Wayfinder } from '/node_modules/${NAME}/dist/index.js';`;

/** Starts the binary of each kind of map, and shows 21 only if each gives its answer. */
const USE_EVERY_ENTRY = `${IMPORT}
  import { GridGraph } from '${NAME}/grid-graph';
  import { Graph } from '${NAME}/graph';
  import { HexGrid } from '${NAME}/hex';
  import { NavMesh } from '${NAME}/navmesh';
  import { Planet } from '${NAME}/planet';
  import { parseTiled } from '${NAME}/tilemap';
  const graph = new GridGraph({ cols: 9, rows: 1, tileWidth: 1, tileHeight: 1, isWalkable: () => true });
  const mesh = NavMesh.fromGrid(new Wayfinder({ width: 9, height: 1 }));
  const answers = [
    graph.findPath({ x: 0, y: 0 }, { x: 3, y: 0 }).cost,
    new HexGrid({ width: 3, height: 2, layout: 'odd-r' }).findPath({ x: 0, z: 0 }, { x: 2, z: 1 }).cost,
    Graph.from({ positions: [0, 0, 0, 0, 2, 0], edges: [{ from: 0, to: 1 }] }).findPath(0, 1).cost,
    mesh.findPath({ x: 0, y: 0, z: 0 }, { x: 6, y: 0, z: 0 }).length,
    new Planet({ faceSize: 1 }).neighbors({ face: 0, x: 0, z: 0 }).length,
    parseTiled('<map orientation="orthogonal" width="3" height="1" tilewidth="1" tileheight="1"/>').width,
  ];
  document.body.innerHTML = '<output>' + answers.reduce((sum, answer) => sum + answer) + '</output>';`;

function html(script, head = '') {
  return `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="${script}"></script>`;
}

/** Serves the whole consumer folder, so that a page can reach node_modules. */
function openUnbundled(context, files) {
  return openPage(context, CONSUMER, `${relative(CONSUMER, project(files))}/index.html`);
}

async function assertShowsCost(page) {
  assert.equal(await page.textContent('output'), '21');
}

test('Node import', () => {
  assert.equal(
    runNode(['main.mjs'], project({ 'main.mjs': `${IMPORT} console.log(${COST});` })),
    '21',
  );
});

test('Node require', () => {
  const source = `const { Wayfinder } = require('${NAME}'); console.log(${COST});`;
  assert.equal(runNode(['main.cjs'], project({ 'main.cjs': source })), '21');
});

test('every entry under jsdom, which has no TextDecoder', async () => {
  const stdin = { contents: USE_EVERY_ENTRY, resolveDir: CONSUMER };
  const { outputFiles } = await esbuild.build({ stdin, bundle: true, write: false });
  const { window } = new JSDOM('', { runScripts: 'outside-only' });
  assert.equal(window.eval('typeof TextDecoder'), 'undefined');
  window.eval(outputFiles[0].text);
  assert.equal(window.document.body.textContent, '21');
});

test('a Vite bundle, with one copy of the binary', needsChromium, async (context) => {
  const root = project({ 'index.html': html('./main.js'), 'main.js': IMPORT + SHOW });
  await vite.build({ root, configFile: false, logLevel: 'warn' });
  const assets = readdirSync(join(root, 'dist', 'assets'));
  assert.equal(assets.length, 1);
  assert.ok(
    readFileSync(join(root, 'dist', 'assets', assets[0])).length <
      readFileSync(resolveEntry()).length * 1.1,
  );
  await assertShowsCost(await openPage(context, join(root, 'dist')));
});

test('an esbuild bundle', needsChromium, async (context) => {
  const folder = project({ 'index.html': html('./bundle.js'), 'main.js': IMPORT + SHOW });
  await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ['main.js'],
    outfile: 'bundle.js',
    bundle: true,
    minify: true,
  });
  await assertShowsCost(await openPage(context, folder));
});

test(
  'a webpack bundle of every entry, with no loader or plugin',
  needsChromium,
  async (context) => {
    const folder = project({ 'index.html': html('./dist/main.js'), 'main.js': USE_EVERY_ENTRY });
    const settings = {
      context: folder,
      entry: './main.js',
      output: { path: join(folder, 'dist') },
    };
    const { compilation } = await promisify(webpack)({
      ...settings,
      mode: 'production',
      performance: false,
    });
    assert.deepEqual([...compilation.errors, ...compilation.warnings], []);
    assert.deepEqual(readdirSync(join(folder, 'dist')), ['main.js']);
    await assertShowsCost(await openPage(context, folder));
  },
);

test('a plain module script', needsChromium, async (context) => {
  await assertShowsCost(
    await openUnbundled(context, {
      'index.html': html('./main.js'),
      'main.js': IMPORT_BY_URL + SHOW,
    }),
  );
});

test('a module worker, on its first message', needsChromium, async (context) => {
  const page = await openUnbundled(context, {
    'index.html': html('./main.js'),
    'worker.js': `${IMPORT_BY_URL} onmessage = () => postMessage(${COST});`,
    'main.js': `const worker = new Worker('./worker.js', { type: 'module' });
      worker.onmessage = ({ data }) => { document.body.innerHTML = '<output>' + data + '</output>'; };
      worker.postMessage('go');`,
  });
  await assertShowsCost(page);
});

test(
  'a content security policy that blocks wasm is named in the error',
  needsChromium,
  async (context) => {
    const under = (sources) =>
      openUnbundled(context, {
        'index.html': html(
          './main.js',
          `<meta http-equiv="Content-Security-Policy" content="script-src ${sources}">`,
        ),
        'main.js': `${IMPORT_BY_URL} try { ${SHOW} } catch (error) { document.body.innerHTML = '<output>' + error + '</output>'; }`,
      });
    await assertShowsCost(await under("'self' 'wasm-unsafe-eval'"));
    const blocked = await under("'self'");
    assert.match(
      await blocked.textContent('output'),
      /^WayfinderError: .*must allow 'wasm-unsafe-eval'/,
    );
  },
);
