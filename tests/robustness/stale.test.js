// Calls on objects that are disposed or stale, and calls whose buffers go away while they run.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRefused } from '../support/package/consumer.js';
import { makeGrid } from '../support/robustness/calls/grid.js';
import { makeMesh, NAVMESH_SUBJECTS } from '../support/robustness/calls/navmesh.js';
import { ROWS, rowsOf } from '../support/robustness/calls/table.js';
import { resolving, tiled, tilemapEntry, xmlMap } from '../support/robustness/calls/tilemap.js';
import { usualOutcome, validOutcome } from '../support/robustness/outcomes.js';

const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

test('after dispose, every member is refused, but for those that need no map', () => {
  const needsNoMap = /dispose of|^(?!update).* flow field|^(position|target) of a corridor/;
  for (const row of ROWS) {
    const scene = row.open();
    if (scene.state() === undefined) continue;
    const parameters = row.parameters(scene);
    scene.dispose();
    if (needsNoMap.test(row.title)) {
      assert.deepEqual(validOutcome(row, scene, parameters).answer, usualOutcome(row).answer);
    } else {
      assertRefused(() => row.run(scene, parameters), 'DISPOSED');
    }
  }
});

test('after an edit of its map, every kind of sliced search is stale', () => {
  const rows = ROWS.filter(({ title }) => /^(step|finish) /.test(title));
  assert.notEqual(rows.length, 0);
  for (const row of rows) {
    const scene = row.open();
    scene.edit();
    assertRefused(() => row.run(scene), 'STALE');
  }
});

test('an edit object is stale once its commit is over, and during a later one', () => {
  const rows = ROWS.filter(({ title }) => title.includes("commit's edit"));
  assert.notEqual(rows.length, 0);
  for (const row of rows) {
    const scene = row.open();
    const kept = scene.withTarget((edit) => edit);
    const untouched = scene.state();
    const call = () => row.invoke(kept, row.parameters(scene));
    assertRefused(call, 'STALE');
    assertRefused(() => scene.withTarget(call), 'STALE');
    assert.deepEqual(scene.state(), untouched);
  }
});

test("inside a commit's callback, every query sees the mesh as it was", () => {
  const rows = rowsOf(NAVMESH_SUBJECTS).filter(({ title }) => !/commit|dispose/.test(title));
  for (const row of rows) {
    const scene = row.open();
    const mesh = scene.mesh ?? makeMesh(8).mesh;
    const usual = usualOutcome(row);
    mesh.commit((edit) => {
      edit.removeTile(0, 0);
      assert.deepEqual(validOutcome(row, scene), usual, row.title);
    });
    assert.equal(mesh.nearest({ x: 0.5, y: 0, z: 0.5 }), null);
  }
});

test('a buffer that is transferred after it was read still counts', () => {
  const grid = makeGrid(8);
  const ends = Int32Array.of(0, 0, 6, 6);
  const usual = grid.findPaths(ends);
  const options = {
    get mode() {
      detach(ends);
      return 'standard';
    },
  };
  assert.deepEqual(grid.findPaths(ends, options), usual);

  const source = new TextEncoder().encode(xmlMap(8));
  const parsed = tilemapEntry.parseTiled(source, resolving());
  const resolve = () => {
    detach(source);
    return resolving().resolve();
  };
  assert.deepEqual(tilemapEntry.parseTiled(source, { resolve }), parsed);
});

test('a layer whose buffer shrinks in a callback is read as it was', () => {
  const { data } = tiled(8).tileLayers[0];
  const buffer = new ArrayBuffer(256, { maxByteLength: 256 });
  const map = { ...tiled(8), tileLayers: [{ name: 'walls', data: new Uint32Array(buffer) }] };
  map.tileLayers[0].data.set(data);
  const options = { layers: ['walls'], blocked: (gid) => buffer.resize(8) ?? gid };
  assert.deepEqual([...tilemapEntry.terrainFromTilemap(map, options).blocked], data);
});
