import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Wayfinder } from '../support/grid/library.js';
import { scatteredMap, toGrid } from '../support/grid/maps.js';
import { ruleTrials } from '../support/grid/rules.js';
import { at, drawn, trials } from '../support/grid/trials.js';
import { assertDamageRefused, fixture, forged } from '../support/maps/saves.js';
import { assertRefused, inOwnProcess } from '../support/package/consumer.js';
import { seeded } from '../support/random.js';

test('the version 1 snapshot opens whole, and is written back byte for byte', () => {
  const text = fixture('snapshot-v1.json').toString().trim();
  const grid = Wayfinder.fromSnapshot(JSON.parse(text));
  assert.deepEqual(grid.getCell({ x: 1, z: 0 }), { x: 1, z: 0, blocked: true, cost: 1.1 });
  assert.equal(JSON.stringify(grid.snapshot()), text);
});

test('the version 2 snapshot and the version 1 bytes open whole, and are written back', () => {
  const snapshot = JSON.parse(fixture('snapshot-v2.json'));
  assert.deepEqual(snapshot.areas, [0, 0, 4, 63, 0, 0]);
  assert.deepEqual(Wayfinder.fromBytes(fixture('grid-v1.bin')).snapshot(), snapshot);
  assert.deepEqual(Buffer.from(Wayfinder.fromSnapshot(snapshot).toBytes()), fixture('grid-v1.bin'));
});

test('a snapshot is version 2 exactly while some cell has an area', () => {
  const grid = drawn(['..']);
  const plain = grid.snapshot();
  grid.setCell(at(1, 0), { area: 9 });
  const withAreas = grid.snapshot();
  assert.deepEqual(withAreas, { ...plain, version: 2, revision: 1, areas: [0, 9] });
  grid.setCells([{ x: 1, z: 0, area: 0 }]);
  assert.deepEqual(grid.snapshot(), { ...plain, revision: 2 });
  assert.equal(grid.restore(withAreas).getArea(at(1, 0)), 9);

  assertRefused(() => grid.restore({ ...plain, version: 2 }), 'INCOMPATIBLE_SNAPSHOT');
  assertRefused(() => grid.restore({ ...withAreas, version: 1 }), 'INVALID_INPUT');
  for (const areas of [[0], [0, 64], [0, 256], [0, 0.5], null]) {
    assertRefused(() => grid.restore({ ...withAreas, areas }), 'INVALID_INPUT', /areas/);
  }
  assert.equal(grid.restore(plain).getArea(at(1, 0)), 0);
});

test('terrain() and bytes give back what went in', () => {
  trials(30, ({ map, grid }) => {
    const { blocked, costs, areas } = map;
    assert.deepEqual(grid.terrain(), { blocked, costs, areas });
    assert.deepEqual(Wayfinder.fromBytes(grid.toBytes().buffer).snapshot(), grid.snapshot());
  });
});

test('setTerrain is one atomic edit', () => {
  const grid = drawn(['...']);
  assert.equal(grid.setTerrain({ blocked: [true, 0, 1], costs: new Uint16Array([1, 2, 1000]) }), 1);
  assert.equal(grid.setTerrain({ blocked: new Float32Array([1, 0, 1]) }), 1);
  const before = grid.terrain();
  const detached = new Uint8Array(3);
  structuredClone(detached, { transfer: [detached.buffer] });
  const cases = [
    [{}, /at least one/],
    [{ blocked: [0, 0] }, /each of 3 cells, but has 2/],
    [{ blocked: detached }, /but has 0/],
    [{ blocked: new Uint8Array([0, 0, 2]) }, /blocked\[2\]/],
    [{ blocked: [0, 0, 256] }, /blocked\[2\]/],
    [{ blocked: [0, 0, 0], costs: [1, 1, NaN] }, /costs\[2\]/],
    [{ costs: [1, '1', 1] }, /costs\[1\]/],
    [{ costs: new BigInt64Array(3) }, /0n/],
    [{ areas: [0, 0, 64] }, /areas\[2\]/],
  ];
  for (const [terrain, message] of cases)
    assertRefused(() => grid.setTerrain(terrain), 'INVALID_INPUT', message);
  assertRefused(() => Wayfinder.fromBytes(detached), 'INVALID_INPUT', /detached/);
  assert.deepEqual([grid.terrain(), grid.revision], [before, 1]);
});

test('a save that is cut, extended or damaged in any bit is refused', () => {
  assertDamageRefused(Wayfinder, 'grid-v1.bin');
  const noWeight = forged('grid-v1.bin', (save) => save.writeDoubleLE(NaN, 69));
  assertRefused(() => Wayfinder.fromBytes(noWeight), 'INVALID_INPUT');
});

test('a false size in a save allocates nothing', () => {
  const { code, growth } = inOwnProcess(async ({ Wayfinder }) => {
    const { crc32 } = await import('node:zlib');
    const bytes = Buffer.from(new Wayfinder({ width: 8, height: 8 }).toBytes());
    for (const offset of [12, 16]) bytes.writeUInt32LE(4096, offset);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
    const before = process.memoryUsage().external;
    try {
      return Wayfinder.fromBytes(bytes);
    } catch ({ code }) {
      return { code, growth: process.memoryUsage().external - before };
    }
  });
  assert.equal(code, 'INVALID_INPUT');
  assert.ok(growth < 100_000, `${growth} bytes`);
});

test('the bytes of a garden with three weights are under a twentieth of its JSON', () => {
  const grid = toGrid(
    Wayfinder,
    scatteredMap(seeded(1), { width: 128, height: 128, walls: 0.15, weights: [1, 2, 5] }),
  );
  assert.ok(20 * grid.toBytes().length < JSON.stringify(grid.snapshot()).length);
});

test("a planet's save is not taken for a grid's", () => {
  const bytes = fixture('planet-v1.bin');
  assertRefused(() => Wayfinder.fromBytes(bytes), 'INVALID_INPUT', /not a saved Wayfinder grid/);
});

test('the version 3 snapshot and the version 2 bytes open whole, and are written back', () => {
  const snapshot = JSON.parse(fixture('snapshot-v3.json'));
  const grid = Wayfinder.fromBytes(fixture('grid-v2.bin'));
  assert.deepEqual(grid.snapshot(), snapshot);
  assert.deepEqual([grid.config.diagonalCost, snapshot.closedSides], [1.5, [1, 4, 0, 8, 0, 0]]);
  assert.equal(grid.findPath(at(0, 0), at(2, 0)).cost, 0.25);
  assert.deepEqual(Buffer.from(Wayfinder.fromSnapshot(snapshot).toBytes()), fixture('grid-v2.bin'));

  const [first, second] = snapshot.links;
  for (const [change, message] of [
    [{ version: 2 }, /Make it version 3/],
    [{ closedSides: [0, 0, 0, 0, 0, 16] }, /closedSides\[5\]/],
    [{ links: [second, first] }, /links\[1\]: id/],
    [{ links: [{ ...first, cost: -1 }] }, /links\[0\]: cost/],
  ])
    assertRefused(() => grid.restore({ ...snapshot, ...change }), 'INVALID_INPUT', message);
  assertRefused(
    () => grid.restore({ ...snapshot, config: { ...snapshot.config, diagonalCost: 1 } }),
    'INCOMPATIBLE_SNAPSHOT',
    /diagonalCost/,
  );
  assert.deepEqual(grid.snapshot(), snapshot);
});

test('sides and links come back from both kinds of save, even if every cell has the same sides', () => {
  ruleTrials({ count: 30, rounds: 2 }, ({ grid }) => {
    assert.deepEqual(
      Wayfinder.fromSnapshot(JSON.parse(JSON.stringify(grid.snapshot()))).toBytes(),
      grid.toBytes(),
    );
  });
  const conveyor = drawn(['...']);
  conveyor.setTerrain({ closedSides: [4, 4, 4] });
  assert.equal(Wayfinder.fromBytes(conveyor.toBytes()).isReachable(at(2, 0), at(0, 0)), false);
});

test('a forged save with rules is refused, or opens as a grid that can be searched', () => {
  const random = seeded(1);
  const odd = [-1, 0, 1, 2, 2.5, 16, 64, 1e300, null, true, 'x', [], {}];
  const forgeSnapshot = () => {
    const text = fixture('snapshot-v3.json').toString();
    return JSON.parse(text, (key, value) =>
      key !== '' && random.chance(0.015) ? random.pick(odd) : value,
    );
  };
  const opened = [0, 0];
  for (let round = 0; round < 4000; round++) {
    let grid;
    try {
      const change = (save) =>
        save.writeUInt8(
          random.pick([0, 1, 2, random.below(256)]),
          random.between(12, save.length - 5),
        );
      grid =
        round % 2
          ? Wayfinder.fromSnapshot(forgeSnapshot())
          : Wayfinder.fromBytes(forged('grid-v2.bin', change));
    } catch (error) {
      assert.equal(error.name, 'WayfinderError');
      continue;
    }
    opened[round % 2]++;
    const [start, goal] = [at(0, 0), at(2, 0)];
    assert.equal(grid.findPath(start, goal).status === 'found', grid.isReachable(start, goal));
    assert.deepEqual(Wayfinder.fromBytes(grid.toBytes()).snapshot(), grid.snapshot());
  }
  assert.ok(
    opened.every((count) => count > 200 && count < 1800),
    String(opened),
  );
});
