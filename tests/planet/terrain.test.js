import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertDamageRefused, fixture } from '../support/maps/saves.js';
import { assertRefused } from '../support/package/consumer.js';
import { Planet, randomWorld, toPlanet } from '../support/planet/reference.js';
import { seeded } from '../support/random.js';

const CELL = { face: 5, x: 1, z: 2 };

test('the configuration has defaults and limits', () => {
  const planet = new Planet({ faceSize: 3, radius: null });
  assert.deepEqual(planet.config, { faceSize: 3, radius: 1, diagonal: 'no-cut', defaultCost: 1 });
  assert.deepEqual([planet.size, planet.revision], [54, 0]);
  const faults = {
    faceSize: [0, 1025, 1.5, '3'],
    radius: [0, 1e6 + 1, NaN],
    diagonal: ['some'],
    defaultCost: [0.5],
    width: [3],
  };
  for (const [key, values] of Object.entries(faults)) {
    for (const value of values) {
      assertRefused(
        () => new Planet({ faceSize: 3, [key]: value }),
        'INVALID_INPUT',
        new RegExp(key),
      );
    }
  }
});

test('edits are atomic, and arrays run face by face and then row by row', () => {
  const planet = new Planet({ faceSize: 3, defaultCost: 2 });
  assert.equal(planet.setCell(planet.getCell(CELL), { blocked: true, cost: 7 }), 1);
  assert.equal(planet.setCells([planet.getCell(CELL)]), 1);
  assert.deepEqual(planet.getCell(CELL), { ...CELL, blocked: true, cost: 7 });
  const before = planet.terrain();
  assert.deepEqual(Object.keys(before), ['blocked', 'costs']);
  assert.deepEqual([before.blocked.indexOf(1), before.costs.indexOf(7)], [52, 52]);

  const good = { face: 0, x: 0, z: 0, blocked: true };
  for (const [bad, code, message] of [
    [{ ...good }, 'INVALID_INPUT', /edits\[1\]: The cell \(0, 0\) of face 0 is named twice/],
    [{ ...good, face: 6 }, 'OUTSIDE_GRID', /face 6 is not on the planet/],
    [{ ...good, z: 3 }, 'OUTSIDE_GRID', /0 to 2/],
    [{ ...good, face: 0.5 }, 'INVALID_INPUT', /face must be an integer/],
    [{ ...CELL, cost: 0 }, 'INVALID_INPUT', /cost/],
    [{ ...CELL, area: 64 }, 'INVALID_INPUT', /area must be/],
    [CELL, 'INVALID_INPUT', /at least one field/],
  ]) {
    assertRefused(() => planet.setCells([good, bad]), code, message);
  }
  assertRefused(() => planet.setTerrain({ costs: [1] }), 'INVALID_INPUT', /54 cells/);
  assertRefused(() => planet.setTerrain({ closedSides: [] }), 'INVALID_INPUT', /"closedSides"/);
  assert.deepEqual([planet.terrain(), planet.revision], [before, 1]);
});

test('bad arguments to queries are refused', () => {
  const planet = new Planet({ faceSize: 3 });
  for (const method of ['getCell', 'cellToWorld', 'neighbors', 'islandAt', 'faceIslandAt']) {
    assertRefused(() => planet[method]({ ...CELL, x: -1 }), 'OUTSIDE_GRID');
    assertRefused(() => planet[method]({ x: 0, z: 0 }), 'INVALID_INPUT', /cell\.face/);
  }
  for (const options of [{ mode: 'fast' }, { maxVisited: 55 }, { altitude: -1.5 }, { y: 0 }]) {
    assertRefused(
      () => planet.findPath(CELL, CELL, options),
      'INVALID_INPUT',
      new RegExp(Object.keys(options)[0]),
    );
  }
  assertRefused(
    () => planet.worldToCell({ x: 1, y: NaN, z: 0 }),
    'INVALID_INPUT',
    /y must be a finite/,
  );
  assertRefused(() => planet.prepare({}), 'INVALID_INPUT', /mode/);
  planet.dispose();
  assertRefused(() => planet.islandGraph(), 'DISPOSED');
});

test('bytes give back what went in, and damage is refused', () => {
  for (const faceSize of [1, 5, 33]) {
    const world = randomWorld(seeded(faceSize), faceSize);
    const planet = toPlanet(world);
    const copy = Planet.fromBytes(planet.toBytes().buffer);
    assert.deepEqual(copy.terrain(), { blocked: world.blocked, costs: world.costs });
    assert.deepEqual([copy.config, copy.revision], [planet.config, planet.revision]);
  }
  for (const name of ['planet-v1.bin', 'planet-v2.bin']) assertDamageRefused(Planet, name);
});

test('the version 1 bytes open whole, and are written back', () => {
  const bytes = fixture('planet-v1.bin');
  const planet = Planet.fromBytes(bytes);
  assert.deepEqual(planet.config, {
    faceSize: 3,
    radius: 6371,
    diagonal: 'always',
    defaultCost: 2,
  });
  assert.deepEqual(
    [planet.getCell(CELL), planet.revision],
    [{ ...CELL, blocked: true, cost: 7.5 }, 1],
  );
  assert.deepEqual(Buffer.from(planet.toBytes()), bytes);
});

test('a save is version 2 exactly while some cell has an area', () => {
  const planet = Planet.fromBytes(fixture('planet-v2.bin'));
  assert.deepEqual(
    [planet.getArea(CELL), planet.getCell(CELL).cost, planet.revision],
    [63, 7.5, 2],
  );
  assert.deepEqual(planet.terrain().areas, new Uint8Array(54).with(52, 63));
  assert.deepEqual(Buffer.from(planet.toBytes()), fixture('planet-v2.bin'));
  planet.setCell(CELL, { area: 0 });
  assert.deepEqual([planet.toBytes()[4], Object.keys(planet.terrain())], [1, ['blocked', 'costs']]);
});
